import { z } from "zod";
import { hasEnded } from "@/lib/core/columns";
import { limits } from "@/lib/core/limits";
import { clip } from "@/lib/core/text";
import { dropCard, reopenCard } from "@/lib/decisions/cards/close";
import { checkNewCards, fileCard } from "@/lib/decisions/cards/create";
import { isLanding, refuseWhileLanding } from "@/lib/decisions/flow/move";
import { giveUp, option, question, withdraw } from "@/lib/decisions/flow/question";
import { digestOf } from "@/lib/decisions/import/identity";
import { planImport } from "@/lib/decisions/import/import";
import type { NewCard } from "@/lib/events/card";
import type { Decision } from "@/lib/events/log";
import { paragraphs, say } from "@/lib/messages/message";
import { type Card, isClosed } from "@/lib/model/card";
import type { FollowedIssue, ForgeFacts, Issue, Repository } from "@/lib/model/forge";
import type { Gate } from "@/lib/model/gate";
import { type Context, findCard, type GoalState } from "@/lib/model/state";

const wordsSchema = z.object({ title: z.string(), body: z.string() }).partial();
type Words = z.output<typeof wordsSchema>;

export const followedLabel = ({ goal }: GoalState): string | undefined =>
  hasEnded(goal) ? undefined : goal.forge?.label;

/** Names one list of issues. A goal that follows another list leaves the cards of this one alone. */
export const listName = ({ host, name }: Repository, label: string): string => `${host}/${name} ${label}`.toLowerCase();

const digestsOf = ({ title, body }: Issue): Required<Words> => ({ title: digestOf(title), body: digestOf(body) });

/** What of its words is new since it was last seen. */
function newWords(issue: Issue, known?: FollowedIssue): Words {
  const digests = digestsOf(issue);
  return {
    ...(digests.title !== known?.title && { title: clip(issue.title, limits.line) }),
    ...(digests.body !== known?.body && { body: clip(issue.body, limits.text) }),
  };
}

const isEmpty = (words: Words): boolean => Object.keys(words).length === 0;

/** Finds what is known of an issue, whose address changes with its repository's name. */
function recall({ issues }: ForgeFacts): (issue: Issue) => FollowedIssue | undefined {
  const byId = new Map(Object.values(issues).map((known) => [known.id, known]));
  return ({ id, url }) => byId.get(id) ?? issues[url];
}

const isInPlace = ({ id, url }: Issue, list: string, known?: FollowedIssue): boolean =>
  known?.list === list && known.url === url && known.id === id;

/** Those of the listed issues that bring something new, and the numbers of those that the list has lost. */
export function issueNews(
  { forge }: GoalState,
  list: string,
  issues: Issue[],
): { changed: Issue[]; missing: FollowedIssue[] } {
  const knownAs = recall(forge);
  const listed = new Set(issues.map(knownAs));
  return {
    changed: issues.filter((issue) => {
      const known = knownAs(issue);
      return !isInPlace(issue, list, known) || !isEmpty(newWords(issue, known));
    }),
    missing: Object.values(forge.issues).filter((known) => known.list === list && !listed.has(known)),
  };
}

const shown = ({ url }: Issue, { title, body }: Words) => paragraphs(title, body, url);

function* adopt({ key }: Card, words: Words): Decision {
  yield { type: "card.edited", card: key, data: wordsSchema.parse(words) };
}

const wordingOf = (issue: Issue) => ({
  words: newWords(issue),
  question: say("question.outsideIssue", { author: issue.author, number: `${issue.number}` }),
  context: shown(issue, newWords(issue)),
});

/** Until it is answered, the issue's words are in this question alone, where no agent can read them. */
export const outsideIssue = question({
  type: "outside_issue",
  about: z.object({ words: wordsSchema }),
  needsOption: true,
  word: ({ words, question, context }: Pick<Gate, "question" | "context"> & { words: Words }) => ({
    about: { words },
    kind: "permission",
    question,
    context: context ?? undefined,
    options: [option("approve", "option.approve", "outcome.issueTaken"), giveUp],
  }),
  onCard: (_, card, __, { words }) => adopt(card, words),
});

/** Dropping a card ends its question. Bringing it back approves nothing, since its link leads to the outsider's words. */
export function* askAgainIfUnapproved(state: GoalState, { key }: Card): Decision {
  const last = [...state.gates.values()].findLast(
    ({ card, purpose }) => card === key && purpose.type === outsideIssue.type,
  );
  if (!last || last.answer?.option === "approve") return;
  yield* outsideIssue.ask(state, findCard(state, key), { ...last, words: wordsSchema.parse(last.purpose.words) });
}

/** It blocks nothing, so that nobody can stop a turn by editing an issue. */
export const outsideEdit = question({
  type: "outside_edit",
  about: z.object({ card: z.string(), words: wordsSchema }),
  needsOption: true,
  word: ({ key: card }: Card, issue: Issue, words: Words) => ({
    about: { card, words },
    kind: "permission",
    blocksNothing: true,
    question: say("question.outsideEdit", { author: issue.author, number: `${issue.number}`, card }),
    context: shown(issue, words),
    options: [
      option("approve", "option.approve", "outcome.editTaken"),
      option("deny", "option.ignore", "outcome.nothingChanges"),
    ],
  }),
  moot: (state, { card }) => (isClosed(findCard(state, card)) ? say("forge.cardClosed", { card }) : null),
  check({ option }, _, state, { card }) {
    if (option === "approve") refuseWhileLanding(state, findCard(state, card));
  },
  *onGoal(state, { option }, { card, words }) {
    if (option === "approve") yield* adopt(findCard(state, card), words);
  },
});

