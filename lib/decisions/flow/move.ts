import { clip, listed } from "@/lib/core/text";
import type { Decision } from "@/lib/events/log";
import { refuse } from "@/lib/messages/refusal";
import type { Card, Column, LeaseEnd } from "@/lib/model/card";
import type { GoalState } from "@/lib/model/state";

export function* moveTo(card: Card, to: Column, reason: string): Decision {
  if (card.column === to) return;
  yield { type: "card.moved", card: card.key, data: { from: card.column, to, reason: clip(reason, 500) } };
}

export function* endLease(card: Card, end: LeaseEnd): Decision {
  if (card.lease) yield { type: "lease.ended", card: card.key, data: { fence: card.lease.fence, end } };
}

export function refuseForRole(card: Card, what: string): void {
  if (card.role)
    refuse("illegal_move", `${card.key} is a role card, which ${what}. It closes when its result passes its schema.`);
}

export function isLanding(state: GoalState, card: Card): boolean {
  const [head] = state.queue;
  return state.landing !== null && head?.type === "card" && head.card === card.key;
}

export function refuseWhileLanding(state: GoalState, card: Card): void {
  if (isLanding(state, card)) refuse("illegal_move", `${card.key} is landing this moment. Reopen it once it is done.`);
}

export function* returnToReady(card: Card, end: LeaseEnd, reason: string): Decision {
  yield* endLease(card, end);
  yield* moveTo(card, "ready", reason);
}

export function refuseWhileGated(card: Card): void {
  if (card.column === "gated")
    refuse("gated", `${card.key} waits for an answer to ${listed(card.gates)}. Answer that first.`);
}
