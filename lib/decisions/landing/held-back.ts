import { mayLetThrough } from "@/lib/core/columns";
import { acceptance, proceed, requestVerification } from "@/lib/decisions/cards/submit";
import { refuseWhileLanding } from "@/lib/decisions/flow/move";
import { leaveGates } from "@/lib/decisions/flow/question";
import type { Decision } from "@/lib/events/log";
import { say } from "@/lib/messages/message";
import { refuse, refuseField } from "@/lib/messages/refusal";
import type { Card } from "@/lib/model/card";
import { type HeldBack, heldBackOf, whyHeld } from "@/lib/model/held-back";
import type { GoalState } from "@/lib/model/state";

/** The thing that a person asks to let through, once it is sure that they can. */
export function findHeldBack(state: GoalState, card: Card, path: string): HeldBack {
  const item = heldBackOf(card).find((held) => held.path === path || held.path === `${path}/`);
  if (!item) refuseField("path", say("held.notHeld", { card: card.key, path }));
  if (!mayLetThrough(item)) refuse("illegal_move", say("held.staysHeld", { path, why: whyHeld(item.why) }));
  if (card.turns.current) refuse("illegal_move", say("held.duringTurn", { card: card.key }));
  if (card.place.column === "dropped") refuse("illegal_move", say("held.cardDropped", { card: card.key }));
  refuseWhileLanding(state, card);
  return item;
}

/**
 * `made.commit` adds it, less `made.heldBack`. For a card that has landed, that goes through the queue as the person's own change. For any
 * other, it is the card's work from now on, and is checked with the rest.
 */
export function* letThrough(
  state: GoalState,
  card: Card,
  { path, why }: HeldBack,
  made: { commit: string; heldBack: HeldBack[] } | null,
): Decision {
  const { commit = null, heldBack = [] } = made ?? {};
  const { key } = card;
  const landed = card.place.column === "done";
  yield { type: "card.let_through", card: key, data: { path, why, work: landed ? null : commit, heldBack } };
  if (landed && commit) yield { type: "change.queued", card: key, data: { type: "add", card: key, path, commit } };
  const asked = landed ? [] : acceptance.open(state, card);
  if (asked.length === 0) return;
  const reason = say("held.letThrough", { path });
  yield* leaveGates(card, asked, reason);
  yield* requestVerification(card, {});
  yield* proceed(state, card, reason);
}
