import { z } from "zod";
import { endLease, moveTo } from "@/lib/decisions/flow/move";
import { gatesOf, giveUp, leaveGates, option, question } from "@/lib/decisions/flow/question";
import type { Decision } from "@/lib/events/log";
import { type Phrase, say } from "@/lib/messages/message";
import type { Card, DropKind, Grade } from "@/lib/model/card";
import { isEntry } from "@/lib/model/race";
import { findCard, type GoalState } from "@/lib/model/state";
import { giveUpReport } from "./failure";
import { proceed, requestVerification } from "./submit";

export function* completeCard(state: GoalState, card: Card, grade: Grade): Decision {
  yield { type: "card.completed", card: card.key, data: { grade } };
  yield* moveTo(card, "done", say(`reason.${grade}`));
  if (card.statement.parent) yield* judgeWhenWhole(state, findCard(state, card.statement.parent));
}

/** A split card is judged once its children are done. */
function* judgeWhenWhole(state: GoalState, parent: Card): Decision {
  const isWhole = parent.statement.dependsOn.every((key) => findCard(state, key).place.column === "done");
  if (parent.place.column !== "ready" || !isWhole) return;
  yield* requestVerification(parent, { attempt: true });
  yield* proceed(state, parent, say("reason.childrenDone"));
}

/** Asks about each dropped card that this one still waits for. */
export function* askAboutDropped(state: GoalState, card: Card): Decision {
  for (const dependency of card.statement.dependsOn.map((key) => findCard(state, key))) {
    if (dependency.place.column === "dropped") yield* lostDependency.ask(state, card, dependency);
  }
}

export function* dropCard(state: GoalState, card: Card, kind: DropKind, reason: Phrase): Decision {
  yield* endLease(card, "stopped");
  yield* leaveGates(card, gatesOf(state, card), say("reason.dropped"));
  const report = kind === "given_up" && !card.statement.role && !isEntry(card) ? giveUpReport(card, reason) : null;
  yield { type: "card.dropped", card: card.key, data: { kind, report } };
  yield* moveTo(card, "dropped", reason);
}

export function* reopenCard(state: GoalState, card: Card, reason: Phrase, to: "ready" | "backlog" = "ready"): Decision {
  yield* leaveGates(card, gatesOf(state, card), say("reason.reopened"));
  yield { type: "card.reopened", card: card.key, data: { reason } };
  yield* moveTo(card, to, say("reason.reopenedBecause", { reason }));
  for (const waiter of state.cards.dependentsOf(card.key)) {
    const moot = lostDependency.open(state, waiter).filter(({ purpose }) => purpose.dropped === card.key);
    const why = say("reason.dependencyReopened", { card: card.key });
    yield* leaveGates(waiter, moot, why);
    if (moot.length > 0) yield* proceed(state, waiter, why);
  }
}

/** Proof is refreshed by the server. An acceptance is a person's to renew. */
export function* markStale(state: GoalState, card: Card, reason: Phrase): Decision {
  if (card.proof.grade !== "proven" && card.proof.grade !== "accepted") return;
  yield { type: "proof.staled", card: card.key, data: { reason } };
  if (card.proof.grade === "accepted") yield* reconfirmation.ask(state, card, card);
}

export function* expireProof(state: GoalState, now: number): Decision {
  for (const card of state.cards.group("expiring")) {
    if ((card.proof.expiresAt ?? now) > now) continue;
    yield { type: "proof.expired", card: card.key, data: {} };
    yield* markStale(state, card, say("reason.evidenceExpired"));
  }
}

export const reconfirmation = question({
  type: "reconfirm",
  word: ({ key: card, statement: { title }, proof }: Card) => ({
    kind: "acceptance",
    question: say("question.reconfirm", { card, title }),
    context: proof.stale ?? undefined,
    options: [
      option("accept", "option.itHolds", "outcome.solvedAgain"),
      option("reject", "option.reopen", "outcome.sentBack"),
    ],
  }),
  *onCard(state, card, { option, text }) {
    if (option !== "accept") return yield* reopenCard(state, card, text ?? say("reason.acceptanceLapsed"));
    yield {
      type: "proof.checked",
      card: card.key,
      data: { fresh: true, detail: say("reason.confirmed"), rows: [], point: null },
    };
  },
});

export const lostDependency = question({
  type: "dependency",
  about: z.object({ dropped: z.string() }),
  needsOption: true,
  isShared: () => true,
  word: ({ key: dropped, statement: { title }, place }: Card) => ({
    about: { dropped },
    question: say("question.dependency", { dropped, title }),
    context: place.reason,
    options: [option("without", "option.goOnWithout", "outcome.dependencyRemoved"), giveUp],
  }),
  settledByEdit: ({ statement }, { dropped }) => !statement.dependsOn.includes(dropped),
  *onCard(_, { key, statement }, __, { dropped }) {
    const dependsOn = statement.dependsOn.filter((other) => other !== dropped);
    yield { type: "card.edited", card: key, data: { dependsOn } };
  },
});
