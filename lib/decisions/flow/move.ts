import type { Column } from "@/lib/core/columns";
import type { Decision } from "@/lib/events/log";
import { listed, type Phrase, say, shortened } from "@/lib/messages/message";
import { refuse } from "@/lib/messages/refusal";
import type { Card, LeaseEnd } from "@/lib/model/card";
import { isEntry, takenEntry } from "@/lib/model/race";
import { type GoalState, partsOf } from "@/lib/model/state";

export function* moveTo(card: Card, to: Column, reason: Phrase): Decision {
  if (card.place.column === to) return;
  yield { type: "card.moved", card: card.key, data: { from: card.place.column, to, reason: shortened(reason, 500) } };
}

export function* endLease(card: Card, end: LeaseEnd): Decision {
  if (card.turns.lease) yield { type: "lease.ended", card: card.key, data: { fence: card.turns.lease.fence, end } };
}

/** Tells the next turn why this one came to nothing. */
export function* setBack(card: Card, detail: Phrase): Decision {
  yield { type: "card.set_back", card: card.key, data: { detail } };
}

/** The card is dispatched to this agent again, even with autopilot off. */
export function* resumeWith(card: Card, agent: string): Decision {
  yield { type: "card.resuming", card: card.key, data: { agent } };
}

/** A person has given a card back to the agent that the server was running on it. Autopilot would see to it itself. */
export function* carryOn({ goal, cards }: GoalState, card: Card): Decision {
  const { dispatches, lastFence } = (cards.get(takenEntry(card) ?? "") ?? card).turns;
  const last = dispatches.at(-1);
  if (goal.autopilot || card.place.column !== "ready" || last?.fence !== lastFence) return;
  yield* resumeWith(card, last.agent);
}

export function refuseForRole(card: Card, what: Phrase): void {
  if (card.statement.role) refuse("illegal_move", say("role.refused", { card: card.key, what }));
}

export function refuseForEntry(card: Card): void {
  if (isEntry(card))
    refuse("illegal_move", say("race.isEntry", { entry: card.key, card: card.statement.parent ?? "" }));
}

export function isLanding(state: GoalState, card: Card): boolean {
  const lands = state.queue.slice(0, partsOf(state.landing).length);
  return lands.some((change) => change.type === "card" && change.card === card.key);
}

export function refuseWhileLanding(state: GoalState, card: Card): void {
  if (isLanding(state, card)) refuse("illegal_move", say("move.isLanding", { card: card.key }));
}

export function* returnToReady(card: Card, end: LeaseEnd, reason: Phrase): Decision {
  yield* endLease(card, end);
  yield* moveTo(card, "ready", reason);
}

export function refuseWhileGated(card: Card): void {
  if (card.place.column === "gated")
    refuse("gated", say("move.isGated", { card: card.key, gates: listed(card.place.gates) }));
}
