import { z } from "zod";
import { followedLabel } from "@/lib/decisions/forge/issues";
import { pushQuestion } from "@/lib/decisions/forge/pulls";
import { listed, type Phrase, say } from "@/lib/messages/message";
import { type Card, isClosed } from "@/lib/model/card";
import { maybeString, phrase } from "@/lib/model/fields";
import { checkSchema, contentsSchema, type PullRequest, standingSchema } from "@/lib/model/forge";
import { findCard, type GoalState } from "@/lib/model/state";

export const pullSummarySchema = z.object({
  number: z.number(),
  url: z.string(),
  state: standingSchema.shape.state,
  checks: checkSchema.shape.status.nullable().describe("The worst of them. Null where it has none."),
  review: z.enum(["approved", "changes_requested"]).nullable(),
  isHeld: z.boolean().describe("Mended work waits for a person to ask for its push."),
});
export type PullSummary = z.output<typeof pullSummarySchema>;

function summaryOf({ number, url, state, checks, reviews, held }: PullRequest): PullSummary {
  const review = reviews.find(({ verdict }) => verdict === "changes_requested") ?? reviews[0];
  const worst = checkSchema.shape.status.options.find((status) => checks.some((check) => check.status === status));
  return { number, url, state, checks: worst ?? null, review: review?.verdict ?? null, isHeld: held !== null };
}

/** The latest that holds it, and an open one before any other. */
export function pullOfCard({ forge }: GoalState, { key }: Card): PullSummary | null {
  const own = forge.pulls.filter(({ cards }) => cards.includes(key));
  const pull = own.findLast(({ state }) => state === "open") ?? own.at(-1);
  return pull ? summaryOf(pull) : null;
}

export const pullSchema = z.object({
  ...pullSummarySchema.pick({ number: true, url: true }).shape,
  repo: z.string(),
  ...contentsSchema.pick({ branch: true, card: true, cards: true, commit: true }).shape,
  ...standingSchema.shape,
  next: phrase.nullable().describe("What Loopboard is doing about its checks and comments."),
  held: phrase.nullable().describe("Why mended work has not been pushed."),
  gate: maybeString.describe("The open question about a push to it."),
});
export type PullView = z.output<typeof pullSchema>;

function nextFor(state: GoalState, { state: status, waiting, mending, held }: PullRequest): Phrase | null {
  if (status !== "open" || held) return null;
  const busy = [...new Set(mending.map(({ card }) => card))].filter((key) => !isClosed(findCard(state, key)));
  if (busy.length > 0) return say("forge.beingMended", { cards: listed(busy) });
  if (waiting.length > 0) return say("forge.remarksWait", { count: waiting.length });
  return mending.length > 0 ? say("forge.pushWaits") : null;
}

export function pullView(state: GoalState, pull: PullRequest): PullView {
  const { number, url, repo, branch, card, cards, commit, head, conflicts, checks, reviews, held } = pull;
  const standing = { state: pull.state, head, conflicts, checks, reviews };
  return {
    number,
    url,
    repo: repo.name,
    branch,
    card,
    cards,
    commit,
    ...standing,
    next: nextFor(state, pull),
    held,
    gate: pushQuestion(state, url) ?? null,
  };
}

export const forgeSchema = z.object({
  label: maybeString.describe("The label that it is following now."),
  issues: z.number().describe("The open issues that it follows."),
  openPullRequests: z.number(),
  trouble: phrase.nullable().describe("Why the last look failed."),
});

export function forgeView(state: GoalState): z.output<typeof forgeSchema> {
  const { issues, pulls, trouble } = state.forge;
  const label = followedLabel(state) ?? null;
  const openPullRequests = pulls.filter((pull) => pull.state === "open").length;
  const followed = Object.values(issues).filter(({ list }) => label && list?.endsWith(` ${label.toLowerCase()}`));
  return { label, issues: followed.length, openPullRequests, trouble: label || openPullRequests > 0 ? trouble : null };
}