const placeholder = ({ number }: Issue): string => `Issue #${number}`;

function* takeEdit(state: GoalState, card: Card, issue: Issue, words: Words, isTrusted: boolean): Decision {
  if (isClosed(card)) {
    if (card.place.column === "done" && !isEmpty(words))
      yield {
        type: "card.commented",
        card: card.key,
        data: { text: say("forge.editedSinceDone", { url: issue.url }) },
      };
    return;
  }
  const asked = outsideIssue.open(state, card);
  if (card.statement.title === placeholder(issue) && !card.statement.body) {
    // A person approves the words that they were shown, so new ones are a new question.
    if (asked.length > 0 && isEmpty(words)) return;
    yield* withdraw(asked, say("forge.issueEdited"));
    return void (yield* outsideIssue.ask(state, card, wordingOf(issue)));
  }
  if (isEmpty(words)) return;
  const earlier = outsideEdit.open(state).filter(({ purpose }) => purpose.card === card.key);
  const all: Words = Object.assign({}, ...earlier.map(({ purpose }) => purpose.words), words);
  yield* withdraw(earlier, say("forge.issueEdited"));
  if (isTrusted) yield* adopt(card, all);
  else yield* outsideEdit.ask(state, null, card, issue, all);
}

/** An issue as an import takes it. */
export const importable = ({ number, title, body, url, labels }: Issue): object => ({
  ...{ number, title, url, body: clip(body, limits.text) },
  labels: labels.map((name) => ({ name })),
});

/** As an import would make them, so that labels give the kind and the priority, and a later import adds no twin. */
function cardsFor(state: GoalState, issues: Issue[]): Map<unknown, NewCard> {
  const planned =
    issues.length > 0 ? planImport(state, "issues.json", JSON.stringify(issues.map(importable))).cards : [];
  return new Map(planned.map((card) => [card.link, card]));
}

export interface Listed extends Issue {
  /** Its author may write to the repository. */
  isTrusted: boolean;
}

/** Files the new ones, and brings the others' cards up to date. */
export function* takeIssues(state: GoalState, list: string, issues: Listed[], context: Context): Decision {
  if (!followedLabel(state) || issues.length === 0) return;
  const linked = new Map(state.cards.all.map((card) => [card.statement.link, card.key]));
  const knownAs = recall(state.forge);
  const keyOf = (issue: Issue): string | undefined => knownAs(issue)?.card ?? linked.get(issue.url);
  const fresh = issues.filter((issue) => !keyOf(issue));
  checkNewCards(
    state,
    fresh.map(() => ({})),
  );
  const planned = cardsFor(state, fresh);

  for (const issue of issues) {
    const { id, url, number, isTrusted } = issue;
    const [known, key] = [knownAs(issue), keyOf(issue)];
    const fields = planned.get(url) ?? { title: placeholder(issue), ...newWords(issue), link: url };
    const card = key
      ? findCard(state, key)
      : yield* fileCard(state, isTrusted ? fields : { ...fields, title: placeholder(issue), body: "" }, context);
    // It is still new at the next look.
    if (isLanding(state, card)) continue;
    const isBack = known?.dropped && card.place.column === "dropped";
    // The edits of a card that stays dropped are still new if a person brings it back.
    const staysDropped = known && !isBack && card.place.column === "dropped";
    if (staysDropped && isInPlace(issue, list, known)) continue;
    const { title, body } = staysDropped ? known : digestsOf(issue);
    const was = known?.url === url ? undefined : known?.url;
    yield { type: "issue.seen", card: card.key, data: { id, url, was, number, list, title, body, dropped: false } };
    // An edit would put a done card's proof in doubt, and GitHub redirects the old address.
    if (was && card.statement.link === was && card.place.column !== "done")
      yield { type: "card.edited", card: card.key, data: { link: url } };
    if (isBack) yield* reopenCard(state, card, say("forge.issueIsBack", { url }));
    // Its author can close and reopen it at will, and the drop withdrew whatever question held the card.
    if (!isTrusted && (isBack || !key)) yield* outsideIssue.ask(state, card, wordingOf(issue));
    else if (known) yield* takeEdit(state, card, issue, newWords(issue, known), isTrusted);
  }
}

/** An issue has left the list. `now` is null where it was deleted, or moved to another repository. */
export function* loseIssue(state: GoalState, url: string, now: Issue | null): Decision {
  const [known, label] = [state.forge.issues[url], followedLabel(state)];
  // A list whose pages shift while it is read can skip one.
  if (!known?.list || !label || (now?.isOpen && now.labels.some((name) => name.toLowerCase() === label.toLowerCase())))
    return;
  const { card: key, ...issue } = known;
  const card = findCard(state, key);
  if (isLanding(state, card)) return;
  const why = say(now ? (now.isOpen ? "forge.issueUnlabelled" : "forge.issueClosed") : "forge.issueGone", { url });
  // Dropping a card whose work is on the branch would leave that work with no grade.
  const dropped = !isClosed(card) && card.proof.landings.length === 0;
  yield { type: "issue.seen", card: key, data: { ...issue, list: null, dropped } };
  if (dropped) yield* dropCard(state, card, "obsolete", why);
  else if (!isClosed(card)) yield { type: "card.commented", card: key, data: { text: why } };
}
