import { z } from "zod";
import { hasEnded, isQueue } from "@/lib/core/columns";
import { clipStart } from "@/lib/core/text";
import { reopenCard } from "@/lib/decisions/cards/close";
import { deliveryApproval, isTakingInCommits } from "@/lib/decisions/delivery/ask";
import { setBack } from "@/lib/decisions/flow/move";
import { option, question } from "@/lib/decisions/flow/question";
import { lostBranch } from "@/lib/decisions/landing/history";
import type { Decision } from "@/lib/events/log";
import { type Phrase, paragraphs, say } from "@/lib/messages/message";
import { type Card, isClosed } from "@/lib/model/card";
import {
  openPulls,
  type PullRequest,
  pullAt,
  type Remark,
  remarkSchema,
  type Standing,
  standingSchema,
} from "@/lib/model/forge";
import { findCard, type GoalState } from "@/lib/model/state";

/** Anyone may comment on a public pull request, so the inbox takes only so many of one's at a time. */
const MOST_ASKED = 20;
const CLOSED_WATCHED = 10;
const NOTED_LOG_CHARS = 800;

/** The open ones, and the latest closed ones that no other has replaced, since those may be reopened. */
export function watchedPulls({ goal, forge }: GoalState): PullRequest[] {
  if (goal.archived) return [];
  const lastOfEachBranch = new Map(forge.pulls.map((pull) => [pull.branch, pull]));
  const closed = forge.pulls.filter((pull) => pull.state === "closed" && lastOfEachBranch.get(pull.branch) === pull);
  return [...openPulls(forge), ...(hasEnded(goal) ? [] : closed.slice(-CLOSED_WATCHED))];
}

/** The pull request as it is now, unless it has been pushed to since `read` was, which outdates what the forge said. */
function stillAt({ forge }: GoalState, read: PullRequest): PullRequest | undefined {
  const pull = pullAt(forge, read.url);
  return pull?.commit === read.commit ? pull : undefined;
}

export function* seePull(state: GoalState, read: PullRequest, news: Partial<Standing>): Decision {
  const pull = stillAt(state, read);
  if (!pull) return;
  const [before, seen] = [standingSchema.parse(pull), standingSchema.parse({ ...pull, ...news })];
  if (JSON.stringify(seen) !== JSON.stringify(before))
    yield { type: "pull.seen", card: pull.card ?? undefined, data: { url: pull.url, ...seen } };
}

/** Whether it is still to be taken in. A check counts only on Loopboard's own commit, and not while one is being mended. */
export function isNews({ goal, forge }: GoalState, url: string, { id, kind }: Pick<Remark, "id" | "kind">): boolean {
  const pull = pullAt(forge, url);
  if (pull?.state !== "open" || goal.forge?.mend === false || pull.heard.includes(id)) return false;
  return kind !== "check" || (pull.head === pull.commit && !pull.mending.some((mend) => mend.kind === "check"));
}

function placeOf({ path, line }: Remark): string {
  return path && line ? `${path}:${line}` : (path ?? "");
}

/** Until it is answered, the comment is in this question alone, where no agent can read it. */
export const outsideRemark = question({
  type: "outside_remark",
  about: z.object({ url: z.string(), remark: remarkSchema }),
  needsOption: true,
  word: ({ url, number }: PullRequest, remark: Remark) => ({
    about: { url, remark },
    kind: "permission",
    blocksNothing: true,
    question: say("question.outsideRemark", { author: remark.by, number: `${number}` }),
    context: paragraphs(placeOf(remark), remark.text, remark.url),
    options: [
      option("approve", "option.approve", "outcome.remarkTaken"),
      option("deny", "option.ignore", "outcome.nothingChanges"),
    ],
  }),
  moot: ({ forge }, { url }) => (pullAt(forge, url)?.state === "open" ? null : say("forge.pullClosed")),
  *onGoal(_, { option }, { url, remark }) {
    if (option === "approve") yield { type: "pull.heard", data: { url, ids: [remark.id], remarks: [remark] } };
  },
});

export interface Said extends Remark {
  /** It is a check's, or its author may write to the repository. */
  isTrusted: boolean;
}

