import type { Card } from "@/lib/model/card";
import { CardIndex } from "@/lib/model/card-index";
import { type Gate, isUnanswered, OpenGates } from "@/lib/model/gate";
import type { AgentRecord, GoalFacts, GoalState } from "@/lib/model/state";

/** Raise it whenever the state's shape or meaning changes: older snapshots are then ignored. */
export const SNAPSHOT_VERSION = 5;

export interface Snapshot extends GoalFacts {
  cards: Card[];
  gates: Gate[];
  records: [string, AgentRecord][];
}

export function snapshotOf({ cards, gates, records, openGates: _, ...facts }: GoalState): Snapshot {
  return { ...facts, cards: cards.all, gates: [...gates.values()], records: [...records] };
}

export function restore({ cards, gates, records, ...facts }: Snapshot): GoalState {
  const index = new CardIndex();
  for (const card of cards) index.add(card);
  return {
    ...facts,
    cards: index,
    gates: new Map(gates.map((gate) => [gate.key, gate])),
    openGates: new OpenGates(gates.filter(isUnanswered)),
    records: new Map(records),
  };
}
