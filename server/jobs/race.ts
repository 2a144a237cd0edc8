import { judgeEntry } from "@/lib/decisions/race/entries";
import { comparisonJobs, entryJobs } from "@/lib/decisions/race/jobs";
import { recordStandings } from "@/lib/decisions/race/outcome";
import { type Context, findCard, type GoalState } from "@/lib/model/state";
import { dispatchOr } from "./dispatch";
import { verifyCard } from "./landing";
import type { Job, Runtime } from "./runtime";

/** Checks each entry that says it is done, and then compares the proven ones. */
export function raceJobs(runtime: Runtime, state: GoalState, context: Context): Job[] {
  const { engine } = runtime;
  const goal = state.goal.key;
  const checks = entryJobs(state).map(({ id, card, input }) => ({
    id: `entry/${id}`,
    async run(signal: AbortSignal): Promise<void> {
      const result = await verifyCard(runtime, input(), signal);
      await engine.decide(goal, function* (current, now) {
        const isCurrent = !signal.aborted && entryJobs(current).some((job) => job.id === id);
        if (isCurrent) yield* judgeEntry(current, findCard(current, card), result, now);
      });
    },
  }));
  const comparisons = comparisonJobs(state, context).map(({ id, card, input }) => ({
    id: `race/${id}`,
    async run(signal: AbortSignal): Promise<void> {
      const result = await dispatchOr(runtime, { type: "race", input: input() }, signal, (error) => ({ error }));
      await engine.decide(goal, function* (current, now) {
        const isCurrent = !signal.aborted && comparisonJobs(current, now).some((job) => job.id === id);
        if (isCurrent) yield* recordStandings(current, findCard(current, card), result);
      });
    },
  }));
  return [...checks, ...comparisons];
}