export function* hearRemarks(state: GoalState, read: PullRequest, said: Said[]): Decision {
  const [{ url }, pull] = [read, stillAt(state, read)];
  const fresh = said.filter((remark) => isNews(state, url, remark));
  const room = MOST_ASKED - outsideRemark.open(state).filter(({ purpose }) => purpose.url === url).length;
  const plain = ({ isTrusted: _, ...remark }: Said): Remark => remark;
  const remarks = fresh.filter(({ isTrusted }) => isTrusted).map(plain);
  const others = fresh
    .filter(({ isTrusted }) => !isTrusted)
    .slice(0, Math.max(0, room))
    .map(plain);
  const ids = [...remarks, ...others].map(({ id }) => id);
  if (!pull || ids.length === 0) return;
  yield { type: "pull.heard", card: pull.card ?? undefined, data: { url, ids, remarks } };
  for (const remark of others) yield* outsideRemark.ask(state, null, pull, remark);
}

/** The last card that changed the file which it is about or names, or else the last card. */
function cardFor(state: GoalState, pull: PullRequest, { path, text }: Remark): Card | undefined {
  const cards = pull.cards.map((key) => findCard(state, key)).filter(({ place }) => place.column !== "dropped");
  const changed = (fits: (file: string) => boolean): Card | undefined =>
    cards.findLast(({ proof }) => proof.landedFiles.some(fits));
  return (
    changed((file) => file === path) ??
    changed((file) => text.includes(file)) ??
    cards.findLast(({ proof }) => proof.landings.length > 0) ??
    cards.at(-1)
  );
}

function worded(remark: Remark, logChars = Number.POSITIVE_INFINITY): Phrase {
  const { kind, by, text, url } = remark;
  if (kind === "check") return say("forge.checkFailed", { name: by, url, log: clipStart(text, logChars) });
  return say("forge.reviewerSaid", { by, place: placeOf(remark) || url, text });
}

function* sendBack(state: GoalState, { url, number, commit }: PullRequest, card: Card, remarks: Remark[]): Decision {
  const mends = remarks.map(({ id, kind, url, thread }) => ({ id, kind, url, thread, commit, card: card.key }));
  const checks = remarks.filter(({ kind }) => kind === "check");
  const earlier = card.place.column === "done" ? say("forge.howToMend") : card.attempts.setback;
  yield { type: "pull.sent_back", card: card.key, data: { url, mends } };
  // Notes outlast a failed attempt, which replaces the setback.
  for (const remark of remarks)
    yield { type: "card.commented", card: card.key, data: { text: worded(remark, NOTED_LOG_CHARS) } };
  const why = say(checks.length > 0 ? "forge.reopenedByCheck" : "forge.reopenedByReview", { number: `${number}` });
  if (card.place.column === "done") yield* reopenCard(state, card, why);
  yield* setBack(card, paragraphs(why, earlier, ...checks.map((check) => worded(check))));
}

/** Gives each waiting remark to its card, once no turn could miss it. */
export function* passOnRemarks(state: GoalState): Decision {
  if (hasEnded(state.goal) || state.held) return;
  for (const pull of state.forge.pulls) {
    if (pull.waiting.length === 0) continue;
    const cards = pull.waiting.map((remark) => cardFor(state, pull, remark));
    for (const card of new Set(cards)) {
      if (!card || !(card.place.column === "done" || isQueue(card.place.column))) continue;
      yield* sendBack(
        state,
        pull,
        card,
        pull.waiting.filter((_, at) => cards[at] === card),
      );
    }
  }
}

export const pushQuestion = (state: GoalState, url: string): string | undefined =>
  deliveryApproval.open(state).find(({ purpose }) => purpose.kind === "pull_request" && purpose.updates === url)?.key;

/** The first pull request whose remarks have all been answered on the board, and whose push nobody has been asked about. */
export function mendedPull(state: GoalState): PullRequest | undefined {
  const isMended = ({ mending, waiting, held, url }: PullRequest): boolean =>
    mending.length > 0 &&
    waiting.length === 0 &&
    !held &&
    mending.every(({ card }) => isClosed(findCard(state, card))) &&
    !pushQuestion(state, url);
  const mended = openPulls(state.forge).find(isMended);
  if (!mended || hasEnded(state.goal) || state.delivery?.status === "running") return undefined;
  return isTakingInCommits(state) || lostBranch.open(state).length > 0 ? undefined : mended;
}

export function* noteTrouble({ forge }: GoalState, why: Phrase | null): Decision {
  if (JSON.stringify(why) !== JSON.stringify(forge.trouble)) yield { type: "forge.troubled", data: { why } };
}
