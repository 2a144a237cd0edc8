import { z } from "zod";
import { inOwnRows, onTip, wayOf } from "@/lib/decisions/landing/order";
import { maybeString } from "@/lib/model/fields";
import { type GoalState, partsOf, type QueuedChange } from "@/lib/model/state";

export const queueEntrySchema = z.object({
  place: z.number().describe("From 1. What is being checked on the tip comes first, then what is ready for that."),
  type: z.enum(["card", "sync", "revert", "add"]),
  card: maybeString,
  stage: z
    .enum(["own", "waiting", "stack", "alone", "landing"])
    .describe("Its own rows run; it waits for the tip; it is checked there with others, or alone; the branch moves."),
  splitting: z.boolean().describe("It was in a stack that failed, and the culprit is being looked for."),
});
export type QueueEntry = z.output<typeof queueEntrySchema>;

function describe(state: GoalState): QueueEntry[] {
  const landing = new Set(state.queue.slice(0, partsOf(state.landing).length));
  const [checked, own] = [new Set(onTip(state)), new Set<QueuedChange>(inOwnRows(state))];
  const stageOf = (entry: QueuedChange): QueueEntry["stage"] => {
    if (landing.has(entry)) return "landing";
    if (checked.has(entry)) return wayOf(state, entry) === "stack" ? "stack" : "alone";
    return own.has(entry) ? "own" : "waiting";
  };
  const rankOf = (entry: QueuedChange): number =>
    landing.has(entry) || checked.has(entry) ? 0 : wayOf(state, entry) === "own" ? 2 : 1;
  return state.queue
    .map((entry) => ({ entry, rank: rankOf(entry) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ entry }, at) => ({
      place: at + 1,
      type: entry.type,
      card: entry.type === "sync" ? null : entry.card,
      stage: stageOf(entry),
      splitting: entry.progress?.suspect === true && !landing.has(entry),
    }));
}

/** Every card in Verifying asks, so it is worked out once for each state of the queue. */
const described = new WeakMap<QueuedChange[], { seq: number; entries: QueueEntry[] }>();

/** The landing queue, in the order in which it would land if all passed. */
export function queueView(state: GoalState): QueueEntry[] {
  const known = described.get(state.queue);
  if (known?.seq === state.seq) return known.entries;
  const entries = describe(state);
  described.set(state.queue, { seq: state.seq, entries });
  return entries;
}
