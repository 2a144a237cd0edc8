import { clip, listed, shortCommit } from "@/lib/core/text";
import { completeCard } from "@/lib/decisions/cards/close";
import { fileCard } from "@/lib/decisions/cards/create";
import { shareable, unpublished } from "@/lib/decisions/cards/sharing";
import { raiseGate } from "@/lib/decisions/flow/gates";
import { option } from "@/lib/decisions/flow/questions";
import type { Decision } from "@/lib/events/log";
import { type Card, termsOf } from "@/lib/model/card";
import type { ChangeJob, ChangeResult, CheckingJob, VerifyJob, Work } from "@/lib/model/checking";
import { sandboxPolicy } from "@/lib/model/sandbox";
import { type Context, findCard, type GoalState, type QueuedChange } from "@/lib/model/state";
import { staleByFiles } from "./freshness";
import { answerForReplay } from "./history";
import { startLanding } from "./judge";

export function checkingJob({ goal, tip, quarantined }: GoalState): CheckingJob | null {
  const { key, workspace, checks, scope } = goal;
  return workspace && tip
    ? { goal: key, workspace, tip, checks, scope, quarantined, policy: sandboxPolicy(goal) }
    : null;
}

/** Its id changes with anything that would change its result, so a result that comes late is ignored. */
export type HeadJob = { id: string } & ({ verify: Omit<VerifyJob, "candidate">; work: Work } | { change: ChangeJob });

export function headJob(state: GoalState): HeadJob | null {
  const [head] = state.queue;
  const job = checkingJob(state);
  if (!head || !job || state.landing) return null;
  const id = `${head.id}/${state.goal.revision}`;
  if (head.type !== "card") return { id, change: { ...job, change: head, unmerged: [...state.unmerged] } };
  const judged = findCard(state, head.card);
  const { key, title, kind, check, writeScope, rootCause, merges, work, since, verification, version } = judged;
  const card = {
    key,
    title,
    kind: kind === "monitor" || kind === "role" ? "task" : kind,
    check,
    writeScope,
    rootCause,
    merges,
  };
  const { heldBack, letThrough } = judged;
  const { formerTips } = state;
  return {
    id: `${id}/${version}/${verification?.retried}`,
    verify: { ...job, card, since, rerun: verification?.rerun ?? false, heldBack },
    work: { commit: work, message: commitMessage(judged, unpublished(state.goal)), letThrough, formerTips },
  };
}

/** Approved work that was checked on this very tip, under these very terms, lands with no second run. */
export function* landApprovedHead(state: GoalState): Decision {
  const [head] = state.queue;
  if (head?.type !== "card" || state.landing) return;
  const card = findCard(state, head.card);
  const { approval, verdict } = card;
  const stands = verdict?.base === state.tip && card.judgedUnder === termsOf(card, state.goal.revision);
  if (approval?.ofLatestVerdict && verdict?.candidate && stands) {
    yield* startLanding(state, card, verdict, approval.grade);
  }
}

type OwnChange = Exclude<QueuedChange, { type: "card" }>;

export function openMergeCard(state: GoalState): Card | undefined {
  return state.cards.all.find((card) => card.merges && card.column !== "done" && card.column !== "dropped");
}

function* handOverConflict(state: GoalState, change: OwnChange, files: string[], context: Context): Decision {
  if (change.type === "revert") {
    const body = `Reverting commit ${change.commit} conflicts with later work in ${listed(files, 20)}. Undo its change, and keep the later work.`;
    yield* fileCard(state, { title: `Revert ${change.card}`, body, priority: 0 }, context);
    return;
  }
  if (change.type === "add") {
    const title = `Add ${change.path}, which ${change.card} held back`;
    yield* fileCard(state, { title, work: change.commit, priority: 0 }, context);
    return;
  }
  const title = `Merge ${state.goal.workspace?.baseBranch} into the goal's branch`;
  // One open card is enough. The commits after it are taken in once it has landed.
  if (openMergeCard(state)) return;
  const body = `Commit ${shortCommit(change.commit)} conflicts with landed work in ${listed(files, 20)}. Resolve the conflict markers, keeping what both sides meant.`;
  yield* fileCard(state, { title, body, priority: 0, merges: change.commit }, context);
}

