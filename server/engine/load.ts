import { evolve, type Recorded } from "@/lib/events/log";
import type { GoalState } from "@/lib/model/state";
import type { Store } from "@/server/store/store";
import { eventOf } from "./rows";
import { readSnapshot } from "./snapshots";

const PAGE = 5000;

export async function* eventsAfter(store: Store, goal: string, seq: number): AsyncGenerator<Recorded[]> {
  for (let cursor: number | undefined = seq; cursor !== undefined; ) {
    const rows = await store.events({ goal, cursor, order: "asc", limit: PAGE });
    yield rows.map(eventOf);
    cursor = rows[PAGE - 1]?.seq;
  }
}

export interface Loaded {
  state: GoalState | undefined;
  snapshotSeq: number;
}

export async function loadGoal(store: Store, goal: string): Promise<Loaded> {
  let state = await readSnapshot(store, goal);
  const snapshotSeq = state?.seq ?? 0;
  for await (const events of eventsAfter(store, goal, snapshotSeq)) {
    for (const event of events) state = evolve(state, event);
  }
  return { state, snapshotSeq };
}
