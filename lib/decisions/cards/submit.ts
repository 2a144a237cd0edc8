import { raiseGate } from "@/lib/decisions/flow/gates";
import { moveTo } from "@/lib/decisions/flow/move";
import { questions } from "@/lib/decisions/flow/questions";
import type { Decision } from "@/lib/events/log";
import type { Card, Grade, Verification } from "@/lib/model/card";
import type { GoalState } from "@/lib/model/state";
import { rowNames, type Verdict } from "@/lib/model/verdict";
import { completeCard } from "./close";

/** Sends a card on to wherever its state says, once whatever held it has let go. */
export function* proceed(state: GoalState, card: Card, reason: string): Decision {
  if (card.gates.length > 0) return yield* moveTo(card, "gated", reason);
  if (!card.verification) return yield* moveTo(card, card.monitor ? "monitoring" : "ready", reason);
  yield* moveTo(card, "verifying", reason);
  yield* submit(state, card);
}

export function* requestVerification(card: Card, how: Partial<Verification> & { work?: string | null }): Decision {
  const data = { rerun: false, attempt: false, retried: false, ...how };
  yield { type: "verification.requested", card: card.key, data };
}

export function unpassedRows(verdict: Verdict): string[] {
  const unpassed = verdict.rows.filter((row) => row.status !== "passed" && row.status !== "skipped");
  return unpassed.map((row) => `${row.name} ${row.status}`);
}

/** A person lets the judged work land, with the findings that they were shown. */
export function* approve(card: Card, grade: Grade): Decision {
  yield* requestVerification(card, { work: card.judgedWork });
  yield {
    type: "card.approved",
    card: card.key,
    data: { grade, rows: card.verdict ? unpassedRows(card.verdict) : [] },
  };
}

function verdictWithoutWorkspace(): Verdict {
  const summary = "The goal has no workspace, so no check can decide this.";
  const names = rowNames.filter((name) => name !== "metric");
  return {
    outcome: "needs_person",
    summary,
    rows: names.map((name) => ({ name, status: "skipped", detail: "There is no workspace to check.", runs: [] })),
    base: null,
    candidate: null,
    files: [],
    diffArtifact: null,
    provingTests: [],
    flakyTests: [],
    metric: null,
    limits: ["The server ran nothing. All that is known is what the card's holder said."],
  };
}

/** A card in Verifying joins the queue once its turn's work is saved. */
export function* submit(state: GoalState, card: Card): Decision {
  if (card.column !== "verifying" || card.turn || card.critique?.outcome === null) return;
  if (state.goal.workspace) {
    const queued = state.queue.some((change) => change.type === "card" && change.card === card.key);
    if (!queued) yield { type: "change.queued", card: card.key, data: { type: "card", card: card.key } };
    return;
  }
  if (card.approval) return yield* completeCard(state, card, card.approval.grade);
  const verdict = verdictWithoutWorkspace();
  yield { type: "verdict.recorded", card: card.key, data: { verdict } };
  yield* raiseGate(state, card, questions.acceptance(card, verdict));
}
