import { format, t } from "@/components/language";
import type { Cost, Spent } from "@/lib/model/figures";

/** A total that lacks what some turns spent is only a lower bound. */
export function bounded(amount: number | null, unknownTurns: number, show: (amount: number) => string): string {
  if (amount === null || (amount === 0 && unknownTurns > 0)) return t("Unknown");
  return unknownTurns > 0 ? t("At least {amount}", { amount: show(amount) }) : show(amount);
}

export const costOf = (spent: Cost): string => bounded(spent.costUsd, spent.turnsOfUnknownCost, format.dollars);
export const tokensOf = (spent: Spent): string => bounded(spent.tokens, spent.turnsOfUnknownTokens, format.count);
