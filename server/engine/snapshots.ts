import { restore, SNAPSHOT_VERSION, snapshotOf } from "@/lib/events/snapshot";
import type { Gate } from "@/lib/model/gate";
import type { GoalState } from "@/lib/model/state";
import type { SnapshotRow, Store } from "@/server/store/store";

/** Whole, a large goal's snapshot would stall the server and double its memory. Only changed parts are written. */
const PART_SIZE = 200;
const HEAD = "goal";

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
  for (const gate of gates.values()) if (gate.status !== "open") writtenClosed.add(gate);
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
export async function readSnapshot(store: Store, goal: string): Promise<GoalState | undefined> {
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
