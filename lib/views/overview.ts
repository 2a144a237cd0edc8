import { z } from "zod";
import { decisionSchema, nextStep } from "@/lib/decisions/scheduling/next";
import { bestAgent } from "@/lib/decisions/scheduling/peers";
import { asSentence, type Phrase, say } from "@/lib/messages/message";
import type { Card } from "@/lib/model/card";
import { maybeString, phrase } from "@/lib/model/fields";
import { isSolved } from "@/lib/model/figures";
import { type Context, type GoalState, revisionSchema } from "@/lib/model/state";
import { cardView, mentionOf, mentionSchema } from "./card";

const LISTED = 50;

const cardsSchema = z.object({
  count: z.number(),
  cards: z.array(mentionSchema.extend({ note: phrase })).describe("The first 50."),
});

const actSchema = z.object({
  who: phrase,
  kind: z.enum(["person", "agent", "server"]),
  card: maybeString,
  what: phrase,
  why: phrase,
});
type Act = z.output<typeof actSchema>;

export const overviewSchema = z.object({
  seq: z.number(),
  sameGoal: z.object({
    revisions: z.array(revisionSchema),
    criteria: z.array(z.object({ id: z.string(), text: z.string(), cards: z.number(), solved: z.number() })),
    servingNoCriterion: cardsSchema,
  }),
  proof: z.object({ fresh: cardsSchema, accepted: cardsSchema, stale: cardsSchema, onlyClaimed: cardsSchema }),
  next: decisionSchema.extend({ acts: z.array(actSchema) }),
});
export type Overview = z.output<typeof overviewSchema>;

function summarise(
  cards: Card[],
  note: (card: Card) => Phrase = (card) => card.place.reason,
): z.output<typeof cardsSchema> {
  const first = cards.slice(0, LISTED).map((card) => ({ ...mentionOf(card), note: note(card) }));
  return { count: cards.length, cards: first };
}

const decider = ({ role }: Context["actor"]): Phrase =>
  role === "viewer" ? say("overview.aMember") : say("overview.you");

function firstInLine(state: GoalState, card: Card, reason: Phrase, { actor, agents, now }: Context): Act {
  const agent = bestAgent(state, card, agents, now)?.name;
  const { title } = card.statement;
  const act = { kind: "agent", card: card.key, why: reason } as const;
  if (!agent) return { ...act, who: say("overview.anyAgent"), what: say("overview.mayClaim", { title }) };
  if (state.goal.autopilot) return { ...act, who: agent, what: say("overview.starts", { title }) };
  const what = say("overview.moveToRunning", { title });
  return { ...act, who: decider(actor), kind: "person", what, why: say("overview.autopilotOff", { reason }) };
}

function actsUnderWay(state: GoalState, context: Context): Act[] {
  const asked = [...state.openGates].map(
    ({ card, question, askedBy }): Act => ({
      who: decider(context.actor),
      kind: "person",
      card,
      what: question,
      why: say("overview.askedBy", { askedBy }),
    }),
  );
  const inFlight = (["running", "verifying", "monitoring"] as const).flatMap((column) =>
    state.cards.in(column).slice(0, LISTED),
  );
  const working = inFlight.map((card): Act => {
    const { key, title, lease, next } = cardView(state, card, context);
    const who =
      lease?.holderKind === "person" && lease.holder === context.actor.name
        ? say("overview.you")
        : (lease?.holder ?? say("overview.theServer"));
    return {
      who,
      kind: lease?.holderKind ?? "server",
      card: key,
      what: title,
      why: lease ? say("overview.holdsLease") : asSentence(next),
    };
  });
  return [...asked.slice(0, LISTED), ...working];
}

export function overviewOf(state: GoalState, context: Context): Overview {
  const live = state.cards.all.filter((card) => card.place.column !== "dropped" && !card.statement.role);
  const criteria = state.goal.criteria.map(({ id, text }) => {
    const serving = live.filter((card) => card.statement.criterion === id);
    return { id, text, cards: serving.length, solved: serving.filter(isSolved).length };
  });
  const solved = live.filter(isSolved);
  const unproven = live.filter(
    (card) =>
      (card.proof.calledDone && card.place.column !== "done") ||
      card.proof.grade === "overridden" ||
      card.proof.grade === "reviewed",
  );
  const { card, ...decision } = nextStep(state, context);
  return {
    seq: state.seq,
    sameGoal: {
      revisions: state.revisions,
      criteria,
      servingNoCriterion: summarise(criteria.length > 0 ? live.filter((other) => !other.statement.criterion) : []),
    },
    proof: {
      fresh: summarise(solved.filter(({ proof }) => proof.grade === "proven")),
      accepted: summarise(solved.filter(({ proof }) => proof.grade === "accepted")),
      stale: summarise(state.cards.group("stale"), ({ proof }) => proof.stale ?? ""),
      onlyClaimed: summarise(unproven),
    },
    next: {
      ...decision,
      acts: [...actsUnderWay(state, context), ...(card ? [firstInLine(state, card, decision.reason, context)] : [])],
    },
  };
}
