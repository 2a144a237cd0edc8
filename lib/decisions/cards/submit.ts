import { moveTo } from "@/lib/decisions/flow/move";
import { giveUp, option, question, sendBack, type Wording } from "@/lib/decisions/flow/question";
import type { Decision } from "@/lib/events/log";
import { bulleted, labelled, lines, named, type Phrase, paragraphs, say } from "@/lib/messages/message";
import { english } from "@/lib/messages/render";
import type { Card, Grade, Verification } from "@/lib/model/card";
import { lacksHeldPart } from "@/lib/model/held-back";
import { isEntry } from "@/lib/model/race";
import type { GoalState } from "@/lib/model/state";
import { type Row, type RowStatus, type Verdict, wasStopped } from "@/lib/model/verdict";
import { defaultRowNames } from "@/lib/oracle/rows";
import { compareProblems } from "@/lib/oracle/rows/must-pass";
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

const isUnpassed = ({ status }: Row): boolean => status !== "passed" && status !== "skipped";

/** With what each found, since a row can fail for another reason the next time. */
export function unpassedRows(verdict: Verdict): string[] {
  return verdict.rows.filter(isUnpassed).map((row) => `${row.name} ${row.status} ${english(row.detail)}`);
}

/** All that a person is shown of what is wrong. Where the checks could not run or tell, no row says so. */
function objectionsIn(verdict: Verdict): string[] {
  const rows = unpassedRows(verdict);
  return rows.length > 0 || verdict.outcome === "passed" ? rows : [`${verdict.outcome} ${english(verdict.summary)}`];
}

/** Rows that never ran, because an earlier one had failed. */
export const hasStoppedRows = ({ rows }: Verdict): boolean => rows.some(wasStopped);

const outputOf = (row?: Row): string => row?.runs.find(({ side }) => side === "candidate")?.output ?? "";

/** Whether the card's approval covers all that this new verdict found. */
export function isCovered({ proof }: Card, verdict: Verdict): boolean {
  // With no report, two failures of a command read the same, and only its output tells them apart.
  const printsMore = (row: Row): boolean => {
    const [shown, now] = [outputOf(proof.verdict?.rows.find(({ name }) => name === row.name)), outputOf(row)];
    return compareProblems(shown, now, []).added.length > 0;
  };
  return (
    objectionsIn(verdict).every((row) => proof.approval?.rows.includes(row)) &&
    !verdict.rows.some((row) => row.status === "failed" && printsMore(row))
  );
}

/** A person lets the judged work land, with the findings that they were shown. */
export function* approve(card: Card, grade: Grade): Decision {
  yield* requestVerification(card, { work: card.proof.judgedWork });
  const rows = card.proof.verdict ? objectionsIn(card.proof.verdict) : [];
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
  // An entry is checked outside the queue, since only the card that it races for can land.
  if (card.proof.examining || isEntry(card)) return;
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
export function foundBy({ rows, summary }: Pick<Verdict, "rows" | "summary">, ...statuses: RowStatus[]): Phrase {
  const found = statuses.flatMap((wanted) => rows.filter(({ status }) => status === wanted));
  return lines(...found.map(({ name, detail }) => labelled(named(name), detail))) || summary;
}

/** How to write the missing test is advice for an agent. A person is told only that no check can decide. */
function withoutAdvice(row: Row): Row {
  const why = typeof row.detail === "object" && row.detail.id === "row.red.advised" && row.detail.params?.why;
  return why ? { ...row, detail: say("row.red.undecided", { why }) } : row;
}

/** What a person is asked about, and then what the checks have settled for them. */
export function groundsOf(verdict: Verdict, ...statuses: RowStatus[]): Phrase {
  const passed = verdict.rows.filter(({ status }) => status === "passed");
  const found = passed.map(({ name, detail }) => labelled(named(name), detail));
  const settled =
    passed.length > 0 ? lines(say("question.whatPassed"), bulleted(found)) : say("question.nothingPassed");
  return paragraphs(foundBy({ ...verdict, rows: verdict.rows.map(withoutAdvice) }, ...statuses), settled);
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
      context: groundsOf(verdict, "needs_person"),
      options: [
        option("accept", "option.accept", "outcome.lands"),
        ...(verdict.mayBeChore ? [option("chore", "option.chore", "outcome.chore")] : []),
        ...(verdict.checksChanged ? [option("verify", "option.verifyAgain", "outcome.pinnedAnew")] : []),
        sendBack,
      ],
    };
  },
  *onCard(_, card, { option }) {
    const isProven = card.proof.verdict?.outcome === "passed" && card.statement.kind !== "chore";
    if (option === "accept") yield* approve(card, isProven ? "proven" : "accepted");
    if (option === "chore") {
      yield { type: "card.edited", card: card.key, data: { kind: "chore" } };
      yield* requestVerification(card, { work: card.proof.judgedWork });
    }
    if (option === "verify") yield* requestVerification(card, { rerun: true });
  },
});
