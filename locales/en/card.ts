export const card = {
  "card.dependencyCycle": "{key} and {waiter} would wait for each other. Leave one dependency out.",
  "card.droppedDependency": "{key} was dropped. Reopen it, or leave it out.",
  "card.editedMeanwhile": "{card} was edited since you opened it. Reload it, then make your change again.",
  "card.goalClosed": "The goal is {status}. Resume it before adding cards.",
  "card.needsMetric": "An experiment needs the goal's metric. Set checks.metric first.",
  "card.noCriteria": "The goal has no criteria.",
  "card.tooMany": "A goal holds at most {cardsPerGoal} cards. Start another goal.",
  "card.unknownCriterion": "Give one of: {ids}.",
  "card.unknownDependency": "{key} is not a card of this goal. Give a card's key.",
} as const;
