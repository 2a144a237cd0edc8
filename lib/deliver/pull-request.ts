import { refuse, refuseField } from "@/lib/core/refusal";
import { clip, listed, plural, shortCommit } from "@/lib/core/text";
import type { Gate } from "@/lib/gate/gate";
import { findCard, type GoalState } from "@/lib/goal/state";
import type { Decision } from "@/lib/log/events";
import { askToDeliver, deliverable } from "./delivery";
import { describeCards, sharerOf } from "./description";
import { commandLine } from "./plan";

export function pullRequestCommit(state: GoalState, key: string | undefined): string {
  const { workspace, tip } = deliverable(state);
  if (!workspace.baseBranch) refuse("illegal_move", "A plain folder has no remote. Apply the work to it instead.");
  if (!key) return tip;
  const card = findCard(state, key);
  return (
    (card.column === "done" && card.landedCommit) ||
    refuseField("card", `${key} has landed no work. Choose a done card that changed files.`)
  );
}

/** What git says of a commit and the remote. */
export interface Outgoing {
  commit: string;
  origin: string;
  /** The commits that the remote's base branch lacks, oldest first. */
  commits: string[];
}

export function* askForPullRequest(state: GoalState, key: string | undefined, outgoing: Outgoing): Decision<Gate> {
  const [whichBranch] = state.openGates.about("branch");
  if (whichBranch) return whichBranch;
  const commit = pullRequestCommit(state, key);
  const { branch, baseBranch } = deliverable(state).workspace;
  if (commit !== outgoing.commit) refuse("illegal_move", "More work has just landed. Ask again.");
  const landed = new Map(state.cards.all.map((card) => [card.landedCommit, card]));
  const cards = outgoing.commits.flatMap((id) => landed.get(id) ?? []);
  if (cards.length === 0) refuse("illegal_move", `Nothing has landed that origin's ${baseBranch} does not have.`);

  const card = key ? findCard(state, key) : null;
  const head = card ? `${branch}-${card.number}` : branch;
  const title = clip(sharerOf(state)(card?.title ?? state.goal.objective), 200);
  const body = describeCards(state, cards, outgoing.origin);
  // After a rewrite it replaces what it pushed before, and never what anyone else has pushed since.
  const earlier = state.formerTips.length > 0 && state.pushed[head];
  const replacing = earlier ? [`--force-with-lease=${head}:${earlier}`] : [];
  const push = ["push", ...replacing, "origin", `${commit}:refs/heads/${head}`];
  const create = ["pr", "create", `--base=${baseBranch}`, `--head=${head}`, `--title=${title}`, "--body-file=-"];
  const update = ["pr", "edit", head, "--body-file=-"];

  const beneath = card ? cards.filter((other) => other !== card).map((other) => other.key) : [];
  const others = outgoing.commits.length - cards.length;
  const consequence = [
    `It publishes ${plural(outgoing.commits.length, "commit")} on the branch ${head}.`,
    beneath.length > 0 && `That includes ${listed(beneath)}, on top of which ${key} was checked.`,
    others > 0 && `It includes ${plural(others, "commit")} from no card, such as any that you have not pushed.`,
  ];
  const context = [
    `With origin at ${outgoing.origin}:`,
    commandLine("git", push),
    commandLine("gh", create),
    "\nIf that branch has an open pull request already:",
    commandLine("gh", update),
    `\nThe description:\n${body}`,
  ];
  return yield* askToDeliver(
    state,
    { kind: "pull_request", commit, card: key ?? null, head, push, create, update, body },
    {
      question: `Open a pull request into ${baseBranch} for ${key ?? "the goal's work"}, up to commit ${shortCommit(commit)}?`,
      context: context.join("\n"),
      verb: "Open pull request",
      consequence: consequence.filter(Boolean).join(" "),
    },
  );
}
