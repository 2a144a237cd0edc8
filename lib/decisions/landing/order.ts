import { hasStoppedRows } from "@/lib/decisions/cards/submit";
import { type Card, termsOf } from "@/lib/model/card";
import { findCard, type GoalState, partsOf, type QueuedChange } from "@/lib/model/state";
import type { Verdict } from "@/lib/model/verdict";
import { isSharedRow } from "@/lib/oracle/rows";
import { landedCommits } from "./revert";

/** Each card of a stack has to be merged and signed again after every split. */
const MOST_STACKED = 50;

export type QueuedCard = Extract<QueuedChange, { type: "card" }>;

/** Critics or a person will look at work that passes. The whole suite runs first, so that it wastes none of their time. */
export const isWatched = ({ goal }: GoalState): boolean => goal.critics || goal.review === "always";

/** All that a card's rows depend on, but for the tip. */
export function checkedUnder(state: GoalState, card: Card): string {
  const { retried, rerun } = card.proof.verification ?? {};
  return [termsOf(card, state.goal.revision), card.work.commit, retried, rerun, isWatched(state)].join("/");
}

/** What a worker must have to check it. */
export const needsOf = ({ statement, turns }: Card): string[] => (turns.worker ? statement.needs : []);

/** The verdict that a person or the critics let through, if it is whole and under today's terms. */
export function approvedVerdict(state: GoalState, card: Card): Verdict | null {
  const { approval, verdict, judgedUnder } = card.proof;
  const stands = approval?.ofLatestVerdict && verdict?.candidate && judgedUnder === termsOf(card, state.goal.revision);
  return stands && !hasStoppedRows(verdict) ? verdict : null;
}

/** Its verdict is about more than its own change: a metric of the tip, a merge, or what has landed already. */
const restsOnTip = (state: GoalState, card: Card): boolean =>
  card.statement.kind === "experiment" ||
  card.statement.merges !== null ||
  card.proof.since !== null ||
  landedCommits(state, card).length > 0;

/** The verdict that lets a card join a stack. A stack lands only if it finds nothing, so it cannot honour a waiver. */
export function clearedBy(state: GoalState, entry: QueuedChange): Verdict | null {
  if (entry.type !== "card") return null;
  const card = findCard(state, entry.card);
  const { cleared } = entry.progress ?? {};
  if (!card.proof.approval) return cleared?.terms === checkedUnder(state, card) ? cleared.verdict : null;
  const verdict = card.proof.approval.grade === "overridden" ? null : approvedVerdict(state, card);
  const isWaived = verdict?.rows.some(({ name, status }) => isSharedRow(name) && status === "needs_person");
  return verdict && !isWaived && (verdict.outcome === "passed" || verdict.outcome === "needs_person") ? verdict : null;
}

/** What it needs next: its own rows, a place in a stack, or a check on the tip by itself. */
export function wayOf(state: GoalState, entry: QueuedChange): "own" | "stack" | "alone" {
  if (entry.type !== "card" || entry.progress?.alone) return "alone";
  const card = findCard(state, entry.card);
  if (restsOnTip(state, card)) return "alone";
  if (clearedBy(state, entry)) return "stack";
  return card.proof.approval ? "alone" : "own";
}

/** No card passes a person's change, which may be the very thing that its checks need. */
function cardsInFront({ queue }: GoalState): QueuedCard[] {
  // One that is landing has moved to the head. The older cards' own rows go on, or frequent commits would starve them.
  const change = queue.find(({ type }) => type !== "card")?.id ?? Number.POSITIVE_INFINITY;
  return queue.filter(({ id }) => id < change) as QueuedCard[];
}

export function inOwnRows(state: GoalState): QueuedCard[] {
  const landing = state.queue.slice(0, partsOf(state.landing).length);
  return cardsInFront(state).filter((entry) => !landing.includes(entry) && wayOf(state, entry) === "own");
}

/** What is being checked on the tip: a stack, or one entry. Nothing can get ahead of the head, so it needs no turn. */
export function onTip(state: GoalState): QueuedChange[] {
  if (state.landing) return [];
  const called = state.queue.filter((entry) => entry.progress?.hasTurn && wayOf(state, entry) !== "own");
  const [first = state.queue[0]] = called;
  if (first && wayOf(state, first) === "alone") return [first];
  return called.filter((entry) => wayOf(state, entry) === "stack");
}

/** What should be checked on the tip next. Half of a stack that failed goes first, and otherwise the longest wait. */
export function nextOnTip(state: GoalState): QueuedChange[] {
  const ready = state.queue.filter((entry) => wayOf(state, entry) !== "own");
  const stackable = cardsInFront(state).filter((entry) => wayOf(state, entry) === "stack");
  const suspects = stackable.filter(({ progress }) => progress?.suspect);
  if (suspects.length > 0) return suspects.slice(0, Math.ceil(suspects.length / 2));
  const [first] = ready;
  if (!first || first !== stackable[0]) return first ? [first] : [];
  const needs = ({ card }: QueuedCard): string => needsOf(findCard(state, card)).join();
  return stackable.filter((entry) => needs(entry) === needs(first)).slice(0, MOST_STACKED);
}
