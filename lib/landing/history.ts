import { z } from "zod";
import { dropCard, reopenCard } from "@/lib/card/close";
import { fileCard } from "@/lib/card/create";
import { listed } from "@/lib/core/text";
import type { Gate } from "@/lib/gate/gate";
import { option } from "@/lib/gate/questions";
import { raiseGate } from "@/lib/gate/raise";
import { findCard, type GoalState } from "@/lib/goal/state";
import type { Context, Decision } from "@/lib/log/events";
import { markStale } from "./staleness";

const BRANCHES_OFFERED = 8;

/** A commit that Loopboard put on the goal's branch. Any other there is the user's, and theirs to take away. */
export const ownCommitSchema = z.object({
  commit: z.string(),
  type: z.enum(["card", "revert", "add", "sync"]),
  card: z.string().nullable(),
});
export type OwnCommit = z.output<typeof ownCommitSchema>;

/** What became of one of those when the user had rewritten their history. */
export interface Replayed extends OwnCommit {
  /** Null where the new history has its change already, or conflicts with it. */
  to: string | null;
  /** `work` is its change, for an agent to carry over. */
  conflict?: { files: string[]; work: string };
}

/** Points all that named a commit of the old history at its place in the new one, which starts from `head`. */
export function followReplay(state: GoalState, replayed: Replayed[], head: string): void {
  const moved = new Map(replayed.flatMap(({ commit, to }) => (to ? [[commit, to]] : [])));
  if (state.tip) state.formerTips = [...state.formerTips, state.tip];
  state.unmerged = replayed.flatMap(({ type, card, to }) => (to ? [{ type, card, commit: to }] : []));
  state.queue = state.queue.map((change) =>
    change.type === "revert" ? { ...change, commit: moved.get(change.commit) ?? change.commit } : change,
  );
  for (const card of state.cards.all) {
    const landedCommit = moved.get(card.landedCommit ?? "") ?? card.landedCommit;
    const since = card.since && (moved.get(card.since) ?? head);
    if (landedCommit !== card.landedCommit || since !== card.since) state.cards.update(card, { landedCommit, since });
  }
}

/** Replayed proof is run again, and what would not replay goes back to an agent. */
export function* answerForReplay(state: GoalState, replayed: Replayed[], context: Context): Decision {
  const leftOut = new Set<string>();
  for (const { type, card: key, commit, conflict } of replayed) {
    if (!key || leftOut.has(key)) continue;
    const card = findCard(state, key);
    if (!conflict) {
      if (card.grade === "proven" && !card.stale) yield* markStale(state, card, "You rewrote the history below it.");
      continue;
    }
    leftOut.add(key);
    const reason = `You rewrote your history, and what ${key} landed conflicts with it in ${listed(conflict.files)}.`;
    if (type === "card" && card.column === "done") {
      yield* reopenCard(state, card, reason);
      yield { type: "card.unlanded", card: key, data: { work: conflict.work } };
    } else {
      const body = `${reason} Make the change of commit ${commit} again.`;
      yield* fileCard(state, { title: `Carry over a change of ${key}`, body, priority: 0 }, context);
    }
  }
}

/** `branches` are those that the repository has, the most recently used first. */
export function askWhichBranch(state: GoalState, missing: string, branches: string[]): Decision<Gate> {
  const [open] = state.openGates.about("branch");
  const consequence = "The goal takes in its commits, and is merged into it.";
  return raiseGate(state, null, {
    purpose: { type: "branch" },
    blocksNothing: true,
    question: `Your branch ${missing} is gone. Which branch should the goal follow?`,
    recommendation: "Choose one, or write another's name. If you bring it back, this question withdraws itself.",
    options: open?.options ?? branches.slice(0, BRANCHES_OFFERED).map((name) => option(name, name, consequence)),
  });
}

/** The user has taken away the commit that this card was to merge. */
export function* dropMootMerge(state: GoalState, key: string): Decision {
  const card = findCard(state, key);
  const [head] = state.queue;
  const isLanding = state.landing && head?.type === "card" && head.card === key;
  if (card.column === "done" || card.column === "dropped" || isLanding) return;
  yield* dropCard(state, card, "obsolete", "The commit that it was to merge is no longer on your branch.");
}

export function* noticeUserCommit(state: GoalState, commit: string): Decision {
  for (const { key } of state.openGates.about("branch")) {
    yield { type: "gate.withdrawn", data: { gate: key, reason: "The branch is back." } };
  }
  if (commit !== state.userHead) yield { type: "change.queued", data: { type: "sync", commit } };
}
