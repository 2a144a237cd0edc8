import { shortCommit } from "@/lib/core/text";
import { gradeOf } from "@/lib/decisions/cards/chore";
import { opensExamination } from "@/lib/decisions/roles/examination";
import type { Decision } from "@/lib/events/log";
import { say } from "@/lib/messages/message";
import type { StackResult, VerifyResult } from "@/lib/model/checking";
import { type Context, findCard, type GoalState, type LandingPart } from "@/lib/model/state";
import { isPartial } from "@/lib/model/verdict";
import { withSharedRows } from "@/lib/oracle/shared-rows";
import { gradeOn, judge, landsUnasked, startLanding } from "./judge";
import { approvedVerdict, checkedUnder, clearedBy, nextOnTip, onTip, type QueuedCard } from "./order";

const queuedCard = ({ queue }: GoalState, id: number): QueuedCard | undefined =>
  queue.find((entry): entry is QueuedCard => entry.id === id && entry.type === "card");

/** Gives the tip to whatever is next. Approved work that was checked on this very tip lands with no second run. */
export function* advanceQueue(state: GoalState): Decision {
  if (state.landing || state.queue.length === 0) return;
  const running = onTip(state);
  const next = running.length > 0 ? running : nextOnTip(state);
  const [first] = next;
  const card = first?.type === "card" ? findCard(state, first.card) : null;
  const verdict = card && approvedVerdict(state, card);
  if (card?.proof.approval && verdict?.base === state.tip) {
    return yield* startLanding(state, card, verdict, card.proof.approval.grade);
  }
  if (running.length === 0 && first) yield { type: "queue.advanced", data: { ids: next.map(({ id }) => id) } };
}

/** What follows from a card's own rows, which may have run on a tip that has moved since. */
export function* recordOwnRows(state: GoalState, id: number, result: VerifyResult, context: Context): Decision {
  const entry = queuedCard(state, id);
  if (!entry) return;
  const card = findCard(state, entry.card);
  if ("conflict" in result) return yield* judge(state, card, result, context);
  const { verdict } = result;
  const isNext = verdict.base === state.tip && !state.landing && onTip(state).length === 0;
  const isDecided = isNext || !landsUnasked(state, verdict);
  if (isDecided && !isPartial(verdict)) return yield* judge(state, card, result, context);
  if (yield* opensExamination(state, card, verdict, context)) return;
  // Nobody is asked about half a verdict.
  if (!landsUnasked(state, verdict)) yield { type: "change.set_apart", card: card.key, data: { id } };
  else yield { type: "change.cleared", card: card.key, data: { id, terms: checkedUnder(state, card), verdict } };
  yield* advanceQueue(state);
}

/** A stack that fails blames nobody. It is split until one card is left, and that card gets a verdict of its own. */
export function* recordStack(state: GoalState, { commits, check }: StackResult): Decision {
  const [lowest] = onTip(state);
  if (!check.cards) {
    if (commits.length > 1) yield { type: "stack.failed", data: { ids: commits.map(({ id }) => id) } };
    else if (lowest) yield { type: "change.set_apart", data: { id: lowest.id } };
    return yield* advanceQueue(state);
  }
  const together = { others: commits.length - 1, top: shortCommit(commits.at(-1)?.commit ?? "") };
  const notes = together.others > 0 ? [say("landing.checkedTogether", together)] : [];
  const parts: (LandingPart & { card: string })[] = [];
  for (const [at, { id, commit }] of commits.entries()) {
    const [entry, shared] = [queuedCard(state, id), check.cards[at]];
    const own = entry && clearedBy(state, entry);
    if (!own || !shared) throw new Error(`Entry ${id} of the queue was not in the stack that was checked.`);
    const card = findCard(state, entry.card);
    const verdict = {
      ...withSharedRows(own, { ...shared, limits: [...shared.limits, ...notes] }),
      base: parts.at(-1)?.commit ?? state.tip,
      candidate: commit,
      sandboxed: own.sandboxed && check.sandboxed,
    };
    yield { type: "verdict.recorded", card: card.key, data: { verdict } };
    parts.push({ card: card.key, id, commit, files: verdict.files, grade: gradeOf(card, gradeOn(card, verdict)) });
  }
  const last = parts.pop();
  if (!last) return;
  const { card, ...top } = last;
  const below = parts.map(({ card: _, ...part }) => part);
  yield { type: "landing.started", card, data: { ...top, ...(below.length > 0 && { below }), rows: [] } };
}
