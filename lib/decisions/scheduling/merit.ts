import type { GoalState, KindRecord } from "@/lib/model/state";

/** What it has spent, if at least half of its turns said. The others are taken to have cost the same. */
function likelyCost({ costUsd, turns, turnsOfUnknownCost }: KindRecord): number | null {
  const priced = turns - turnsOfUnknownCost;
  return costUsd !== null && priced > 0 && priced >= turnsOfUnknownCost ? (costUsd * turns) / priced : null;
}

/** Its verified cards per dollar, against those of all the goal's agents. A half is the average, or not known. */
function thriftOf({ records, cards }: GoalState, agent: string, kind: string): number {
  const priced = [...records].flatMap(([name, { byKind }]) => {
    const cost = byKind?.[kind] ? likelyCost(byKind[kind]) : null;
    return cost === null ? [] : { name, cost, solved: cards.solvedBy(name, kind) };
  });
  const own = priced.find(({ name }) => name === agent);
  const total = (field: "cost" | "solved"): number => priced.reduce((sum, one) => sum + one[field], 0);
  // Multiplied out, since an agent may cost nothing.
  const [mine, average] = own ? [own.solved * total("cost"), total("solved") * own.cost] : [0, 0];
  return mine + average > 0 ? mine / (mine + average) : 0.5;
}

/** Between 0 and 1, and a half for an agent with no record. One success or failure does not make it an extreme. */
export function meritOf(state: GoalState, agent: string, kind: string): number {
  const { passed = 0, failed = 0, byKind } = state.records.get(agent) ?? {};
  const { races = 0, wins = 0 } = byKind?.[kind] ?? {};
  const shareOf = (part: number, whole: number): number => (part + 1) / (whole + 2);
  return (shareOf(passed, passed + failed) + shareOf(wins, races) + thriftOf(state, agent, kind)) / 3;
}
