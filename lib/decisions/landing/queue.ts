import { z } from "zod";
import { shortCommit } from "@/lib/core/text";
import { completeCard } from "@/lib/decisions/cards/close";
import { fileCard } from "@/lib/decisions/cards/create";
import { unpublished } from "@/lib/decisions/cards/sharing";
import { option, question } from "@/lib/decisions/flow/question";
import { examinationOf } from "@/lib/decisions/roles/examination";
import type { Decision } from "@/lib/events/log";
import { listed, type Phrase, say } from "@/lib/messages/message";
import { english } from "@/lib/messages/render";
import { type Card, type Grade, isClosed } from "@/lib/model/card";
import type {
  CandidateInput,
  ChangeJob,
  ChangeResult,
  CheckingJob,
  Stackable,
  StackedCard,
  VerifyJob,
} from "@/lib/model/checking";
import { isMending } from "@/lib/model/forge";
import { sandboxPolicy } from "@/lib/model/sandbox";
import { type Context, changeSchema, findCard, type GoalState, partsOf, type QueuedChange } from "@/lib/model/state";
import { isPartial, type Verdict } from "@/lib/model/verdict";
import { isRedOnce } from "@/lib/oracle/shared-rows";
import { commitMessage } from "./commit-message";
import { staleByFiles } from "./freshness";
import { answerForReplay } from "./history";
import { checkedUnder, clearedBy, inOwnRows, isWatched, needsOf, onTip, wayOf } from "./order";
import { askAboutRevert, landedCommits, noteReverted } from "./revert";

/** More than a few agents make between them while one stack is checked. */
const LONG_QUEUE = 5;

export function checkingJob({ goal, tip, quarantined }: GoalState): CheckingJob | null {
  const { key, workspace, checks, scope } = goal;
  return workspace && tip
    ? { goal: key, workspace, tip, checks, scope, quarantined, policy: sandboxPolicy(goal) }
    : null;
}

export interface CardJob {
  verify: Omit<VerifyJob, "candidate">;
  work: CandidateInput;
}

function workOf(state: GoalState, card: Card): CandidateInput {
  return {
    commit: card.work.commit,
    message: commitMessage(card, unpublished(state.goal)),
    letThrough: card.work.letThrough,
    formerTips: state.formerTips,
    landed: landedCommits(state, card),
  };
}

export function cardJob(state: GoalState, job: CheckingJob, judged: Card, willStack: boolean): CardJob {
  const { title, kind, check, writeScope, merges } = judged.statement;
  const { rootCause, heldBack } = judged.work;
  const { since, verification } = judged.proof;
  const judgedAs = kind === "monitor" || kind === "role" ? "task" : kind;
  const card = { key: judged.key, title: english(title), kind: judgedAs, check, writeScope, rootCause, merges };
  const overridden = judged.proof.approval?.grade === "overridden";
  const rerun = verification?.rerun ?? false;
  return {
    verify: {
      ...job,
      card: { ...card, overridden, mending: isMending(state.forge, judged.key) },
      since,
      rerun,
      heldBack,
      examination: examinationOf(state, judged),
      willStack: willStack && !rerun,
      isRushed: state.queue.length > LONG_QUEUE,
      preview: state.goal.preview,
    },
    work: workOf(state, judged),
  };
}

function claimOf({ key, statement: { check } }: Card, verdict: Verdict): StackedCard {
  const { provingTests, files } = verdict;
  const isOwnOnly = isPartial(verdict);
  return {
    key,
    check,
    provingTests,
    files: isOwnOnly ? files : [],
    repeatsRed: isOwnOnly && !check && isRedOnce(verdict),
  };
}

export interface Stacking {
  stack: CheckingJob & { needs: string[] };
  members: Stackable[];
}

/**
 * Its id changes with anything that would change its result, so a result that comes late is ignored. The rest is made
 * only when the job starts, since a queue may be long and is looked at after every command.
 */
export interface QueueJob<Input> {
  id: string;
  input(): Input;
}

/** Each card's own rows. They go on when the tip moves, since a stack checks the card again on the new one. */
export function ownJobs(state: GoalState): (QueueJob<CardJob> & { entry: number })[] {
  const job = checkingJob(state);
  if (!job) return [];
  return inOwnRows(state).map((entry) => {
    const card = findCard(state, entry.card);
    const input = (): CardJob => cardJob(state, job, card, !isWatched(state));
    return { id: `${entry.id}/${checkedUnder(state, card)}`, entry: entry.id, input };
  });
}

export type TipInput = Stacking | CardJob | { entry: OwnChange; change: ChangeJob };

/** The one check that may move the tip: of a stack, of a card alone, or of a person's change. */
export function tipJob(state: GoalState): QueueJob<TipInput> | null {
  const entries = onTip(state);
  const [first] = entries;
  const job = checkingJob(state);
  if (!first || !job) return null;
  if (first.type !== "card") {
    const { id, progress: _, ...own } = first;
    const input = (): TipInput => {
      const change = own.type === "revert" ? { ...own, commits: landedCommits(state, findCard(state, own.card)) } : own;
      return { entry: first, change: { ...job, change, unmerged: [...state.unmerged] } };
    };
    return { id: `${id}/${job.tip}/${state.goal.revision}`, input };
  }
  const lowest = findCard(state, first.card);
  if (wayOf(state, first) === "alone")
    return {
      id: `${first.id}/${job.tip}/${checkedUnder(state, lowest)}`,
      input: () => cardJob(state, job, lowest, false),
    };
  const input = (): Stacking => ({
    stack: { ...job, needs: needsOf(lowest) },
    members: entries.flatMap((entry) => {
      const verdict = clearedBy(state, entry);
      if (entry.type !== "card" || !verdict) return [];
      const card = findCard(state, entry.card);
      return { id: entry.id, claim: claimOf(card, verdict), work: workOf(state, card), verdict };
    }),
  });
  return { id: `stack/${entries.map(({ id }) => id)}/${job.tip}/${state.goal.revision}`, input };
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
  word: ({ id: _, progress: __, ...change }: OwnChange, error: Phrase) => ({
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
    yield { type: "landing.started", card, data: { id: change.id, commit, files, rows, replayed, grade: null } };
  }
}

/** The cards of a stack were all checked on its top, so none of them makes another's proof stale. */
export function* finishLanding(state: GoalState, top: string, context: Context): Decision {
  const { landing } = state;
  if (landing?.commit !== top) return;
  const graded: [Card, Grade][] = [];
  for (const { commit, files, grade } of partsOf(landing)) {
    const [head] = state.queue;
    if (!head) break;
    const { id: _, progress: __, ...change } = head;
    const card = change.type === "sync" ? undefined : findCard(state, change.card);
    yield { type: "change.landed", card: card?.key, data: { change, commit } };
    if (card && change.type === "revert") yield* noteReverted(state, card);
    yield* answerForReplay(state, landing.replayed ?? [], context);
    yield* staleByFiles(state, files, card);
    if (card && grade) graded.push([card, grade]);
  }
  for (const [card, grade] of graded) {
    yield* completeCard(state, card, grade);
    if (card.statement.merges && state.userHead && state.userHead !== card.statement.merges) {
      yield { type: "change.queued", data: { type: "sync", commit: state.userHead } };
    }
  }
}
