import { clip, shortCommit } from "@/lib/core/text";
import { sharerOf } from "@/lib/decisions/cards/sharing";
import { foundBy } from "@/lib/decisions/cards/submit";
import { putToPerson } from "@/lib/decisions/flow/ended";
import { lostBranch } from "@/lib/decisions/landing/history";
import { checkingJob } from "@/lib/decisions/landing/queue";
import { landedCommits } from "@/lib/decisions/landing/revert";
import type { Decision } from "@/lib/events/log";
import { bulleted, lines, type Phrase, paragraphs, say, sentences } from "@/lib/messages/message";
import { refuse, refuseField } from "@/lib/messages/refusal";
import { english } from "@/lib/messages/render";
import type { Card } from "@/lib/model/card";
import type { CheckingJob, VerifyJob } from "@/lib/model/checking";
import {
  isSameRepository,
  type Mend,
  openPulls,
  type PullRequest,
  type Reply,
  type Repository,
} from "@/lib/model/forge";
import type { Gate } from "@/lib/model/gate";
import { commandLine, type Proposal } from "@/lib/model/goal";
import { findCard, type GoalState } from "@/lib/model/state";
import type { Verdict } from "@/lib/model/verdict";
import { askToDeliver, deliverable } from "./ask";
import { asCode, describeCards } from "./description";
import { cardsLandedIn } from "./range";

/** What the log knows of a pull request that is wanted. */
export interface Wanted {
  job: CheckingJob;
  /** The goal's `forge.repo`. */
  repo: string | undefined;
  base: string;
  branch: string;
  /** The commit of the goal's branch that it is to stand for. */
  source: string;
  /** For a card's own: its commits that no merged pull request has, oldest first, and how to judge them. */
  own: { commits: string[]; card: VerifyJob["card"] } | null;
  /** Those that are open from that branch, in whichever repository. */
  open: PullRequest[];
  /** What Loopboard last pushed to that branch. */
  pushed: string | undefined;
}

function ownPart(state: GoalState, card: Card): Wanted["own"] {
  const merged = state.forge.pulls.flatMap((pull) => (pull.state === "merged" ? pull.carried : []));
  const { title, kind, check, writeScope } = card.statement;
  return {
    commits: landedCommits(state, card).filter((commit) => !merged.includes(commit)),
    // Its root cause was judged when it landed, and names lines of that tree.
    card: {
      key: card.key,
      title: english(title),
      kind: kind === "chore" ? kind : "task",
      check,
      writeScope,
      rootCause: null,
      merges: null,
    },
  };
}

export function wantedPullRequest(state: GoalState, key: string | undefined): Wanted {
  const { workspace, tip } = deliverable(state);
  const job = checkingJob(state);
  if (!workspace.baseBranch || !job) refuse("illegal_move", say("delivery.noRemote"));
  const card = key ? findCard(state, key) : null;
  const source = card
    ? (card.place.column === "done" && card.proof.landedCommit) ||
      refuseField("card", say("delivery.cardLandedNothing", { key: card.key }))
    : tip;
  const branch = card ? `${workspace.branch}-${card.number}` : workspace.branch;
  return {
    ...{ job, branch, source, repo: state.goal.forge?.repo, base: workspace.baseBranch },
    own: card && ownPart(state, card),
    open: openPulls(state.forge).filter((pull) => pull.branch === branch),
    pushed: state.pushed[branch],
  };
}

export const openIn = ({ open }: Wanted, repo: Repository): PullRequest | undefined =>
  open.find((pull) => isSameRepository(pull.repo, repo));

/** What git and the checks have made of it. */
export interface Outgoing {
  /** What is to be pushed. It is the source, unless a tree of its own had to be made. */
  commit: string;
  /** What the checks said of such a tree. */
  verdict: Pick<Verdict, "outcome" | "summary" | "rows"> | null;
  repo: Repository;
  from: Repository;
  /** Another remote's repository, which may be the one that origin is a fork of. */
  upstream: Repository | null;
  /** Where origin's branch is now. */
  remote: string | null;
  /** The push takes commits off that branch. They are Loopboard's own last push. */
  replaces: boolean;
  /** The commits that the base branch lacks, oldest first. */
  commits: string[];
  /** The commit on which those are built, if any. */
  base: string | null;
}

/** A tree that the goal's branch never had goes out only if its own checks hold, or a person had overridden them. */
function checkTree(card: Card | null, base: string, { verdict }: Outgoing): void {
  const isBroken = verdict?.outcome === "failed" || verdict?.outcome === "inconclusive";
  if (!verdict || !isBroken || card?.proof.grade === "overridden") return;
  const found = foundBy(verdict, "failed", "inconclusive");
  refuse(
    "illegal_move",
    card ? say("forge.failsAlone", { card: card.key, base, found }) : say("forge.failsWithTheirs", { found }),
  );
}

