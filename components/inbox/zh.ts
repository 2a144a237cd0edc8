export default {
  "It has started. The goal's Deliver menu will show how it ends.": "已开始。结果可在目标的“交付”菜单中查看。",
  "Answer sent.": "回答已发送。",
  "Select {name}": "选择 {name}",
  "Answered questions": "已回答的问题",
  "Show more": "显示更多",
  "Questions from every goal, oldest first. Other work goes on meanwhile.":
    "所有目标的问题，最早的排在最前。等待期间，其他工作照常进行。",
  "Nothing needs you": "没有需要你处理的事",
  "Be told when something does": "有事时通知我",
  "When an agent or a check needs a person's judgment, the question waits here.":
    "智能体或检查需要人来判断时，问题会在这里等你。",
  "No question has been answered yet.": "还没有已回答的问题。",
  "J and K": "J 和 K",
  move: "移动",
  select: "选择",
  "1 to 9": "1 到 9",
  answer: "回答",
  "{gate} was not answered. {why}": "未能回答 {gate}。{why}",
  "Answered {count, plural, one {# question} other {# questions}}: {option}.": "已回答 {count} 个问题：{option}。",
  "Selected questions": "选中的问题",
  ", with no option in common": "，没有共同的选项",
};
