// Apart from the schemas, so that the command line can print these without loading zod.
import type { Cost, Spent } from "./figures";

function amountText(amount: number | null, unknown: number, show: (amount: number) => string): string {
  if (amount === null || (amount === 0 && unknown > 0)) return "unknown";
  return unknown > 0 ? `at least ${show(amount)}` : show(amount);
}

/** For the terminal, exports and agents. */
export const costText = (spent: Cost, show = (dollars: number) => `$${dollars.toFixed(2)}`): string =>
  amountText(spent.costUsd, spent.turnsOfUnknownCost, show);
export const tokensText = (spent: Spent): string => amountText(spent.tokens, spent.turnsOfUnknownTokens, String);

export function perDollarText({
  verifiedPerDollar,
  turnsOfUnknownCost,
}: Cost & { verifiedPerDollar: number | null }): string {
  if (verifiedPerDollar === null) return "unknown";
  return `${turnsOfUnknownCost > 0 && verifiedPerDollar > 0 ? "at most " : ""}${verifiedPerDollar.toFixed(2)}`;
}
