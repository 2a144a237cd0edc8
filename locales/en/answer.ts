export const answer = {
  "answer.chooseOne": "Choose one of: {ids}.",
  "answer.empty": "Choose an option, or write an answer.",
  "answer.needsStatement": "Write the new statement of the problem.",
  "answer.notOpen": "{gate} is already {status}. List the open gates.",
  "answer.sameIds": "Give each its own id.",
  "answer.sameStatement": "That is the statement that failed. Narrow it, or put it another way.",
  "answer.textOnly": "This question has no options. Answer with text.",
} as const;
