import { CardIndex } from "@/lib/board/card-index";
import { blankCard } from "@/lib/card/blank";
import type { Card } from "@/lib/card/card";
import type { Gate } from "@/lib/gate/gate";
import { OpenGates } from "@/lib/gate/open-gates";
import type { AgentRecord, GoalFacts, GoalState } from "@/lib/goal/state";

/** Raise it whenever the state's shape or meaning changes: older snapshots are then ignored. */
export const SNAPSHOT_VERSION = 2;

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
  for (const card of cards) index.add({ ...blankCard, ...card });
  return {
    ...facts,
    cards: index,
    gates: new Map(gates.map((gate) => [gate.key, gate])),
    openGates: new OpenGates(gates.filter((gate) => gate.status === "open")),
    records: new Map(records),
  };
}
