import { z } from "zod";
import { shortCommit } from "@/lib/core/text";
import { completeCard } from "@/lib/decisions/cards/close";
import { fileCard } from "@/lib/decisions/cards/create";
import { unpublished } from "@/lib/decisions/cards/sharing";
import { hasStoppedRows } from "@/lib/decisions/cards/submit";
import { option, question } from "@/lib/decisions/flow/question";
import { examinationOf } from "@/lib/decisions/roles/examination";
import type { Decision } from "@/lib/events/log";
import { listed, type Phrase, say } from "@/lib/messages/message";
import { english } from "@/lib/messages/render";
import { type Card, isClosed, termsOf } from "@/lib/model/card";
import type { CandidateInput, ChangeJob, ChangeResult, CheckingJob, VerifyJob } from "@/lib/model/checking";
import { sandboxPolicy } from "@/lib/model/sandbox";
import { type Context, changeSchema, findCard, type GoalState, type QueuedChange } from "@/lib/model/state";
import { commitMessage } from "./commit-message";
import { staleByFiles } from "./freshness";
import { answerForReplay } from "./history";
import { startLanding } from "./judge";
import { askAboutRevert, landedCommits, noteReverted } from "./revert";

export function checkingJob({ goal, tip, quarantined }: GoalState): CheckingJob | null {
  const { key, workspace, checks, scope } = goal;
  return workspace && tip
    ? { goal: key, workspace, tip, checks, scope, quarantined, policy: sandboxPolicy(goal) }
    : null;
}

/** Its id changes with anything that would change its result, so a result that comes late is ignored. */
export type HeadJob = { id: string } & (
  | { verify: Omit<VerifyJob, "candidate">; work: CandidateInput }
  | { change: ChangeJob }
);

export function headJob(state: GoalState): HeadJob | null {
  const [head] = state.queue;
  const job = checkingJob(state);
  if (!head || !job || state.landing) return null;
  const id = `${head.id}/${state.goal.revision}`;
  if (head.type !== "card") {
    const change =
      head.type === "revert" ? { ...head, commits: landedCommits(state, findCard(state, head.card)) } : head;
    return { id, change: { ...job, change, unmerged: [...state.unmerged] } };
  }
  const judged = findCard(state, head.card);
  const { title, kind, check, writeScope, merges, version } = judged.statement;
  const { commit, rootCause, heldBack, letThrough } = judged.work;
  const { since, verification } = judged.proof;
  const judgedAs = kind === "monitor" || kind === "role" ? "task" : kind;
  const card = { key: judged.key, title: english(title), kind: judgedAs, check, writeScope, rootCause, merges };
  const overridden = judged.proof.approval?.grade === "overridden";
  return {
    id: `${id}/${version}/${verification?.retried}`,
    verify: {
      ...job,
      card: { ...card, overridden },
      since,
      rerun: verification?.rerun ?? false,
      heldBack,
      examination: examinationOf(state, judged),
    },
    work: {
      commit,
      message: commitMessage(judged, unpublished(state.goal)),
      letThrough,
      formerTips: state.formerTips,
      landed: landedCommits(state, judged),
    },
  };
}

/** Approved work that was checked on this very tip, under these very terms, lands with no second run. */
export function* landApprovedHead(state: GoalState): Decision {
  const [head] = state.queue;
  if (head?.type !== "card" || state.landing) return;
  const card = findCard(state, head.card);
  const { approval, verdict } = card.proof;
  const stands = verdict?.base === state.tip && card.proof.judgedUnder === termsOf(card, state.goal.revision);
  if (approval?.ofLatestVerdict && verdict?.candidate && stands && !hasStoppedRows(verdict)) {
    yield* startLanding(state, card, verdict, approval.grade);
  }
}

type OwnChange = Exclude<QueuedChange, { type: "card" }>;

export function openMergeCard(state: GoalState): Card | undefined {
  return state.cards.all.find((card) => card.statement.merges && !isClosed(card));
}

function* handOverConflict(state: GoalState, change: OwnChange, files: string[], context: Context): Decision {
  if (change.type === "revert") return yield* askAboutRevert(state, findCard(state, change.card), { conflict: files });
  if (change.type === "add") {
    const title = `Add ${change.path}, which ${change.card} held back`;
    yield* fileCard(state, { title, work: change.commit, priority: 0 }, context);
    return;
  }
  const title = `Merge ${state.goal.workspace?.baseBranch} into the goal's branch`;
  // One open card is enough. The commits after it are taken in once it has landed.
  if (openMergeCard(state)) return;
  const body = `Commit ${shortCommit(change.commit)} conflicts with landed work in ${english(listed(files, 20))}. Resolve the conflict markers, keeping what both sides meant.`;
  yield* fileCard(state, { title, body, priority: 0, merges: change.commit }, context);
}

export const failedChange = question({
  type: "change",
  about: z.object({ change: changeSchema }),
  word: ({ id: _, ...change }: OwnChange, error: Phrase) => ({
    about: { change },
    blocksNothing: true,
    question: say("question.change", { commit: shortCommit(change.commit) }),
    context: error,
    options: [option("retry", "option.tryAgain", "outcome.mendFirst")],
  }),
  *onGoal({ userHead }, _, { change }) {
    // The user's branch may have moved on since.
    const data = change.type === "sync" && userHead ? { ...change, commit: userHead } : change;
    yield { type: "change.queued", data };
  },
});

/** A person's own commits and reverts land whatever the checks say, since no agent can be sent back to mend them. */
export function* recordChange(
  state: GoalState,
  change: OwnChange,
  result: ChangeResult | { error: Phrase },
  context: Context,
): Decision {
  const card = change.type === "sync" ? undefined : change.card;
  const about = { commit: shortCommit(change.commit) };
  const dequeue = (reason: Phrase) => ({ type: "change.dequeued", card, data: { id: change.id, reason } }) as const;
  if ("merged" in result && result.merged.length > 0)
    yield { type: "commits.merged", data: { commits: result.merged } };
  if ("error" in result) {
    yield dequeue(say("landing.changeFailed", { ...about, error: result.error }));
    if (change.type === "revert") yield* askAboutRevert(state, findCard(state, change.card), result);
    else yield* failedChange.ask(state, null, change, result.error);
  } else if ("conflict" in result) {
    yield dequeue(say("landing.changeConflicts", { ...about, conflict: listed(result.conflict) }));
    yield* handOverConflict(state, change, result.conflict, context);
  } else if (result.candidate === state.tip) {
    yield dequeue(say("landing.changeNotNeeded", about));
    if (change.type === "revert") yield* noteReverted(state, findCard(state, change.card));
  } else {
    const { candidate: commit, files, rows, replayed } = result;
    yield { type: "landing.started", card, data: { commit, files, rows, replayed, grade: null } };
  }
}

export function* finishLanding(state: GoalState, commit: string, context: Context): Decision {
  const { landing } = state;
  const [head] = state.queue;
  if (!head || landing?.commit !== commit) return;
  const { id: _, ...change } = head;
  const card = change.type === "sync" ? undefined : findCard(state, change.card);
  yield { type: "change.landed", card: card?.key, data: { change, commit } };
  if (card && change.type === "revert") yield* noteReverted(state, card);
  yield* answerForReplay(state, landing.replayed ?? [], context);
  yield* staleByFiles(state, landing.files, card);
  if (!card || !landing.grade) return;
  yield* completeCard(state, card, landing.grade);
  if (card.statement.merges && state.userHead && state.userHead !== card.statement.merges) {
    yield { type: "change.queued", data: { type: "sync", commit: state.userHead } };
  }
}
