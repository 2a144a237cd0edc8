import { z } from "zod";
import { decisionSchema, nextStep } from "@/lib/decisions/scheduling/next";
import { bestAgent } from "@/lib/decisions/scheduling/peers";
import { type Card, columnSchema } from "@/lib/model/card";
import { isSolved } from "@/lib/model/figures";
import type { Context, GoalState } from "@/lib/model/state";
import { cardView } from "./card";

const LISTED = 50;

const cardsSchema = z.object({
  count: z.number(),
  cards: z
    .array(z.object({ key: z.string(), title: z.string(), column: columnSchema, note: z.string() }))
    .describe("The first 50."),
});

const actSchema = z.object({
  who: z.string(),
  kind: z.enum(["person", "agent", "server"]),
  card: z.string().nullable(),
  what: z.string(),
  byServer: z.boolean().describe("The server worded `what`. Otherwise it is someone's title or question."),
  why: z.string(),
});
type Act = z.output<typeof actSchema>;

export const overviewSchema = z.object({
  seq: z.number(),
  sameGoal: z.object({
    revisions: z.array(
      z.object({
        revision: z.number(),
        at: z.string(),
        by: z.string(),
        objective: z.string(),
        changed: z.array(z.string()),
      }),
    ),
    criteria: z.array(z.object({ id: z.string(), text: z.string(), cards: z.number(), solved: z.number() })),
    servingNoCriterion: cardsSchema,
  }),
  proof: z.object({ fresh: cardsSchema, accepted: cardsSchema, stale: cardsSchema, onlyClaimed: cardsSchema }),
  next: decisionSchema.extend({ acts: z.array(actSchema) }),
});
export type Overview = z.output<typeof overviewSchema>;

function summarise(cards: Card[], note: (card: Card) => string = (card) => card.reason): z.output<typeof cardsSchema> {
  const first = cards
    .slice(0, LISTED)
    .map((card) => ({ key: card.key, title: card.title, column: card.column, note: note(card) }));
  return { count: cards.length, cards: first };
}

const decider = ({ role }: Context["actor"]): string => (role === "viewer" ? "A member" : "You");

function firstInLine(state: GoalState, card: Card, reason: string, { actor, agents, now }: Context): Act {
  const agent = bestAgent(state, card, agents, now)?.name;
  if (agent && state.goal.autopilot)
    return { who: agent, kind: "agent", card: card.key, what: `Starts ${card.title}`, byServer: true, why: reason };
  if (!agent)
    return {
      who: "Any agent",
      kind: "agent",
      card: card.key,
      what: `May claim ${card.title}`,
      byServer: true,
      why: reason,
    };
  return {
    who: decider(actor),
    kind: "person",
    card: card.key,
    what: `Move ${card.title} to Running`,
    byServer: true,
    why: `${reason} Autopilot is off.`,
  };
}

function actsUnderWay(state: GoalState, context: Context): Act[] {
  const asked = [...state.openGates].map(
    ({ card, question, askedBy, purpose }): Act => ({
      who: decider(context.actor),
      kind: "person",
      card,
      what: question,
      byServer: purpose.type !== "question",
      why: `Asked by ${askedBy}.`,
    }),
  );
  const inFlight = (["running", "verifying", "monitoring"] as const).flatMap((column) =>
    state.cards.in(column).slice(0, LISTED),
  );
  const working = inFlight.map((card): Act => {
    const { key, title, lease, next } = cardView(state, card, context);
    const who =
      lease?.holderKind === "person" && lease.holder === context.actor.name ? "You" : (lease?.holder ?? "The server");
    return {
      who,
      kind: lease?.holderKind ?? "server",
      card: key,
      what: title,
      byServer: Boolean(card.role),
      why: lease ? "Holds its lease." : `${next}.`,
    };
  });
  return [...asked.slice(0, LISTED), ...working];
}

export function overviewOf(state: GoalState, context: Context): Overview {
  const live = state.cards.all.filter((card) => card.column !== "dropped" && !card.role);
  const criteria = state.goal.criteria.map(({ id, text }) => {
    const serving = live.filter((card) => card.criterion === id);
    return { id, text, cards: serving.length, solved: serving.filter(isSolved).length };
  });
  const solved = live.filter(isSolved);
  const unproven = live.filter(
    (card) => (card.calledDone && card.column !== "done") || card.grade === "overridden" || card.grade === "reviewed",
  );
  const { card, ...decision } = nextStep(state, context);
  return {
    seq: state.seq,
    sameGoal: {
      revisions: state.revisions,
      criteria,
      servingNoCriterion: summarise(criteria.length > 0 ? live.filter((other) => !other.criterion) : []),
    },
    proof: {
      fresh: summarise(solved.filter(({ grade }) => grade === "proven")),
      accepted: summarise(solved.filter(({ grade }) => grade === "accepted")),
      stale: summarise(state.cards.group("stale"), ({ stale }) => stale ?? ""),
      onlyClaimed: summarise(unproven),
    },
    next: {
      ...decision,
      acts: [...actsUnderWay(state, context), ...(card ? [firstInLine(state, card, decision.reason, context)] : [])],
    },
  };
}
