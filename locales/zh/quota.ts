export const quota = {
  "quota.canBeRaised": "{spent}可以由人来提高配额。",
  "quota.dollarsCrossed": "回合因达到目标的费用上限而停止。",
  "quota.minutes": "{count} 分钟",
  "quota.roundsSpent": "这个目标已用完 {count} 轮的配额。",
  "quota.spent": "这个目标已用完 {unit} 的配额。",
  "quota.tokens": "{count} 个 token",
  "quota.tokensCrossed": "回合因达到目标的 token 上限而停止。",
  "quota.turns": "{count} 个回合",
} as const;
