import { moveTo } from "@/lib/decisions/flow/move";
import { giveUp, option, question, sendBack, type Wording } from "@/lib/decisions/flow/question";
import type { Decision } from "@/lib/events/log";
import { labelled, lines, named, type Phrase, say } from "@/lib/messages/message";
import type { Card, Grade, Verification } from "@/lib/model/card";
import { lacksHeldPart } from "@/lib/model/held-back";
import type { GoalState } from "@/lib/model/state";
import type { RowStatus, Verdict } from "@/lib/model/verdict";
import { defaultRowNames } from "@/lib/oracle/rows";
import { completeCard } from "./close";

/** Sends a card on to wherever its state says, once whatever held it has let go. */
export function* proceed(state: GoalState, card: Card, reason: Phrase): Decision {
  if (card.place.gates.length > 0) return yield* moveTo(card, "gated", reason);
  if (!card.proof.verification) return yield* moveTo(card, card.place.monitor ? "monitoring" : "ready", reason);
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
  yield* requestVerification(card, { work: card.proof.judgedWork });
  const rows = card.proof.verdict ? unpassedRows(card.proof.verdict) : [];
  yield { type: "card.approved", card: card.key, data: { grade, rows } };
}

function verdictWithoutWorkspace(): Verdict {
  return {
    outcome: "needs_person",
    summary: say("proof.noWorkspace"),
    rows: defaultRowNames.map((name) => ({ name, status: "skipped", detail: say("proof.nothingToCheck"), runs: [] })),
    base: null,
    candidate: null,
    files: [],
    diffArtifact: null,
    provingTests: [],
    flakyTests: [],
    metric: null,
    limits: [say("proof.ranNothing")],
  };
}

/** A card in Verifying joins the queue once its turn's work is saved. */
export function* submit(state: GoalState, card: Card): Decision {
  if (card.place.column !== "verifying" || card.turns.current || card.proof.critique?.outcome === null) return;
  if (card.proof.examining) return;
  if (state.goal.workspace) {
    const queued = state.queue.some((change) => change.type === "card" && change.card === card.key);
    if (!queued) yield { type: "change.queued", card: card.key, data: { type: "card", card: card.key } };
    return;
  }
  if (card.proof.approval) return yield* completeCard(state, card, card.proof.approval.grade);
  const verdict = verdictWithoutWorkspace();
  yield { type: "verdict.recorded", card: card.key, data: { verdict } };
  yield* acceptance.ask(state, card, card, verdict);
}

/** What the rows with one of these statuses found. */
export function foundBy({ rows, summary }: Verdict, ...statuses: RowStatus[]): Phrase {
  const found = statuses.flatMap((wanted) => rows.filter(({ status }) => status === wanted));
  return lines(...found.map(({ name, detail }) => labelled(named(name), detail))) || summary;
}

export const acceptance = question({
  type: "acceptance",
  word({ key: card, statement: { title }, work }: Card, verdict: Verdict): Wording {
    if (lacksHeldPart(work, verdict)) {
      return {
        kind: "scope",
        question: say("question.heldPart", { card }),
        context: foundBy(verdict, "needs_person", "failed"),
        recommendation: say("question.heldPart.advice"),
        options: [sendBack, giveUp],
      };
    }
    return {
      kind: verdict.rows.some(({ name, status }) => name === "scope" && status === "needs_person")
        ? "scope"
        : "acceptance",
      question: say("question.acceptance", { card, title }),
      context: foundBy(verdict, "needs_person"),
      options: [
        option("accept", "option.accept", "outcome.lands"),
        ...(verdict.checksChanged ? [option("verify", "option.verifyAgain", "outcome.pinnedAnew")] : []),
        sendBack,
      ],
    };
  },
  *onCard(_, card, { option }) {
    if (option === "accept") yield* approve(card, card.proof.verdict?.outcome === "passed" ? "proven" : "accepted");
    if (option === "verify") yield* requestVerification(card, { rerun: true });
  },
});
