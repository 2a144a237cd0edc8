import { z } from "zod";
import { gradeOf } from "@/lib/decisions/cards/chore";
import { dropCard } from "@/lib/decisions/cards/close";
import { stuck } from "@/lib/decisions/cards/failure";
import { acceptance, approve, foundBy, groundsOf, isCovered, requestVerification } from "@/lib/decisions/cards/submit";
import { moveTo, setBack } from "@/lib/decisions/flow/move";
import { giveUp, option, question, sendBack } from "@/lib/decisions/flow/question";
import { openCritique, wantsCritics } from "@/lib/decisions/roles/critique";
import { opensExamination } from "@/lib/decisions/roles/examination";
import { failAttempt, failureText } from "@/lib/decisions/roles/ladder";
import type { Decision } from "@/lib/events/log";
import { lines, listed, say } from "@/lib/messages/message";
import type { Card, Grade } from "@/lib/model/card";
import type { VerifyResult } from "@/lib/model/checking";
import { strings } from "@/lib/model/fields";
import { lacksHeldPart } from "@/lib/model/held-back";
import type { Context, GoalState } from "@/lib/model/state";
import type { Verdict } from "@/lib/model/verdict";
import { askForTest, owesTest } from "./untested";

const CONFLICTS_BEFORE_GATE = 3;

export function* startLanding(state: GoalState, card: Card, verdict: Verdict, grade: Grade): Decision {
  const commit = (verdict.files.length > 0 || card.statement.merges ? verdict.candidate : null) ?? state.tip ?? "";
  const id = state.queue.find((change) => change.type === "card" && change.card === card.key)?.id;
  yield {
    type: "landing.started",
    card: card.key,
    data: { id, commit, files: verdict.files, grade: gradeOf(card, grade), rows: [] },
  };
}

/** The grade of work that may land on this verdict, with or without an approval. */
export function gradeOn({ proof: { approval, critique } }: Card, { outcome }: Verdict): Grade {
  if (!approval || (outcome === "passed" && critique?.outcome !== "rejected")) return "proven";
  return approval.grade === "proven" ? "accepted" : approval.grade;
}

export const landsUnasked = (state: GoalState, verdict: Verdict): boolean =>
  verdict.outcome === "passed" && state.goal.review !== "always" && !wantsCritics(state, verdict);

export function* sendBackConflict(state: GoalState, card: Card, files: string[]): Decision {
  yield { type: "card.conflicted", card: card.key, data: { files } };
  if (card.attempts.conflicts < CONFLICTS_BEFORE_GATE) {
    return yield* moveTo(card, "ready", say("landing.conflicts", { files: listed(files) }));
  }
  yield* stuck.ask(state, card, card, "conflicts");
}

/** What follows from a verdict of every row. One on which the card could land has to be of the tip as it is. */
export function* judge(state: GoalState, card: Card, result: VerifyResult, context: Context): Decision {
  if ("conflict" in result) return yield* sendBackConflict(state, card, result.conflict);
  const { verdict } = result;
  if (yield* opensExamination(state, card, verdict, context)) return;
  const { verification, approval } = card.proof;
  const { outcome, summary, rows, candidate } = verdict;
  const nothingNew = isCovered(card, verdict);
  yield { type: "verdict.recorded", card: card.key, data: { verdict } };

  if (outcome !== "failed" && approval?.grade !== "overridden" && verdict.metric?.improved === false) {
    const { base, candidate: measured } = verdict.metric;
    return yield* dropCard(state, card, "no_gain", say("landing.noGain", { measured, base }));
  }
  if (approval && candidate && nothingNew && (outcome !== "failed" || approval.grade === "overridden")) {
    return yield* startLanding(state, card, verdict, gradeOn(card, verdict));
  }
  if (outcome === "inconclusive" && !verification?.retried) {
    return yield* requestVerification(card, { ...verification, retried: true });
  }
  if (lacksHeldPart(card.work, verdict)) {
    yield* acceptance.ask(state, card, card, verdict);
    return;
  }
  if (outcome === "failed" && candidate && approval?.grade === "overridden") {
    yield* furtherFailure.ask(state, card, card, verdict);
    return;
  }
  if (outcome === "failed" && verification?.attempt) {
    return yield* failAttempt(state, card, { summary, rows, commit: candidate, falseGreen: true }, context);
  }
  if (outcome === "failed") {
    const { failure, output } = failureText(summary, rows);
    yield* setBack(card, lines(failure, output.trimEnd()));
    return yield* moveTo(card, "ready", failure);
  }
  if (verification?.attempt && owesTest(card, verdict)) return yield* askForTest(card, verdict);
  if (wantsCritics(state, verdict)) return yield* openCritique(state, card, verdict);
  if (landsUnasked(state, verdict)) return yield* startLanding(state, card, verdict, "proven");
  if (outcome === "inconclusive") yield* inconclusive.ask(state, card, card, verdict);
  else if (verdict.flakyTests.length > 0) yield* quarantine.ask(state, card, verdict.flakyTests);
  else yield* acceptance.ask(state, card, card, verdict);
}

export const inconclusive = question({
  type: "inconclusive",
  word: (card: Card, verdict: Verdict) => ({
    question: say("question.inconclusive", { card: card.key }),
    context: foundBy(verdict, "inconclusive"),
    recommendation: say("question.inconclusive.advice"),
    options: [option("retry", "option.tryAgain", "outcome.checkedAgain"), sendBack, giveUp],
  }),
  *onCard(_, card, { option }) {
    if (option === "retry") yield* requestVerification(card, { rerun: true, attempt: true });
  },
});

/** The checks of overridden work found more than the person had been shown. */
export const furtherFailure = question({
  type: "override",
  word: (card: Card, verdict: Verdict) => ({
    kind: "acceptance",
    question: say("question.override", { card: card.key }),
    context: groundsOf(verdict, "failed", "inconclusive", "needs_person"),
    options: [sendBack, option("override", "option.overrideToo", "outcome.landsOverridden")],
  }),
  *onCard(_, card, { option }) {
    if (option === "override") yield* approve(card, "overridden");
  },
});

export const quarantine = question({
  type: "quarantine",
  about: z.object({ tests: strings }),
  isShared: () => true,
  word: (tests: string[]) => ({
    about: { tests },
    question: say("question.quarantine", { tests: listed(tests), count: tests.length }),
    options: [option("quarantine", "option.quarantine", "outcome.quarantined"), sendBack],
  }),
  *onCard(state, card, { option }, { tests }) {
    if (option !== "quarantine") return;
    if (!tests.every((test) => state.quarantined.includes(test))) yield { type: "tests.quarantined", data: { tests } };
    yield* requestVerification(card, { attempt: true });
  },
});
