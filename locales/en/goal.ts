export const goal = {
  "goal.cardNotAffected": "{key} is not affected. Leave it out.",
  "goal.cardsOnlyReviewed": "Only critics have seen {reviewed}. Accept or reopen that first.",
  "goal.cardsOpen": "{open} must be done, dropped or parked first.",
  "goal.checksAmended": "The goal's checks were amended.",
  "goal.constraintsAmended": "The goal's constraints were amended.",
  "goal.criterionAmended": "Its criterion {criterion} was amended.",
  "goal.objectiveAmended": "The goal's objective was amended.",
  "goal.unknownCriterion": "The goal has no criterion {id}. Leave the id out for a new one.",
} as const;
