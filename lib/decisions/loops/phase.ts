import { refreshJob } from "@/lib/decisions/landing/freshness";
import type { RoleName } from "@/lib/decisions/roles";
import type { Decision } from "@/lib/events/log";
import { labelled, type Phrase, say, shortened, word } from "@/lib/messages/message";
import { english } from "@/lib/messages/render";
import type { Card } from "@/lib/model/card";
import { DEFAULT_ROUNDS, type Ending, type Loop } from "@/lib/model/loop";
import type { Context, GoalState } from "@/lib/model/state";

/** Called once the phase's role cards are closed. It moves the loop on, or leaves it to be called again. */
export type Phase = (state: GoalState, loop: Loop, played: Card[], context: Context) => Decision;

export function* enter(phase: string, ...waitingFor: string[]): Decision {
  yield { type: "loop.advanced", data: { phase, waitingFor } };
}

export function* end(ending: Ending): Decision {
  yield { type: "loop.ended", data: ending };
  yield { type: "goal.status_changed", data: { status: ending.success ? "finished" : "stopped" } };
}

export function hasOpenCards({ cards }: GoalState): boolean {
  const open = ["ready", "running", "verifying", "gated", "monitoring"] as const;
  return open.some((column) => cards.in(column).some((card) => card.statement.kind !== "monitor"));
}

/** Nothing is left to run, land, refresh or accept. */
export function isAtRest(state: GoalState): boolean {
  if (hasOpenCards(state) || state.queue.length > 0 || state.trials.length > 0 || refreshJob(state)) return false;
  return state.cards.group("reviewed").length === 0 && state.findings.every(({ status }) => status !== "pending");
}

export function isLastRound({ goal, round }: GoalState): boolean {
  return round.round >= (goal.quota.rounds ?? DEFAULT_ROUNDS);
}

export const workCards = ({ cards }: GoalState): Card[] =>
  cards.all.filter(({ statement }) => statement.kind !== "role" && statement.kind !== "monitor" && !statement.entrant);

export function lastPlayed({ cards }: GoalState, name: RoleName): Card | undefined {
  return cards.all.findLast((card) => card.statement.role?.name === name && card.place.column === "done");
}

export function outcomeOf({ key, statement: { title }, place, proof, attempts: { failures, failed } }: Card): Phrase {
  const outcome = proof.grade
    ? labelled(`${key} ${english(title)}`, word(proof.grade))
    : say("loop.outcome", { key, title, state: word(place.column), reason: place.reason });
  const failure = shortened(failed.at(-1)?.failure ?? word("inherited"), 200);
  return failures === 0 ? outcome : say("loop.afterFailed", { outcome, failures, failure });
}
