import type { Recorded } from "@/lib/events/log";
import { plusDollars } from "@/lib/model/figures";
import { findCard, type GoalState, type KindRecord, recordOf } from "@/lib/model/state";

function kindRecordOf(state: GoalState, agent: string, card: string): KindRecord {
  const { kind } = findCard(state, card).statement;
  const record = recordOf(state, agent);
  record.byKind ??= {};
  record.byKind[kind] ??= { turns: 0, costUsd: null, turnsOfUnknownCost: 0, races: 0, wins: 0 };
  return record.byKind[kind];
}

/** Keeps each agent's record by kind of card. The cards are still as they were before the event. */
export function noteByKind(state: GoalState, { type, data, card = "" }: Recorded): void {
  if (type === "usage.recorded" && data.costUsd !== undefined) {
    const record = kindRecordOf(state, data.agent, card);
    record.costUsd = plusDollars(record.costUsd, data.costUsd);
  } else if (type === "turn.settled" && !data.refunded) {
    const turn = findCard(state, card).turns.current;
    if (turn?.holderKind !== "agent") return;
    const record = kindRecordOf(state, turn.holder, card);
    record.turns += 1;
    record.turnsOfUnknownCost += Number(turn.charged?.costUsd === undefined);
  } else if (type === "race.ended" && data.decided) {
    for (const entry of findCard(state, card).place.race?.entries ?? []) {
      const { lastAgent } = findCard(state, entry).turns;
      if (!lastAgent) continue;
      const record = kindRecordOf(state, lastAgent, card);
      record.races += 1;
      record.wins += Number(entry === data.winner);
    }
  }
}
