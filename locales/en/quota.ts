export const quota = {
  "quota.canBeRaised": "{spent} A person can raise it.",
  "quota.dollarsCrossed": "The turn was stopped at the goal's limit on dollars.",
  "quota.minutes": "{count, plural, one {# minute} other {# minutes}}",
  "quota.roundsSpent": "The goal has spent its quota of {count, plural, one {# round} other {# rounds}}.",
  "quota.spent": "The goal has spent its quota of {unit}.",
  "quota.tokens": "{count, plural, one {# token} other {# tokens}}",
  "quota.tokensCrossed": "The turn was stopped at the goal's limit on tokens.",
  "quota.turns": "{count, plural, one {# turn} other {# turns}}",
} as const;