function answersIn(
  state: GoalState,
  pull: PullRequest | undefined,
  commit: string,
): Pick<Proposal, "answers" | "replies"> {
  const share = sharerOf(state);
  const mends = pull?.mending.filter(({ card }) => findCard(state, card).place.column === "done") ?? [];
  const reply = ({ id, thread, url, card, commit: before }: Mend): Reply => {
    const { summary } = findCard(state, card).work;
    const outcome = commit === before ? `${card} made no change.` : `${card} answers this in ${commit}.`;
    return {
      id,
      thread,
      text: [!thread && `On ${url}`, outcome, summary && asCode(share(summary))].filter(Boolean).join("\n\n"),
    };
  };
  return { answers: mends.map(({ id }) => id), replies: mends.filter(({ kind }) => kind === "review").map(reply) };
}

function describePlan(outgoing: Outgoing, push: string[], proposal: Proposal, body: string): Phrase {
  const { repo, from, upstream, verdict } = outgoing;
  const { base, branch, title, replies } = proposal;
  const places = { repo: `${repo.host}/${repo.name}`, head: `${from.name}:${branch}`, base, title };
  return paragraphs(
    lines(say("delivery.origin", { origin: `${from.host}/${from.name}` }), commandLine("git", push)),
    say("forge.thenOpens", places),
    upstream && isSameRepository(repo, from) && say("forge.upstreamHint", { upstream: upstream.name }),
    verdict &&
      lines(say("forge.checkedAsThatTree"), foundBy(verdict, "failed", "inconclusive", "needs_person", "passed")),
    replies.length > 0 &&
      lines(say("forge.replies"), bulleted(replies.map(({ text }) => text.replaceAll("\n\n", " ")))),
    say("forge.description", { body }),
  );
}

export function* askForPullRequest(state: GoalState, asked: Wanted, outgoing: Outgoing): Decision<Gate> {
  const [whichBranch] = lostBranch.open(state);
  if (whichBranch) return yield* putToPerson(whichBranch);
  const key = asked.own?.card.key;
  const wanted = wantedPullRequest(state, key);
  const { source, branch, base, own: part } = wanted;
  const { commit, repo, from, remote } = outgoing;
  if (source !== asked.source || wanted.pushed !== asked.pushed)
    refuse("illegal_move", say("delivery.landedMeanwhile"));
  const cards = outgoing.commits.length > 0 ? cardsLandedIn(state, part?.commits ?? outgoing.commits) : [];
  if (cards.length === 0) refuse("illegal_move", say("forge.nothingToPropose", { repo: repo.name, base }));
  const card = key ? findCard(state, key) : null;
  checkTree(card, base, outgoing);

  const pull = openIn(wanted, repo);
  const title = clip(sharerOf(state)(card?.statement.title ?? state.goal.objective), 200);
  const body = describeCards(state, cards, repo);
  const replacing = outgoing.replaces ? [`--force-with-lease=${branch}:${remote}`] : [];
  const push = ["push", ...replacing, "origin", `${commit}:refs/heads/${branch}`];
  const contents = { branch, source, cards: cards.map((one) => one.key), carried: part?.commits ?? [] };
  const proposal = { ...contents, repo, from, base, title, ...answersIn(state, pull, commit) };

  const ofCards = [...cards.flatMap(({ proof }) => proof.landings), ...state.unmerged.filter((own) => own.card)];
  const known = new Set(ofCards.map((own) => own.commit));
  const own = part?.commits ?? outgoing.commits.filter((id) => known.has(id));
  const others = Math.max(0, outgoing.commits.length - own.length);
  const about = { key: key ?? say("delivery.wholeGoal"), commit: shortCommit(commit) };
  const range = { base: outgoing.base, own, others };
  return yield* askToDeliver(
    state,
    { kind: "pull_request", commit, card: key ?? null, head: branch, push, body, range, proposal, updates: pull?.url },
    {
      question: pull
        ? say("forge.askUpdate", { ...about, number: `${pull.number}` })
        : say("delivery.askPullRequest", { ...about, baseBranch: base }),
      context: describePlan(outgoing, push, proposal, body),
      verb: say(pull ? "forge.updatePullRequest" : "delivery.openPullRequest"),
      consequence: sentences(
        say("delivery.publishes", { count: outgoing.commits.length, head: branch }),
        others > 0 && say("delivery.includesOthers", { count: others }),
        proposal.replies.length > 0 && say("forge.postsReplies", { count: proposal.replies.length }),
      ),
    },
  );
}

/** Asks about the push of mended work, unless there is nothing to push and nobody to reply to. */
export function* offerMended(state: GoalState, pull: PullRequest, wanted: Wanted, outgoing: Outgoing): Decision {
  if (openIn(wanted, outgoing.repo)?.url !== pull.url) refuse("illegal_move", say("forge.repositoryChanged"));
  const hasNews = outgoing.commit !== outgoing.remote || answersIn(state, pull, outgoing.commit).replies.length > 0;
  if (hasNews) yield* askForPullRequest(state, wanted, outgoing);
  else yield { type: "pull.answered", data: { url: pull.url, ids: pull.mending.map(({ id }) => id) } };
}
