import { z } from "zod";
import { clip } from "@/lib/core/text";
import { reopenCard } from "@/lib/decisions/cards/close";
import { option, question } from "@/lib/decisions/flow/question";
import type { Decision } from "@/lib/events/log";
import { bulleted, joined, named, type Phrase, say, word } from "@/lib/messages/message";
import { english } from "@/lib/messages/render";
import { type Card, isClosed } from "@/lib/model/card";
import { strings } from "@/lib/model/fields";
import type { Goal } from "@/lib/model/goal";
import type { Loop } from "@/lib/model/loop";
import { type Context, findCard, type GoalState } from "@/lib/model/state";
import { buildPhases } from "./build";
import { convergePhases } from "./converge";
import { end, hasOpenCards } from "./phase";

/** A loop is a policy over the state and nothing more, so it carries on from any step after a restart. */
export function* advanceLoop(state: GoalState, context: Context): Decision {
  if (!state.goal.workspace) return;
  for (let before: Loop | null = null; state.loop && state.loop !== before && state.goal.status === "active"; ) {
    const { loop } = state;
    before = loop;
    const played = loop.waitingFor.map((key) => findCard(state, key));
    const phase = (loop.kind === "build" ? buildPhases : convergePhases)[loop.phase];
    if (phase && played.every(isClosed)) yield* phase(state, loop, played, context);
  }
}

/** Work that only critics have seen is accepted by a person, in one batch, once the rest is over. */
export function* askAboutReviewed(state: GoalState): Decision {
  const reviewed = state.cards.group("reviewed");
  if (reviewed.length > 0 && reviewedBatch.open(state).length === 0 && !hasOpenCards(state))
    yield* reviewedBatch.ask(state, null, reviewed);
}

function withPassedRows({ key, statement, proof }: Card): Phrase {
  const passed = proof.verdict?.rows.filter(({ status }) => status === "passed").map(({ name }) => named(name)) ?? [];
  const card = `${key} ${english(statement.title)}`;
  return passed.length > 0 ? say("question.batch.passed", { card, rows: joined("list", passed) }) : card;
}

export const reviewedBatch = question({
  type: "batch",
  about: z.object({ cards: strings }),
  word: (cards: Card[]) => ({
    about: { cards: cards.map(({ key }) => key) },
    kind: "acceptance",
    blocksNothing: true,
    question: say("question.batch", { count: cards.length }),
    context: bulleted(cards.map(withPassedRows)),
    recommendation: say("question.batch.advice"),
    options: [
      option("accept", "option.acceptAll", "outcome.allSolved"),
      option("reject", "option.reopenAll", "outcome.allReady"),
    ],
  }),
  moot: ({ cards }) => (cards.group("reviewed").length === 0 ? say("reason.noneReviewed") : null),
  *onGoal(state, { option, text }, { cards }) {
    for (const card of state.cards.group("reviewed").filter(({ key }) => cards.includes(key))) {
      if (option === "accept") yield { type: "card.completed", card: card.key, data: { grade: "accepted" } };
      else yield* reopenCard(state, card, text || say("reason.notAccepted"));
    }
  },
});

export function* proposeGoal(state: GoalState, folder: string | null, by: string): Decision {
  yield { type: "goal.proposed", data: { folder, approved: false } };
  yield* proposedGoal.ask(state, null, state.goal, folder, by);
}

export const proposedGoal = question({
  type: "start",
  needsOption: true,
  word: ({ objective, loop }: Goal, folder: string | null, askedBy: string) => ({
    kind: "permission",
    askedBy,
    question: say("question.start", { askedBy, objective: clip(objective, 300) }),
    context: say("question.start.context", {
      objective,
      loop: word(loop ?? "build"),
      folder: folder ?? say("question.start.newFolder"),
    }),
    options: [
      option("start", "option.start", "outcome.turnsBegin"),
      option("stop", "option.turnDown", "outcome.stopped"),
    ],
  }),
  *onGoal(state, { option }) {
    if (option !== "start") return yield* end({ success: false, summary: say("loop.goalTurnedDown"), missing: [] });
    yield { type: "goal.proposed", data: { folder: state.proposal?.folder ?? null, approved: true } };
  },
});
