import { listed } from "@/lib/core/text";
import { dropCard } from "@/lib/decisions/cards/close";
import { requestVerification, unpassedRows } from "@/lib/decisions/cards/submit";
import { raiseGate } from "@/lib/decisions/flow/gates";
import { moveTo } from "@/lib/decisions/flow/move";
import { questions } from "@/lib/decisions/flow/questions";
import { openCritique, wantsCritics } from "@/lib/decisions/roles/critique";
import { failAttempt, failureText } from "@/lib/decisions/roles/ladder";
import type { Decision } from "@/lib/events/log";
import type { Card, Grade } from "@/lib/model/card";
import type { VerifyResult } from "@/lib/model/checking";
import { lacksHeldPart } from "@/lib/model/held-back";
import type { Context, GoalState } from "@/lib/model/state";
import type { Verdict } from "@/lib/model/verdict";

const CONFLICTS_BEFORE_GATE = 3;

export function* startLanding(state: GoalState, card: Card, verdict: Verdict, grade: Grade): Decision {
  const commit = (verdict.files.length > 0 || card.merges ? verdict.candidate : null) ?? state.tip ?? "";
  yield { type: "landing.started", card: card.key, data: { commit, files: verdict.files, grade, rows: [] } };
}

function* sendBackConflict(state: GoalState, card: Card, files: string[]): Decision {
  yield { type: "card.conflicted", card: card.key, data: { files } };
  if (card.conflicts < CONFLICTS_BEFORE_GATE) {
    return yield* moveTo(card, "ready", `It conflicts with newer work in ${listed(files)}. That is no failure.`);
  }
  yield* raiseGate(state, card, questions.stuck(card, "has conflicted with newer work three times"));
}

/** What follows from the oracle's result for the card at the head of the queue. */
export function* judge(state: GoalState, card: Card, result: VerifyResult, context: Context): Decision {
  if ("conflict" in result) return yield* sendBackConflict(state, card, result.conflict);
  const { verdict } = result;
  const { verification, approval } = card;
  const { outcome, summary, rows, candidate } = verdict;
  yield { type: "verdict.recorded", card: card.key, data: { verdict } };

  if (outcome !== "failed" && approval?.grade !== "overridden" && verdict.metric?.improved === false) {
    const { base, candidate: measured } = verdict.metric;
    return yield* dropCard(state, card, "no_gain", `It measured ${measured} against ${base}, so it did not land.`);
  }
  const nothingNew = unpassedRows(verdict).every((row) => approval?.rows.includes(row));
  if (approval && candidate && nothingNew && (outcome !== "failed" || approval.grade === "overridden")) {
    const grade =
      outcome === "passed" && card.critique?.outcome !== "rejected"
        ? "proven"
        : approval.grade === "proven"
          ? "accepted"
          : approval.grade;
    return yield* startLanding(state, card, verdict, grade);
  }
  if (outcome === "inconclusive" && !verification?.retried) {
    return yield* requestVerification(card, { ...verification, retried: true });
  }
  if (lacksHeldPart(card, verdict)) {
    yield* raiseGate(state, card, questions.heldPart(card, verdict));
    return;
  }
  if (outcome === "failed" && verification?.attempt) {
    return yield* failAttempt(state, card, { summary, rows, commit: candidate, falseGreen: true }, context);
  }
  if (outcome === "failed") {
    const { failure, output } = failureText(summary, rows);
    yield { type: "card.set_back", card: card.key, data: { detail: `${failure}\n${output}`.trim() } };
    return yield* moveTo(card, "ready", failure);
  }
  if (wantsCritics(state, verdict)) return yield* openCritique(state, card, verdict);
  if (outcome === "passed" && state.goal.review !== "always")
    return yield* startLanding(state, card, verdict, "proven");
  if (outcome === "inconclusive") yield* raiseGate(state, card, questions.inconclusive(card, verdict));
  else if (verdict.flakyTests.length > 0) yield* raiseGate(state, card, questions.quarantine(verdict.flakyTests));
  else yield* raiseGate(state, card, questions.acceptance(card, verdict));
}