function* askAboutFailedChange(state: GoalState, { id: _, ...change }: OwnChange, error: string): Decision {
  yield* raiseGate(state, null, {
    purpose: { type: "change", change },
    blocksNothing: true,
    question: `Your change ${shortCommit(change.commit)} could not be put on the goal's branch. Try it again?`,
    context: error,
    options: [option("retry", "Try again", "Put the cause right first.")],
  });
}

/** A person's own commits and reverts land whatever the checks say, since no agent can be sent back to mend them. */
export function* recordChange(
  state: GoalState,
  change: OwnChange,
  result: ChangeResult | { error: string },
  context: Context,
): Decision {
  const card = change.type === "sync" ? undefined : change.card;
  const dequeue = (reason: string) => ({ type: "change.dequeued", card, data: { id: change.id, reason } }) as const;
  if ("merged" in result && result.merged.length > 0)
    yield { type: "commits.merged", data: { commits: result.merged } };
  if ("error" in result) {
    yield dequeue(`Could not land ${shortCommit(change.commit)}: ${result.error}`);
    if (change.type !== "revert") return yield* askAboutFailedChange(state, change, result.error);
    const question = `What ${card} landed could not be reverted, and is still on the goal's branch. Go on with the card?`;
    const options = [{ id: "retry", label: "Go on" }];
    const reopened = findCard(state, change.card);
    if (reopened.column !== "ready") return;
    yield* raiseGate(state, reopened, { purpose: { type: "stuck" }, question, context: result.error, options });
  } else if ("conflict" in result) {
    yield dequeue(`${shortCommit(change.commit)} conflicts with the goal's branch in ${listed(result.conflict)}`);
    yield* handOverConflict(state, change, result.conflict, context);
  } else if (result.candidate === state.tip) {
    yield dequeue(`The goal's branch needs no change for ${shortCommit(change.commit)}`);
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
  yield* answerForReplay(state, landing.replayed ?? [], context);
  yield* staleByFiles(state, landing.files, card);
  if (!card || !landing.grade) return;
  yield* completeCard(state, card, landing.grade);
  if (card.merges && state.userHead && state.userHead !== card.merges) {
    yield { type: "change.queued", data: { type: "sync", commit: state.userHead } };
  }
}

const WIDTH = 72;
const PARAGRAPH_CHARS = 1000;

const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

/** A line that starts with `#` or `---` would be lost when a person rewords the commit, or mails it. */
function wrapped(text: string): string {
  const lines = [""];
  for (const word of text.split(" ")) {
    const line = lines.pop() ?? "";
    if (line && line.length + word.length >= WIDTH) lines.push(line, word);
    else lines.push(line ? `${line} ${word}` : word);
  }
  return lines.map((line) => line.replace(/^(?=#|---)/, " ")).join("\n");
}

/** What was asked, why it was so, and what was done. `withheld` is text that must not be published. */
export function commitMessage(card: Card, withheld: string[]): string {
  const { key, title, body, rootCause, summary, link, workedBy } = card;
  const hidden = [...card.privateTexts, ...withheld].sort((a, b) => b.length - a.length);
  const why = rootCause && `${rootCause.whys.join(" ")} ${rootCause.rule}`;
  const paragraphs = [body, why, summary].flatMap((text) => (text ? oneLine(shareable(text, hidden)) || [] : []));
  const agents = [...new Set(workedBy.map(({ agent }) => agent))];
  const trailers = [link && `Link: ${link}`, `Loopboard-Card: ${key}`, ...agents.map((name) => `Assisted-by: ${name}`)];
  return [
    `${key}: ${oneLine(title)}`,
    ...[...new Set(paragraphs)].map((text) => wrapped(clip(text, PARAGRAPH_CHARS))),
    trailers.flatMap((line) => (line ? oneLine(line) : [])).join("\n"),
  ].join("\n\n");
}
