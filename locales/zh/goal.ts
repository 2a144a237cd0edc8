export const goal = {
  "goal.cardNotAffected": "{key} 不受影响。请把它去掉。",
  "goal.cardsOnlyReviewed": "{reviewed} 只有评审员看过。请先接受或重新打开。",
  "goal.cardsOpen": "{open} 必须先完成、放弃或搁置。",
  "goal.checksAmended": "目标的检查已修订。",
  "goal.constraintsAmended": "目标的约束已修订。",
  "goal.criterionAmended": "它的成功标准 {criterion} 已修订。",
  "goal.objectiveAmended": "目标的内容已修订。",
  "goal.unknownCriterion": "这个目标没有成功标准 {id}。新增标准时请不要填 id。",
} as const;
