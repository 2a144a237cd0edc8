import { z } from "zod";
import { columns } from "@/lib/core/columns";
import { askAbout, LONGEST_QUESTION } from "@/lib/decisions/board/ask-about";
import { commentOn, editCard, reorderCard } from "@/lib/decisions/board/edit";
import {
  type MoveOption,
  moveCard,
  moveDetailsSchema,
  moveOptionSchema,
  moveOptions,
} from "@/lib/decisions/board/moves";
import { createCard } from "@/lib/decisions/cards/create";
import { monitorCard } from "@/lib/decisions/leases/writeback";
import type { Decision } from "@/lib/events/log";
import { say } from "@/lib/messages/message";
import { agentName } from "@/lib/model/agent";
import { attachmentNames } from "@/lib/model/attachment";
import { type Card, columnSchema } from "@/lib/model/card";
import { cardRef, pageFields, pageOf, pageSchema, path, text } from "@/lib/model/fields";
import { cardChangesSchema, cardInputSchema, watchFields } from "@/lib/model/inputs";
import { type Context, findCard, type GoalState, goalOf } from "@/lib/model/state";
import { filterFields, keyFirst, labelSchema, labelsOf, matching } from "@/lib/views/board";
import { type CardView, cardSchema, cardView } from "@/lib/views/card";
import { cardDiffSchema } from "@/lib/views/delivery";
import { eventSchema } from "@/lib/views/history";
import { transcriptSchema, transcriptsOf } from "@/lib/views/transcripts";
import { andViewers, command, holders, peers, people, query, service } from "./declare";
import { eventPageFields, ofGoal } from "./goals";

export const ofCard = z.strictObject({ card: cardRef });
export const fence = z.number().int().min(0).optional().describe("From the claim. A dispatched turn may leave it out.");

/** For a command that names a card and replies with it. */
export function onCard<Input extends { card: string }>(
  decide: (state: GoalState, card: Card, input: Omit<Input, "card">, context: Context) => Decision<unknown>,
): (state: GoalState, input: Input, context: Context) => Decision<() => CardView> {
  return function* (state, { card: key, ...input }, context) {
    const card = findCard(state, key);
    yield* decide(state, card, input, context);
    return () => cardView(state, card, context);
  };
}

const noMoves = columns.map((column) => ({ column, allowed: false, reason: say("access.viewersRead") }));

