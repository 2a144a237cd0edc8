import { z } from "zod";
import { dropCard, markStale, reopenCard } from "@/lib/decisions/cards/close";
import { fileCard } from "@/lib/decisions/cards/create";
import { isLanding } from "@/lib/decisions/flow/move";
import { option, question, withdraw } from "@/lib/decisions/flow/question";
import type { Decision } from "@/lib/events/log";
import { listed, type Phrase, paragraphs, say } from "@/lib/messages/message";
import { english } from "@/lib/messages/render";
import { isClosed } from "@/lib/model/card";
import { phrase } from "@/lib/model/fields";
import { type Context, findCard, type GoalState, type Replayed } from "@/lib/model/state";

const BRANCHES_OFFERED = 8;

/** Replayed proof is run again, and what would not replay goes back to an agent. */
export function* answerForReplay(state: GoalState, replayed: Replayed[], context: Context): Decision {
  const leftOut = new Set<string>();
  for (const { type, card: key, commit, conflict } of replayed) {
    if (!key || leftOut.has(key)) continue;
    const card = findCard(state, key);
    if (!conflict) {
      if (card.proof.grade === "proven" && !card.proof.stale)
        yield* markStale(state, card, say("proof.historyRewritten"));
      continue;
    }
    leftOut.add(key);
    const reason = say("landing.rewriteConflicts", { key, files: listed(conflict.files) });
    if (type === "card" && card.place.column === "done") {
      yield* reopenCard(state, card, reason);
      yield { type: "card.unlanded", card: key, data: { work: conflict.work } };
    } else {
      const body = `${english(reason)} Make the change of commit ${commit} again.`;
      yield* fileCard(state, { title: `Carry over a change of ${key}`, body, priority: 0 }, context);
    }
  }
}

export const lostBranch = question({
  type: "branch",
  local: true,
  /** `branches` are those that the repository has, the most recently used first. */
  word: (missing: string, branches: string[]) => ({
    blocksNothing: true,
    question: say("question.branch", { missing }),
    recommendation: say("question.branch.advice"),
    options: branches.slice(0, BRANCHES_OFFERED).map((id) => ({ id, label: id, consequence: say("outcome.followed") })),
  }),
  isSame: ({ purpose }) => purpose.type === "branch",
  *onGoal(_, { option, text = "" }) {
    yield { type: "branch.followed", data: { baseBranch: option ?? text } };
  },
});

/** The user has taken away the commit that this card was to merge. */
export function* dropMootMerge(state: GoalState, key: string): Decision {
  const card = findCard(state, key);
  if (isClosed(card) || isLanding(state, card)) return;
  yield* dropCard(state, card, "obsolete", say("landing.mergeMoot"));
}

export function* noticeUserCommit(state: GoalState, commit: string): Decision {
  yield* withdraw(lostBranch.open(state), say("landing.branchIsBack"));
  if (commit !== state.userHead) yield { type: "change.queued", data: { type: "sync", commit } };
}

/** Where a person last said that the missing folder is now. */
export function placeNamedFor(state: GoalState, missing: string): string | null {
  const last = [...state.gates.values()].findLast(({ purpose }) => purpose.type === lostRepository.type);
  return last?.purpose.missing === missing ? (last.answer?.text ?? null) : null;
}

export const lostRepository = question({
  type: "repository",
  about: z.object({ missing: phrase }),
  local: true,
  /** `wrong` says why the last answer would not do. The path stays out of the question, which notifications carry. */
  word: (missing: string, wrong: Phrase | null) => ({
    about: { missing },
    question: say("question.repository"),
    context: paragraphs(wrong, say("question.repository.was", { missing })),
    recommendation: say("question.repository.advice"),
    options: [{ ...option("moved", "option.moved", "outcome.newPath"), needsText: true }],
  }),
});

export const noticeRepositoryIsBack = (state: GoalState): Decision =>
  withdraw(lostRepository.open(state), say("landing.repositoryIsBack"));
