export const answer = {
  "answer.chooseOne": "请从以下选项中选择：{ids}。",
  "answer.empty": "请选择一个选项，或写下回答。",
  "answer.needsStatement": "请写下问题的新表述。",
  "answer.notOpen": "{gate}{status}。请查看待回答的关卡。",
  "answer.sameIds": "请给每一项各自的 id。",
  "answer.sameStatement": "这正是失败过的那个表述。请缩小范围，或换一种说法。",
  "answer.textOnly": "这个问题没有选项。请用文字回答。",
} as const;