export const cardOperations = {
  createCard: command({
    summary: "File a card. It is a task in Ready unless you say otherwise.",
    route: "POST /goals/:goal/cards",
    creates: true,
    callers: peers,
    input: ofGoal.extend(cardInputSchema.shape),
    output: cardSchema,
    *decide(state, { goal: _, ...fields }, context) {
      const card = yield* createCard(state, fields, context);
      return () => cardView(state, card, context);
    },
  }),

  listCards: query({
    summary: "List a goal's cards as they were filed, or one column's in the board's order.",
    route: "GET /goals/:goal/cards",
    callers: andViewers(peers),
    input: ofGoal.extend({ ...pageFields, column: columnSchema.optional(), ...filterFields }),
    output: pageSchema(cardSchema),
    read(goals, input, context) {
      const state = goalOf(goals, input);
      const found = matching(input.column ? state.cards.in(input.column) : state.cards.all, input);
      return pageOf(input.column ? found : keyFirst(found, input), input, (card) => cardView(state, card, context));
    },
  }),

  listLabels: query({
    summary: "List the labels on a goal's cards, with how many cards have each.",
    route: "GET /goals/:goal/labels",
    callers: andViewers(peers),
    input: ofGoal.extend(pageFields),
    output: pageSchema(labelSchema),
    read: (goals, input) => pageOf(labelsOf(goalOf(goals, input)), input, (label) => label),
  }),

  getCard: query({
    summary: "Show a card with its lease, evidence and verdict.",
    route: "GET /cards/:card",
    callers: andViewers(holders),
    input: ofCard,
    output: cardSchema,
    read(goals, input, context) {
      const state = goalOf(goals, input);
      return cardView(state, findCard(state, input.card), context);
    },
  }),

  getCardDiff: service({
    summary: "Show what a card has changed so far. While it is held, that is what its folder holds at this moment.",
    route: "GET /cards/:card/diff",
    callers: andViewers(people),
    input: ofCard.extend({ path: path.optional().describe("Only this file, from the repository's root.") }),
    output: cardDiffSchema,
  }),

  listTranscripts: query({
    summary: "List the transcripts of a card's turns.",
    route: "GET /cards/:card/transcripts",
    callers: andViewers(people),
    input: ofCard.extend({ ...pageFields, order: z.enum(["asc", "desc"]).default("asc") }),
    output: pageSchema(transcriptSchema),
    read(goals, input) {
      const all = transcriptsOf(findCard(goalOf(goals, input), input.card));
      return pageOf(input.order === "asc" ? all : all.reverse(), input, (transcript) => transcript);
    },
  }),

  editCard: command({
    summary: "Change a card. With `version`, it is refused if someone else changed the card first.",
    route: "PATCH /cards/:card",
    callers: people,
    input: ofCard.extend({ ...cardChangesSchema.shape, version: z.number().int().optional() }),
    output: cardSchema,
    decide: onCard((state, card, { version, ...changes }) => editCard(state, card, changes, version)),
  }),

  comment: command({
    summary: "Leave a message for the card's agent. A running turn is stopped, and starts again with it.",
    route: "POST /cards/:card/comments",
    callers: people,
    input: ofCard.extend({
      text: text.optional().describe("Needed unless files go with it."),
      attachments: attachmentNames,
    }),
    output: cardSchema,
    decide: onCard(commentOn),
  }),

  askAbout: command({
    summary: "Ask about a closed card without reopening it. A turn that can change nothing answers in its `asked`.",
    route: "POST /cards/:card/questions",
    callers: people,
    input: ofCard.extend({
      text: text.max(LONGEST_QUESTION),
      agent: agentName.optional().describe("Default: the one that did the work."),
    }),
    output: cardSchema,
    decide: onCard(askAbout),
  }),

  letThrough: service({
    summary: "Let something that a card holds back land after all.",
    route: "POST /cards/:card/let-through",
    callers: people,
    input: ofCard.extend({ path: path.describe("As the card's heldBack gives it.") }),
    output: cardSchema,
  }),

  listMoves: query({
    summary: "Say where a card may be dropped, and why not elsewhere.",
    route: "GET /cards/:card/moves",
    callers: andViewers(holders),
    input: ofCard.extend(pageFields),
    output: pageSchema(moveOptionSchema),
    read(goals, input, context) {
      const state = goalOf(goals, input);
      const card = findCard(state, input.card);
      const options: MoveOption[] = context.actor.role === "viewer" ? noMoves : moveOptions(state, card, context);
      return pageOf(options, input, (move) => move);
    },
  }),

  move: command({
    summary: "Drop a card on a column, as on the board.",
    route: "POST /cards/:card/move",
    callers: people,
    input: ofCard.extend({ column: columnSchema, ...moveDetailsSchema.shape }),
    output: cardSchema,
    decide: onCard((state, card, { column, ...details }, context) => moveCard(state, card, column, details, context)),
  }),

  reorder: command({
    summary: "Put a card before or after another in Backlog or Ready. It takes that card's priority.",
    route: "POST /cards/:card/reorder",
    callers: people,
    input: ofCard.extend({ before: cardRef.optional(), after: cardRef.optional() }),
    output: cardSchema,
    decide: onCard(reorderCard),
  }),

  monitor: command({
    summary: "Watch with a probe, a long command or a time, at no cost in turns. An agent needs the fence.",
    route: "POST /cards/:card/monitor",
    callers: holders,
    input: ofCard.extend({ ...watchFields, fence }),
    output: cardSchema,
    decide: onCard(monitorCard),
  }),

  cardHistory: service({
    summary: "Page through what happened to one card.",
    route: "GET /cards/:card/events",
    callers: andViewers(holders),
    input: ofCard.extend(eventPageFields),
    output: pageSchema(eventSchema),
  }),
};
