import { clip, listed, plural, shortCommit } from "@/lib/core/text";
import { sharerOf } from "@/lib/decisions/cards/sharing";
import type { Decision } from "@/lib/events/log";
import { refuse, refuseField } from "@/lib/messages/refusal";
import type { Card, Grade } from "@/lib/model/card";
import type { Gate } from "@/lib/model/gate";
import { commandLine } from "@/lib/model/goal";
import { findCard, type GoalState } from "@/lib/model/state";
import { askToDeliver, deliverable } from "./ask";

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

/** GitHub takes 65,536 characters. */
const MOST = 60_000;

const grades: Record<Grade, string> = {
  proven: "Proven by checks that the server ran",
  accepted: "Accepted by a person",
  reviewed: "Seen only by critics",
  overridden: "Landed by a person, against its verdict",
};

/** In code, GitHub draws no markup, mentions nobody and closes no issue. */
function asCode(text: string): string {
  const fence = "`".repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence} ${text} ${fence}`;
}

function closingLine({ link, column }: Card, origin: string): string[] {
  const [, repository, number] =
    /^https?:\/\/[^/]+\/([\w.-]+\/[\w.-]+)\/issues\/(\d+)\/?([?#]|$)/.exec(link ?? "") ?? [];
  if (!repository || column !== "done") return [];
  const own = /([\w.-]+\/[\w.-]+?)(\.git)?\/?$/.exec(origin)?.[1]?.toLowerCase() === repository.toLowerCase();
  return [`Fixes ${own ? "" : repository}#${number}`];
}

function proofOf(card: Card, share: (text: string) => string): string {
  const { key, title, grade, stale, verdict, landedCommit } = card;
  const rows = (verdict?.rows ?? []).filter(({ name, status }) => name !== "hidden" && status !== "skipped");
  const facts = [
    ...rows.map(({ name, status, detail }) => `${name}: ${status.replace("_", " a ")}. ${detail}`),
    ...(verdict?.provingTests.length ? [`From red to green: ${listed(verdict.provingTests, 10)}`] : []),
    ...(verdict?.limits ?? []).filter((limit) => !limit.includes("hidden")).map((limit) => `Not covered: ${limit}`),
  ];
  const heading = `### ${key} ${asCode(share(title))}`;
  // The verdict of a reopened card may be about later work.
  if (!grade) return `${heading}\n\nIt landed as ${landedCommit}, and is no longer done.`;
  const standing = `${grades[grade]}, at ${landedCommit}.${stale ? " That proof is now stale." : ""}`;
  return [heading, standing, facts.map((fact) => `    ${share(fact)}`).join("\n")].join("\n\n").trimEnd();
}

/** A pull request's body. It holds no output, no evidence and nothing of the hidden check. */
export function describeCards(state: GoalState, cards: Card[], origin: string): string {
  const share = sharerOf(state);
  const closing = [...new Set(cards.flatMap((card) => closingLine(card, origin)))].join("\n");
  let body = [`Goal: ${asCode(share(state.goal.objective))}`, closing].filter(Boolean).join("\n\n");
  for (const [index, card] of cards.entries()) {
    const proof = proofOf(card, share);
    if (body.length + proof.length > MOST) return `${body}\n\nAnd ${plural(cards.length - index, "more card")}.`;
    body += `\n\n${proof}`;
  }
  return body;
}
