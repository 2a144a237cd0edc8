export default {
  Worked: "有效",
  Note: "备注",
  "Edit the lesson": "编辑经验",
  "Add a lesson": "添加经验",
  Lesson: "经验",
  "A sentence or two that make sense in any goal.": "一两句话，放在任何目标中都能看懂。",
  Delete: "删除",
  "Delete this lesson?": "删除这条经验？",
  "Lessons kept across goals. Each turn is given those that match its work.":
    "跨目标保留的经验。每个回合都会获得与其工作相关的经验。",
  "Search the lessons": "搜索经验",
  "No lesson matches": "没有匹配的经验",
  "No lessons yet": "还没有经验",
  "Try other words.": "换个关键词试试。",
  "The Build loop keeps what worked and what failed after each round. You can add your own.":
    "构建循环会在每轮之后记下哪些做法有效、哪些失败。你也可以自己添加。",
};
