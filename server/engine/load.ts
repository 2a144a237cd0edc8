import type { Recorded } from "@/lib/events/log";
import { type Gate, isUnanswered } from "@/lib/model/gate";
import type { GoalState, GoalSummary } from "@/lib/model/state";
import { evolve } from "@/lib/state/evolve";
import { restore, SNAPSHOT_VERSION, snapshotOf } from "@/lib/state/snapshot";
import type { SnapshotRow, Store } from "@/server/store/store";
import { eventOf } from "./rows";

const PAGE = 5000;

export async function* eventsAfter(store: Store, goal: string, seq: number): AsyncGenerator<Recorded[]> {
  for (let cursor: number | undefined = seq; cursor !== undefined; ) {
    const rows = await store.events({ goal, cursor, order: "asc", limit: PAGE });
    yield rows.map(eventOf);
    cursor = rows[PAGE - 1]?.seq;
  }
}

export async function loadGoal(store: Store, goal: string): Promise<{ state?: GoalState; snapshotSeq: number }> {
  let state = await readSnapshot(store, goal);
  const snapshotSeq = state?.seq ?? 0;
  for await (const events of eventsAfter(store, goal, snapshotSeq)) {
    for (const event of events) state = evolve(state, event);
  }
  return { state, snapshotSeq };
}

/** Whole, a large goal's snapshot would stall the server and double its memory. Only changed parts are written. */
const PART_SIZE = 200;
const HEAD = "goal";
const SUMMARY = "summary";

/** A closed gate never changes, so it is written once. */
const writtenClosed = new WeakSet<Gate>();

function partsOf<Item>(list: string, items: Item[], changed: (item: Item) => boolean): [string, Item[]][] {
  const parts: [string, Item[]][] = [];
  for (let from = 0; from < items.length; from += PART_SIZE) {
    const part = items.slice(from, from + PART_SIZE);
    if (part.some(changed)) parts.push([`${list}/${from}`, part]);
  }
  return parts;
}

function noteWritten({ cards, gates }: GoalState): void {
  cards.changed.clear();
  for (const gate of gates.values()) if (!isUnanswered(gate)) writtenClosed.add(gate);
}

/** The rows that bring the stored snapshot up to date. If they are not stored, the goal has to be loaded again. */
export function snapshotRows(state: GoalState): SnapshotRow[] {
  const { cards, gates, ...facts } = snapshotOf(state);
  const parts: [string, unknown][] = [
    [HEAD, { ...facts, cards: cards.length, gates: gates.length }],
    ...partsOf("cards", cards, (card) => state.cards.changed.has(card)),
    ...partsOf("gates", gates, (gate) => !writtenClosed.has(gate)),
  ];
  noteWritten(state);
  const row = { goal: state.goal.key, seq: state.seq, version: SNAPSHOT_VERSION };
  return parts.map(([part, value]) => ({ ...row, part, state: JSON.stringify(value) }));
}

/** Undefined where any part is missing, or of another version. */
async function readSnapshot(store: Store, goal: string): Promise<GoalState | undefined> {
  const read = async (part: string) => {
    const row = await store.snapshot(goal, part);
    return row?.version === SNAPSHOT_VERSION ? JSON.parse(row.state) : undefined;
  };
  const snapshot = await read(HEAD);
  if (!snapshot) return undefined;
  for (const list of ["cards", "gates"]) {
    const items: unknown[] = [];
    while (items.length < snapshot[list]) {
      const part = await read(`${list}/${items.length}`);
      if (!part) return undefined;
      items.push(...part);
    }
    snapshot[list] = items;
  }
  const state = restore(snapshot);
  noteWritten(state);
  return state;
}

/** It holds for as long as no event follows `seq`. */
export function summaryRow(summary: GoalSummary, seq: number): SnapshotRow {
  return { goal: summary.goal.key, part: SUMMARY, seq, version: SNAPSHOT_VERSION, state: JSON.stringify(summary) };
}

/** Every goal's key, with its summary if it was asleep. */
export async function storedGoals(store: Store): Promise<[key: string, summary: GoalSummary | null][]> {
  return (await store.goals(SUMMARY, SNAPSHOT_VERSION)).map(({ goal, state }) => [goal, state && JSON.parse(state)]);
}
