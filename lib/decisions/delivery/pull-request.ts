import { clip, plural, shortCommit } from "@/lib/core/text";
import { sharerOf } from "@/lib/decisions/cards/sharing";
import { putToPerson } from "@/lib/decisions/flow/ended";
import { lostBranch } from "@/lib/decisions/landing/history";
import type { Decision } from "@/lib/events/log";
import { lines, listed, type Phrase, say, sentences } from "@/lib/messages/message";
import { refuse, refuseField } from "@/lib/messages/refusal";
import { english } from "@/lib/messages/render";
import type { Card, Grade } from "@/lib/model/card";
import type { Gate } from "@/lib/model/gate";
import { commandLine } from "@/lib/model/goal";
import { findCard, type GoalState } from "@/lib/model/state";
import { askToDeliver, deliverable } from "./ask";
import { cardsLandedIn } from "./range";

export function pullRequestCommit(state: GoalState, key: string | undefined): string {
  const { workspace, tip } = deliverable(state);
  if (!workspace.baseBranch) refuse("illegal_move", say("delivery.noRemote"));
  if (!key) return tip;
  const card = findCard(state, key);
  return (
    (card.place.column === "done" && card.proof.landedCommit) ||
    refuseField("card", say("delivery.cardLandedNothing", { key }))
  );
}

/** What git says of a commit and the remote. */
export interface Outgoing {
  commit: string;
  origin: string;
  /** The commits that the remote's base branch lacks, oldest first. */
  commits: string[];
  /** The commit on which those are built, if any. */
  base: string | null;
}

export function* askForPullRequest(state: GoalState, key: string | undefined, outgoing: Outgoing): Decision<Gate> {
  const [whichBranch] = lostBranch.open(state);
  if (whichBranch) return yield* putToPerson(whichBranch);
  const commit = pullRequestCommit(state, key);
  const { workspace } = deliverable(state);
  const [branch, baseBranch] = [workspace.branch, workspace.baseBranch ?? ""];
  if (commit !== outgoing.commit) refuse("illegal_move", say("delivery.landedMeanwhile"));
  const cards = cardsLandedIn(state, outgoing.commits);
  if (cards.length === 0) refuse("illegal_move", say("delivery.nothingForOrigin", { baseBranch }));

  const card = key ? findCard(state, key) : null;
  const head = card ? `${branch}-${card.number}` : branch;
  const title = clip(sharerOf(state)(card?.statement.title ?? state.goal.objective), 200);
  const body = describeCards(state, cards, outgoing.origin);
  // After a rewrite it replaces what it pushed before, and never what anyone else has pushed since.
  const earlier = state.formerTips.length > 0 && state.pushed[head];
  const replacing = earlier ? [`--force-with-lease=${head}:${earlier}`] : [];
  const push = ["push", ...replacing, "origin", `${commit}:refs/heads/${head}`];
  const create = ["pr", "create", `--base=${baseBranch}`, `--head=${head}`, `--title=${title}`, "--body-file=-"];
  const update = ["pr", "edit", head, "--body-file=-"];

  const beneath = card ? cards.filter((other) => other !== card).map((other) => other.key) : [];
  const ofCards = [...cards.flatMap(({ proof }) => proof.landings), ...state.unmerged.filter((own) => own.card)];
  const known = new Set(ofCards.map((own) => own.commit));
  const own = outgoing.commits.filter((id) => known.has(id));
  const others = outgoing.commits.length - own.length;
  const consequence = [
    say("delivery.publishes", { count: outgoing.commits.length, head }),
    key && beneath.length > 0 && say("delivery.includesCards", { beneath: listed(beneath), key }),
    others > 0 && say("delivery.includesOthers", { count: others }),
  ];
  const context = [
    say("delivery.origin", { origin: outgoing.origin }),
    commandLine("git", push),
    commandLine("gh", create),
    say("delivery.ifOpen"),
    commandLine("gh", update),
    say("delivery.description", { body }),
  ];
  return yield* askToDeliver(
    state,
    {
      kind: "pull_request",
      commit,
      card: key ?? null,
      head,
      push,
      create,
      update,
      body,
      range: { base: outgoing.base, own, others },
    },
    {
      question: say("delivery.askPullRequest", {
        baseBranch,
        key: key ?? say("delivery.wholeGoal"),
        commit: shortCommit(commit),
      }),
      context: lines(...context),
      verb: say("delivery.openPullRequest"),
      consequence: sentences(...consequence),
    },
  );
}

/** GitHub takes 65,536 characters. */
const MOST = 60_000;

const grades: Record<Grade, string> = {
  proven: "Proven by checks that the server ran",
  accepted: "Accepted by a person",
  checked: "A chore whose checks pass",
  reviewed: "Seen only by critics",
  overridden: "Landed by a person, against its verdict",
};

/** In code, GitHub draws no markup, mentions nobody and closes no issue. */
function asCode(text: string): string {
  const fence = "`".repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence} ${text} ${fence}`;
}

function closingLine({ statement, place }: Card, origin: string): string[] {
  const [, repository, number] =
    /^https?:\/\/[^/]+\/([\w.-]+\/[\w.-]+)\/issues\/(\d+)\/?([?#]|$)/.exec(statement.link ?? "") ?? [];
  if (!repository || place.column !== "done") return [];
  const own = /([\w.-]+\/[\w.-]+?)(\.git)?\/?$/.exec(origin)?.[1]?.toLowerCase() === repository.toLowerCase();
  return [`Fixes ${own ? "" : repository}#${number}`];
}

function proofOf(card: Card, share: (text: Phrase) => string): string {
  const { key } = card;
  const { title } = card.statement;
  const { grade, stale, verdict, landedCommit } = card.proof;
  const rows = (verdict?.rows ?? []).filter(({ name, status }) => name !== "hidden" && status !== "skipped");
  const facts = [
    ...rows.map(({ name, status, detail }) => `${name}: ${status.replace("_", " a ")}. ${english(detail)}`),
    ...(verdict?.provingTests.length ? [`From red to green: ${english(listed(verdict.provingTests, 10))}`] : []),
    ...(verdict?.limits ?? [])
      .map(english)
      .filter((limit) => !limit.includes("hidden"))
      .map((limit) => `Not covered: ${limit}`),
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
