import { z } from "zod";
import { maybeString, phrase, strings } from "@/lib/model/fields";
import { type CheckProgress, runningCheckSchema } from "@/lib/model/running";
import type { GoalState } from "@/lib/model/state";
import { type QueueEntry, queueEntrySchema, queueView } from "./queue";

const MOST_ENTRIES = 200;

const purposeSchema = z
  .enum(["own", "card", "stack", "change", "base", "refresh", "command"])
  .describe(
    "A card's own rows; all of a card's rows; a stack; a merge or revert; the suite on the tip; stale proof; an approved command.",
  );
export type Purpose = z.output<typeof purposeSchema>;

const secondsLeft = z
  .number()
  .nullable()
  .describe("By earlier runs, if all passes. 0 once it has taken longer than they did, and null where none tells.");

export const queueStatusSchema = z.object({
  length: z.number().describe(`Only the first ${MOST_ENTRIES} entries are listed.`),
  secondsLeft,
  entries: z.array(
    queueEntrySchema.extend({
      title: phrase.nullable(),
      isRunning: z.boolean().describe("A command is running for it."),
      secondsLeft,
    }),
  ),
  runs: z.array(
    runningCheckSchema.extend({
      purpose: purposeSchema,
      cards: strings.describe("The cards that wait for it."),
      worker: maybeString.describe("Null on the server."),
    }),
  ),
});
export type QueueStatus = z.output<typeof queueStatusSchema>;

/** One of a goal's checking tasks that is under way. */
export interface Checking extends CheckProgress {
  purpose: Purpose;
  cards: string[];
  worker: string | null;
}

/** How long such tasks have lately taken, in milliseconds. */
export type Usual = Partial<Record<Purpose, number>>;

const taskOf = ({ card, stage, type }: QueueEntry, tasks: Checking[]): Checking | undefined =>
  type === "card"
    ? tasks.find(({ cards, purpose }) => purpose !== "refresh" && cards.includes(card ?? ""))
    : tasks.find(({ purpose }) => purpose === "change" && stage === "alone");

/**
 * Milliseconds until each entry lands; NaN where nothing tells. The tip takes one check at a time, and cards that are
 * ready by then share the next. Own rows go on beside that, as many at once as now.
 */
export function timesLeft(entries: QueueEntry[], tasks: Checking[], usual: Usual): number[] {
  const tipMs = usual.stack ?? usual.change ?? usual.base ?? usual.card ?? usual.own ?? Number.NaN;
  const expected: Usual = { ...usual, stack: tipMs, change: tipMs, card: usual.card ?? tipMs + (usual.own ?? 0) };
  const restOf = (entry: QueueEntry, otherwise: Purpose): number => {
    const { purpose = otherwise, spentMs = 0 } = taskOf(entry, tasks) ?? {};
    return Math.max(0, (expected[purpose] ?? Number.NaN) - spentMs);
  };
  const atOnce = Math.max(1, tasks.filter(({ runs }) => runs.length > 0).length);
  /** The last check on the tip so far, and whether more cards can join it. */
  let last = { start: 0, end: 0, isOpen: false };
  let ownMs = 0;
  return entries.map((entry) => {
    if (entry.stage === "landing") return 0;
    if (entry.stage === "stack" || entry.stage === "alone") {
      last = { start: 0, end: restOf(entry, entry.stage === "stack" ? "stack" : "card"), isOpen: false };
    } else {
      const restMs = entry.stage === "own" ? restOf(entry, "own") : 0;
      ownMs += restMs;
      const readyAt = entry.stage === "own" ? Math.max(restMs, ownMs / atOnce) : 0;
      const stacks = entry.type === "card";
      const start = Math.max(last.end, readyAt);
      if (!(stacks && last.isOpen && readyAt <= last.start)) last = { start, end: start + tipMs, isOpen: stacks };
    }
    // Nobody knows how many runs will find the culprit.
    if (entry.splitting) last.end = Number.NaN;
    // What is left after its own rows would otherwise be promised for as long as they take.
    return entry.stage === "own" && restOf(entry, "own") === 0 && !Number.isNaN(last.end) ? 0 : last.end;
  });
}

const inSeconds = (ms: number): number | null => (Number.isNaN(ms) ? null : Math.ceil(ms / 1000));

/** The landing queue, with what is running for it and the time that is left. */
export function queueStatus(state: GoalState, tasks: Checking[], usual: Usual): QueueStatus {
  const queue = queueView(state);
  const left = timesLeft(queue, tasks, usual);
  const runs = new Map<string, QueueStatus["runs"][number]>();
  for (const { purpose, cards, worker, runs: own } of tasks) {
    for (const run of own) {
      const shared = runs.get(run.id);
      runs.set(run.id, {
        ...run,
        purpose,
        worker,
        ...shared,
        cards: [...new Set([...(shared?.cards ?? []), ...cards])],
      });
    }
  }
  return {
    length: queue.length,
    secondsLeft: inSeconds(left.reduce((most, ms) => Math.max(most, ms), 0)),
    entries: queue.slice(0, MOST_ENTRIES).map((entry, at) => ({
      ...entry,
      title: state.cards.get(entry.card ?? "")?.statement.title ?? null,
      isRunning: !!taskOf(entry, tasks)?.runs.length,
      secondsLeft: inSeconds(left[at] ?? Number.NaN),
    })),
    runs: [...runs.values()],
  };
}
