import { z } from "zod";
import { reopenCard } from "@/lib/decisions/cards/close";
import { checkNewCards, fileCard } from "@/lib/decisions/cards/create";
import { option, question } from "@/lib/decisions/flow/question";
import type { Decision } from "@/lib/events/log";
import { listed, type Phrase, say, sentences } from "@/lib/messages/message";
import { refuseField } from "@/lib/messages/refusal";
import { english } from "@/lib/messages/render";
import { type Card, isClosed } from "@/lib/model/card";
import { strings } from "@/lib/model/fields";
import { findCard, type GoalState } from "@/lib/model/state";

/** The card, and all that it was split into. */
function familyOf(state: GoalState, card: Card): Card[] {
  return [card, ...card.statement.children.flatMap((key) => familyOf(state, findCard(state, key)))];
}

/** All that the card has on the goal's branch, oldest first. A split card's work is also its children's. */
export function landedCommits(state: GoalState, card: Card): string[] {
  return familyOf(state, card)
    .flatMap(({ proof }) => proof.landings.filter(({ isMerge }) => !isMerge))
    .sort((a, b) => a.seq - b.seq)
    .map(({ commit }) => commit);
}

export function checkRevert(card: Card): void {
  if (card.statement.merges) refuseField("revert", say("landing.mergeNotReverted", { card: card.key }));
}

/** Its commits are looked up when its turn comes, since what is queued before it may add one, or replay them. */
export function* queueRevert(state: GoalState, card: Card): Decision {
  const adding = state.queue.flatMap((change) => (change.type === "add" && change.card === card.key ? change : []));
  const commit = landedCommits(state, card).at(-1) ?? adding[0]?.commit;
  if (commit) yield { type: "change.queued", card: card.key, data: { type: "revert", commit, card: card.key } };
}

/** The branch no longer has the work, so no card whose work it was stays done. */
export function* noteReverted(state: GoalState, card: Card): Decision {
  const parts = familyOf(state, card).filter((part) => part === card || landedCommits(state, part).length > 0);
  const reason = sentences(say("landing.revertedWith", { card: card.key }), card.attempts.setback);
  for (const part of parts) if (part.place.column === "done") yield* reopenCard(state, part, reason);
  for (const { key } of parts) yield { type: "card.reverted", card: key, data: {} };
}

type Obstacle = { conflict: string[] } | { error: Phrase };

/** A card that could be claimed waits for the answer. One that a person has since put elsewhere stays there. */
export function* askAboutRevert(state: GoalState, card: Card, obstacle: Obstacle): Decision {
  const waits = card.place.column === "ready" || card.place.column === "gated";
  yield* failedRevert.ask(state, waits ? card : null, card, obstacle);
}

export const failedRevert = question({
  type: "revert",
  about: z.object({ card: z.string(), files: strings }),
  needsOption: true,
  leavesWaiting: () => true,
  word(card: Card, obstacle: Obstacle) {
    const files = "conflict" in obstacle ? obstacle.conflict : [];
    return {
      about: { card: card.key, files },
      blocksNothing: true,
      question: say("question.stuck.revert", { card: card.key }),
      context: "error" in obstacle ? obstacle.error : say("question.revert.conflict", { files: listed(files, 20) }),
      options: [
        "error" in obstacle
          ? option("retry", "option.tryAgain", "outcome.mendFirst")
          : option("undo", "option.undoByHand", "outcome.undoFiled"),
        option("keep", "option.keep", "outcome.staysLanded"),
      ],
    };
  },
  check({ option }, _, state) {
    if (option === "undo") checkNewCards(state, [{}]);
  },
  *onGoal(state, { option, text }, { card: key, files }, context) {
    const card = findCard(state, key);
    if (option === "retry") yield* queueRevert(state, card);
    if (option !== "undo") return;
    const commits = landedCommits(state, card).join(", ");
    const task = `Undo what ${key} changed in ${commits}, and keep the later work in ${english(listed(files, 20))}.`;
    const body = [task, text].filter(Boolean).join("\n\n");
    const undoing = yield* fileCard(state, { title: `Revert ${key}`, body, priority: 0 }, context);
    if (isClosed(card)) return;
    yield { type: "card.edited", card: key, data: { dependsOn: [...card.statement.dependsOn, undoing.key] } };
  },
});
