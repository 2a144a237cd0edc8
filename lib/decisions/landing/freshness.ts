import { markStale, reopenCard } from "@/lib/decisions/cards/close";
import { failAttempt } from "@/lib/decisions/roles/ladder";
import type { Decision } from "@/lib/events/log";
import { isSaying, say } from "@/lib/messages/message";
import type { Card } from "@/lib/model/card";
import type { RefreshedProof, RefreshJob } from "@/lib/model/checking";
import type { Context, GoalState } from "@/lib/model/state";
import { needsOf } from "./order";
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

/** So few checks of their own are not worth putting off. */
const FEW_CHECKS = 1;

const pointOf = (state: GoalState): string => `${state.tip}/${state.goal.revision}`;

/** The tests that proved it stand for its check only while it is the same card, and nothing but other work has changed. */
function needsItsCheck({ proof, statement }: Card): boolean {
  const byOtherWork = (["proof.fileChanged", "proof.historyRewritten"] as const).some((id) =>
    isSaying(proof.stale, id),
  );
  return !byOtherWork || !proof.judgedUnder?.endsWith(`/${statement.version}`);
}

const landedAt = ({ proof }: Card): number => proof.landings.at(-1)?.seq ?? 0;

/** One batch for each tip, once the queue is empty. Cards that needed a certain kind of worker come after the rest. */
export function refreshJob(state: GoalState): { id: string; refresh: RefreshJob; canWait: boolean } | null {
  const job = checkingJob(state);
  if (!job || state.queue.length > 0) return null;
  const point = pointOf(state);
  const stale = state.cards
    .group("stale")
    .filter((card) => card.proof.grade === "proven" && card.proof.refreshedAt !== point);
  const [needs] = stale.map(needsOf).sort((a, b) => a.length - b.length);
  if (!needs) return null;
  const due = stale.filter((card) => needsOf(card).join() === needs.join());
  const cards = due
    .toSorted((a, b) => landedAt(a) - landedAt(b))
    .map((card) => ({
      key: card.key,
      check: card.statement.check,
      landedCommit: card.proof.landedCommit,
      provingTests: card.proof.verdict?.provingTests ?? [],
      runsCheck: needsItsCheck(card),
    }));
  return {
    id: `${point}/${due.map((card) => `${card.number}.${card.statement.version}`)}`,
    refresh: { ...job, cards, needs },
    canWait:
      cards.every(({ runsCheck }) => !runsCheck) &&
      cards.filter(({ check, provingTests }) => check && provingTests.length === 0).length > FEW_CHECKS,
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
