import { z } from "zod";
import { type Phrase, say } from "@/lib/messages/message";
import type { Usage } from "@/lib/model/agent";
import type { Quota } from "@/lib/model/settings";
import type { GoalState } from "@/lib/model/state";

export const units = ["turns", "tokens", "costUsd", "minutes"] as const;
type Unit = (typeof units)[number];

export function usedOf({ spend }: GoalState, unit: Unit): number {
  return unit === "minutes" ? spend.seconds / 60 : (spend[unit] ?? 0);
}

function left(state: GoalState, unit: Unit): number {
  return (state.goal.quota[unit] ?? Number.POSITIVE_INFINITY) - usedOf(state, unit);
}

/** Says which total is spent, if one is. */
export function spentTotal(state: GoalState): Phrase | null {
  const unit = units.find((candidate) => left(state, candidate) <= 0);
  if (!unit) return null;
  const count = state.goal.quota[unit] ?? 0;
  return say("quota.spent", { unit: unit === "costUsd" ? `$${count}` : say(`quota.${unit}`, { count }) });
}

export function spentRounds({ goal, round }: GoalState, opensRound: boolean): Phrase | null {
  const { rounds } = goal.quota;
  const needed = round.round + (opensRound ? 1 : 0);
  return rounds && needed > rounds ? say("quota.roundsSpent", { count: rounds }) : null;
}

export function raisedQuota(state: GoalState): Quota {
  const quota = { ...state.goal.quota };
  for (const unit of units.filter((candidate) => left(state, candidate) <= 0)) {
    const raised = usedOf(state, unit) * 1.5;
    quota[unit] = (unit === "costUsd" ? Math.ceil(raised * 100) / 100 : Math.ceil(raised)) || 1;
  }
  if (spentRounds(state, true) && !spentTotal(state)) quota.rounds = Math.ceil(state.round.round * 1.5);
  return quota;
}

type Window = NonNullable<Quota["window"]>;

export const windowUnits = ["turns", "tokens", "costUsd"] as const;

export function windowEntries({ goal, recent }: GoalState, now: number): GoalState["recent"] {
  const span = (goal.quota.window?.hours ?? 0) * 3_600_000;
  return recent.filter((entry) => entry.at + span > now);
}

/** When the oldest spend that still fills the window leaves it. */
function fullUntil(recent: GoalState["recent"], window: Window): number {
  const used = { turns: 0, tokens: 0, costUsd: 0 };
  const filling = recent.findLast((entry) =>
    windowUnits.some((unit) => {
      used[unit] += entry[unit];
      return used[unit] >= (window[unit] ?? Number.POSITIVE_INFINITY);
    }),
  );
  return filling ? filling.at + window.hours * 3_600_000 : 0;
}

/** Every ready card's view asks, and the answer changes only when `recent` or the window is replaced. */
const lastAnswers = new WeakMap<GoalState["recent"], { window: Window; until: number }>();

/** When a full window next has room; null while it has some. */
export function windowOpensAt({ goal, recent }: GoalState, now: number): number | null {
  const { window } = goal.quota;
  if (!window) return null;
  const last = lastAnswers.get(recent);
  const answer = last?.window === window ? last : { window, until: fullUntil(recent, window) };
  if (answer !== last) lastAnswers.set(recent, answer);
  return answer.until > now ? answer.until : null;
}

export const budgetSchema = z.object({ tokens: z.number().optional(), costUsd: z.number().optional() });
export type Budget = z.output<typeof budgetSchema>;

/** What the turns in flight may still spend between them. */
export function budgetOf(state: GoalState, now: number): Budget {
  const entries = windowEntries(state, now);
  const remaining = (unit: keyof Budget): number | undefined => {
    const limit = state.goal.quota.window?.[unit] ?? Number.POSITIVE_INFINITY;
    const inWindow = entries.reduce((rest, entry) => rest - entry[unit], limit);
    const least = Math.min(left(state, unit), inWindow);
    return Number.isFinite(least) ? Math.max(0, least) : undefined;
  };
  return { tokens: remaining("tokens"), costUsd: remaining("costUsd") };
}

export function turnSeconds(state: GoalState): number {
  return Math.max(1, Math.min(state.goal.quota.turnSeconds, left(state, "minutes") * 60));
}

/** Says which bound the turns in flight have crossed between them, if any. */
export function crossedBound({ tokens, costUsd }: Budget, live: readonly Usage[]): Phrase | null {
  const used = (amount: (usage: Usage) => number): number => live.reduce((sum, usage) => sum + amount(usage), 0);
  if (tokens !== undefined && used(({ inputTokens = 0, outputTokens = 0 }) => inputTokens + outputTokens) >= tokens) {
    return say("quota.tokensCrossed");
  }
  const overCost = costUsd !== undefined && used((usage) => usage.costUsd ?? 0) >= costUsd;
  return overCost ? say("quota.dollarsCrossed") : null;
}

const chargedUnits = ["tokens", "costUsd"] as const;

const limitsSpend = ({ goal: { quota } }: GoalState): boolean =>
  chargedUnits.some((unit) => (quota[unit] ?? quota.window?.[unit]) !== undefined);

/** A runner's turn is charged when it is settled. Until one that is over has been, what is left of a limit is unknown. */
export function awaitsCharge(state: GoalState): boolean {
  if (!limitsSpend(state)) return false;
  return state.cards
    .group("inTurn")
    .some(({ turns: { current, lease } }) => current?.dispatched && (!lease || current.reportedUsage));
}

/** What a turn is taken to spend until one of the goal's has ended. */
const FIRST_GUESS = { tokens: 200_000, costUsd: 1 };

/** Whether the running turns would use up a limit, if each spent what the goal's turns have on average. */
export function isSpokenFor(state: GoalState, now: number): boolean {
  if (!limitsSpend(state)) return false;
  const { spend, cards } = state;
  const running = cards.in("running").filter(({ turns }) => turns.lease?.holderKind === "agent").length;
  const ended = spend.turns - running;
  const budget = budgetOf(state, now);
  return chargedUnits.some((unit) => {
    const reporting = ended - (unit === "tokens" ? spend.turnsOfUnknownTokens : spend.turnsOfUnknownCost);
    const each = ended > 0 ? (spend[unit] ?? 0) / Math.max(1, reporting) : FIRST_GUESS[unit];
    return running > 0 && running * each >= (budget[unit] ?? Number.POSITIVE_INFINITY);
  });
}
