import { markStale, reopenCard } from "@/lib/decisions/cards/close";
import { failAttempt } from "@/lib/decisions/roles/ladder";
import type { Decision } from "@/lib/events/log";
import { say } from "@/lib/messages/message";
import type { Card } from "@/lib/model/card";
import type { RefreshedProof, RefreshJob } from "@/lib/model/checking";
import type { Context, GoalState } from "@/lib/model/state";
import { checkingJob } from "./queue";

export function* staleByFiles(state: GoalState, files: string[], by: Card | undefined): Decision {
  for (const file of files) {
    for (const card of state.cards.thatLanded(file)) {
      // An experiment that lands has beaten the earlier ones on the same metric, so it builds on their proof.
      if (card.proof.stale !== null || (card.statement.kind === "experiment" && by?.statement.kind === "experiment"))
        continue;
      yield* markStale(state, card, say("proof.fileChanged", { file, by: by?.key ?? say("proof.byYourCommit") }));
    }
  }
}

const pointOf = (state: GoalState): string => `${state.tip}/${state.goal.revision}`;

const needsOf = ({ statement, turns }: Card): string[] => (turns.worker ? statement.needs : []);

/** One batch for each tip, once the queue is empty. Cards that needed a certain kind of worker come after the rest. */
export function refreshJob(state: GoalState): { id: string; refresh: RefreshJob } | null {
  const job = checkingJob(state);
  if (!job || state.queue.length > 0) return null;
  const point = pointOf(state);
  const stale = state.cards
    .group("stale")
    .filter((card) => card.proof.grade === "proven" && card.proof.refreshedAt !== point);
  const [needs] = stale.map(needsOf).sort((a, b) => a.length - b.length);
  if (!needs) return null;
  const due = stale.filter((card) => needsOf(card).join() === needs.join());
  const cards = due.map(({ key, statement, proof }) => ({
    key,
    check: statement.check,
    landedCommit: proof.landedCommit,
    provingTests: proof.verdict?.provingTests ?? [],
  }));
  return {
    id: `${point}/${due.map((card) => `${card.number}.${card.statement.version}`)}`,
    refresh: { ...job, cards, needs },
  };
}

export function* recordRefresh(state: GoalState, proofs: RefreshedProof[], context: Context): Decision {
  const point = pointOf(state);
  for (const { key, status, detail, rows } of proofs) {
    const card = state.cards.get(key);
    if (card?.place.column !== "done") continue;
    yield { type: "proof.checked", card: key, data: { fresh: status === "fresh", detail, rows, point } };
    if (status !== "regressed") continue;
    yield* reopenCard(state, card, say("proof.regression", { detail }));
    yield* failAttempt(state, card, { summary: detail, rows, commit: state.tip, falseGreen: false }, context);
  }
}
