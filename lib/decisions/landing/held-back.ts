import { proceed, requestVerification } from "@/lib/decisions/cards/submit";
import { gatesOf, leaveGates } from "@/lib/decisions/flow/gates";
import { refuseWhileLanding } from "@/lib/decisions/flow/move";
import type { Decision } from "@/lib/events/log";
import { refuse, refuseField } from "@/lib/messages/refusal";
import type { Card } from "@/lib/model/card";
import { type HeldBack, heldBackOf, holdReasons, mayLetThrough } from "@/lib/model/held-back";
import type { GoalState } from "@/lib/model/state";

/** The thing that a person asks to let through, once it is sure that they can. */
export function findHeldBack(state: GoalState, card: Card, path: string): HeldBack {
  const item = heldBackOf(card).find((held) => held.path === path || held.path === `${path}/`);
  if (!item) refuseField("path", `${card.key} holds back no ${path}. Give a path from its heldBack.`);
  if (!mayLetThrough(item)) refuse("illegal_move", `${path} cannot be let through. ${holdReasons[item.why]}`);
  if (card.turn) refuse("illegal_move", `${card.key} is being worked on. Let it through once the turn is over.`);
  if (card.column === "dropped") refuse("illegal_move", `${card.key} was dropped. Reopen it first.`);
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
  const landed = card.column === "done";
  yield { type: "card.let_through", card: key, data: { path, why, work: landed ? null : commit, heldBack } };
  if (landed && commit) yield { type: "change.queued", card: key, data: { type: "add", card: key, path, commit } };
  const asked = landed ? [] : gatesOf(state, card, "acceptance");
  if (asked.length === 0) return;
  const reason = `${path} was let through, so the work is checked again.`;
  yield* leaveGates(card, asked, reason);
  yield* requestVerification(card, {});
  yield* proceed(state, card, reason);
}
