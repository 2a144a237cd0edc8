import { z } from "zod";
import { decisionSchema, nextStep } from "@/lib/decisions/scheduling/next";
import type { Phrase } from "@/lib/messages/message";
import type { Card } from "@/lib/model/card";
import { phrase } from "@/lib/model/fields";
import { isSolved } from "@/lib/model/figures";
import { type Context, type GoalState, revisionSchema } from "@/lib/model/state";
import { actSchema, actsOf, LISTED } from "./acts";
import { mentionOf, mentionSchema } from "./card";
import { criteriaOf, criterionViewSchema } from "./criteria";

const cardsSchema = z.object({
  count: z.number(),
  cards: z.array(mentionSchema.extend({ note: phrase })).describe("The first 50."),
});

export const overviewSchema = z.object({
  seq: z.number(),
  sameGoal: z.object({
    revisions: z.array(revisionSchema),
    criteria: z.array(criterionViewSchema.extend({ cards: z.number(), solved: z.number() })),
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

export function overviewOf(state: GoalState, context: Context): Overview {
  const live = state.cards.all.filter(
    (card) => card.place.column !== "dropped" && !card.statement.role && !card.statement.entrant,
  );
  const criteria = criteriaOf(state).map((criterion) => {
    const serving = live.filter((card) => card.statement.criterion === criterion.id);
    return { ...criterion, cards: serving.length, solved: serving.filter(isSolved).length };
  });
  const solved = live.filter(isSolved);
  const unproven = live.filter(
    (card) =>
      (card.proof.calledDone && card.place.column !== "done") ||
      card.proof.grade === "overridden" ||
      card.proof.grade === "checked" ||
      card.proof.grade === "reviewed",
  );
  const next = nextStep(state, context);
  const { card: _, ...decision } = next;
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
    next: { ...decision, acts: actsOf(state, next, context) },
  };
}
