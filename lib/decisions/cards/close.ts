import { gatesOf, leaveGates, raiseGate } from "@/lib/decisions/flow/gates";
import { endLease, moveTo } from "@/lib/decisions/flow/move";
import { questions } from "@/lib/decisions/flow/questions";
import type { Decision } from "@/lib/events/log";
import type { Card, DropKind, Grade } from "@/lib/model/card";
import { findCard, type GoalState } from "@/lib/model/state";
import { giveUpReport } from "./report";
import { proceed, requestVerification } from "./submit";

const gradeReasons: Record<Grade, string> = {
  proven: "The server's checks proved it.",
  accepted: "A person accepted it.",
  reviewed: "Critics passed it. A person has yet to accept it.",
  overridden: "A person overrode the verdict.",
};

export function* completeCard(state: GoalState, card: Card, grade: Grade): Decision {
  yield { type: "card.completed", card: card.key, data: { grade } };
  yield* moveTo(card, "done", gradeReasons[grade]);
  if (card.parent) yield* judgeWhenWhole(state, findCard(state, card.parent));
}

/** A split card is judged once its children are done. */
function* judgeWhenWhole(state: GoalState, parent: Card): Decision {
  if (parent.column !== "ready" || parent.dependsOn.some((key) => findCard(state, key).column !== "done")) return;
  yield* requestVerification(parent, { attempt: true });
  yield* proceed(state, parent, "Its children are done.");
}

/** Asks about each dropped card that this one still waits for. */
export function* askAboutDropped(state: GoalState, card: Card): Decision {
  for (const dependency of card.dependsOn.map((key) => findCard(state, key))) {
    if (dependency.column === "dropped") yield* raiseGate(state, card, questions.dependency(dependency));
  }
}

export function* dropCard(state: GoalState, card: Card, kind: DropKind, reason: string): Decision {
  yield* endLease(card, "stopped");
  yield* leaveGates(card, gatesOf(state, card), "The card was dropped.");
  const report = kind === "given_up" && !card.role ? giveUpReport(card, reason) : null;
  yield { type: "card.dropped", card: card.key, data: { kind, report } };
  yield* moveTo(card, "dropped", reason);
}

export function* reopenCard(state: GoalState, card: Card, reason: string, to: "ready" | "backlog" = "ready"): Decision {
  yield* leaveGates(card, gatesOf(state, card), "The card was reopened.");
  yield { type: "card.reopened", card: card.key, data: { reason } };
  yield* moveTo(card, to, `Reopened: ${reason}`);
  for (const waiter of state.cards.dependentsOf(card.key)) {
    const moot = gatesOf(state, waiter).filter(
      ({ purpose }) => purpose.type === "dependency" && purpose.dropped === card.key,
    );
    yield* leaveGates(waiter, moot, `${card.key} was reopened.`);
    if (moot.length > 0) yield* proceed(state, waiter, `${card.key} was reopened.`);
  }
}

/** Proof is refreshed by the server. An acceptance is a person's to renew. */
export function* markStale(state: GoalState, card: Card, reason: string): Decision {
  if (card.grade !== "proven" && card.grade !== "accepted") return;
  yield { type: "proof.staled", card: card.key, data: { reason } };
  if (card.grade === "accepted") yield* raiseGate(state, card, questions.reconfirm(card));
}

export function* expireProof(state: GoalState, now: number): Decision {
  for (const card of state.cards.group("expiring")) {
    if ((card.proofExpiresAt ?? now) > now) continue;
    yield { type: "proof.expired", card: card.key, data: {} };
    yield* markStale(state, card, "Its evidence expired.");
  }
}
