import { checkedUnder, needsOf } from "@/lib/decisions/landing/order";
import { type CardJob, cardJob, checkingJob, type QueueJob } from "@/lib/decisions/landing/queue";
import { landedCommits } from "@/lib/decisions/landing/revert";
import type { RaceJob } from "@/lib/model/checking";
import type { Context, GoalState } from "@/lib/model/state";
import { visibleChecks } from "@/lib/model/verdict";
import { awaitsChecks, entriesOf } from "./entries";
import { finalistsOf } from "./race";

type OfCard<Input> = QueueJob<Input> & { card: string };

/** Every row runs for an entry. The examiner and the critics see only the winner, as the card's own work. */
export function entryJobs(state: GoalState): OfCard<CardJob>[] {
  return state.cards.group("racing").flatMap((card) =>
    entriesOf(state, card).flatMap((entry) => {
      const job = awaitsChecks(entry) && checkingJob(state);
      if (!job) return [];
      const input = (): CardJob => {
        const { verify, work } = cardJob(state, job, entry, false);
        return { verify: { ...verify, examination: undefined }, work: { ...work, landed: landedCommits(state, card) } };
      };
      return { id: `${entry.key}/${entry.turns.lastFence}/${checkedUnder(state, entry)}`, card: entry.key, input };
    }),
  );
}

export function comparisonJobs(state: GoalState, context: Context): OfCard<RaceJob>[] {
  return state.cards.group("racing").flatMap((card) => {
    const finalists = finalistsOf(state, card, context) ?? [];
    const job = finalists.length > 1 && checkingJob(state);
    if (!job) return [];
    const entries = finalists.map(({ key, proof: { verdict } }) => ({
      key,
      base: verdict?.base ?? job.tip,
      candidate: verdict?.candidate ?? job.tip,
      provingTests: verdict?.provingTests ?? [],
    }));
    const needs = [...new Set(finalists.flatMap(needsOf))];
    const input = (): RaceJob => ({
      ...job,
      checks: visibleChecks(job.checks),
      check: card.statement.check,
      entries,
      needs,
    });
    return { id: entries.map(({ key, candidate }) => `${key}/${candidate}`).join("/"), card: card.key, input };
  });
}
