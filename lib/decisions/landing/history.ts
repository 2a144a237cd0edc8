import { listed } from "@/lib/core/text";
import { dropCard, markStale, reopenCard } from "@/lib/decisions/cards/close";
import { fileCard } from "@/lib/decisions/cards/create";
import { raiseGate } from "@/lib/decisions/flow/gates";
import { option } from "@/lib/decisions/flow/questions";
import type { Decision } from "@/lib/events/log";
import type { Gate } from "@/lib/model/gate";
import { type Context, findCard, type GoalState, type Replayed } from "@/lib/model/state";

const BRANCHES_OFFERED = 8;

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

const isAboutRepository = ({ purpose }: Gate): boolean => purpose.type === "repository";

export const openRepositoryGate = (state: GoalState): Gate | undefined => [...state.openGates].find(isAboutRepository);

/** Where a person last said that the missing folder is now. */
export function placeNamedFor(state: GoalState, missing: string): string | null {
  const last = [...state.gates.values()].findLast(isAboutRepository);
  return last?.purpose.type === "repository" && last.purpose.missing === missing ? (last.answer?.text ?? null) : null;
}

/** `wrong` says why the last answer would not do. The path stays out of the question, which notifications carry. */
export function* askWhereRepositoryIs(state: GoalState, missing: string, wrong: string | null): Decision {
  const consequence = "Your text is the full path of its folder. Work goes on from there.";
  yield* raiseGate(state, null, {
    purpose: { type: "repository", missing },
    question: "The goal's repository is no longer where it was. Where is it now?",
    context: [wrong, `It was at ${missing}.`].filter(Boolean).join("\n\n"),
    recommendation: "Give its new path, or move it back, and this question withdraws itself.",
    options: [{ id: "moved", label: "It has moved", consequence, needsText: true }],
  });
}

export function* noticeRepositoryIsBack(state: GoalState): Decision {
  const open = openRepositoryGate(state);
  if (open) yield { type: "gate.withdrawn", data: { gate: open.key, reason: "The repository is back." } };
}
