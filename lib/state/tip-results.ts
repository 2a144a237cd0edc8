import type { Terms } from "@/lib/model/goal";
import { isOfTip, type TipResult } from "@/lib/model/loop";
import type { GoalFacts } from "@/lib/model/state";

type Results = Pick<GoalFacts, "tipResults">;

export const withResult = ({ tipResults }: Results, result: TipResult): Results => ({
  tipResults: [...tipResults.filter(({ id }) => id !== result.id), result],
});

const differ = (a: unknown, b: unknown): boolean => JSON.stringify(a) !== JSON.stringify(b);

/** A result, or a run under way, is about the words and commands of its time. An amendment of those voids it. */
export function resultsUnder(
  { goal, tipResults, trials }: GoalFacts,
  terms: Terms,
): Results & Pick<GoalFacts, "trials"> {
  const criterion = ({ criteria }: Terms, id: string): unknown =>
    criteria.filter((one) => one.id === id).map(({ text, check }) => [text, check]);
  const isVoid = (id: string, by: TipResult["by"]): boolean =>
    differ(criterion(goal, id), criterion(terms, id)) || (by === "server" && differ(goal.checks, terms.checks));
  return {
    tipResults: tipResults.filter(({ id, by }) => !isVoid(id, by)),
    trials: trials.filter(({ about }) => !isOfTip(about) || !isVoid(about.id, "server")),
  };
}
