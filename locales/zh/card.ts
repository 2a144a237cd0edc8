export const card = {
  "card.dependencyCycle": "{key} 和 {waiter} 会互相等待。请去掉其中一个依赖。",
  "card.droppedDependency": "{key} 已放弃。请重新打开它，或把它去掉。",
  "card.editedMeanwhile": "你打开 {card} 之后，它已被修改。请重新加载，再做一次修改。",
  "card.goalClosed": "目标{status}。请先恢复它，再添加卡片。",
  "card.needsMetric": "实验需要目标的指标。请先设置 checks.metric。",
  "card.noCriteria": "这个目标没有成功标准。",
  "card.tooMany": "一个目标最多容纳 {cardsPerGoal} 张卡片。请另建一个目标。",
  "card.unknownCriterion": "请从以下选择一个：{ids}。",
  "card.unknownDependency": "{key} 不是这个目标的卡片。请提供卡片编号。",
} as const;
