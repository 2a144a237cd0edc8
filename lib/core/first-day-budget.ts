/** What the first-day check may spend, in its one turn. */
export const firstDayBudget = { costUsd: 1, tokens: 500_000, turnSeconds: 300 };
