import { z } from "zod";
import { dropCard, markStale, reopenCard } from "@/lib/decisions/cards/close";
import { refuseOnceEnded } from "@/lib/decisions/flow/ended";
import { endLease, moveTo, refuseWhileLanding, resumeWith, setBack } from "@/lib/decisions/flow/move";
import { gatesOf, leaveGates } from "@/lib/decisions/flow/question";
import { callOff } from "@/lib/decisions/race/outcome";
import type { Decision } from "@/lib/events/log";
import { type Phrase, say, sentences } from "@/lib/messages/message";
import { refuseField } from "@/lib/messages/refusal";
import type { Card } from "@/lib/model/card";
import { cardRef, phrase } from "@/lib/model/fields";
import { type Terms, termsSchema } from "@/lib/model/goal";
import { isEntry } from "@/lib/model/race";
import { findCard, type GoalState } from "@/lib/model/state";

const choiceSchema = z.enum(["keep", "redo", "cancel"]);

export const amendmentSchema = termsSchema.partial().extend({
  cards: z.record(cardRef, choiceSchema).optional().describe("What to do with each affected card. Default: keep."),
});
type Amendment = z.output<typeof amendmentSchema>;

export interface AmendmentPlan {
  terms: Terms;
  criteriaMade: number;
  changed: string[];
  affected: { card: Card; why: Phrase }[];
}

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

export function planAmendment(state: GoalState, amendment: Amendment): AmendmentPlan {
  const { goal } = state;
  let { criteriaMade } = state;
  const criteria = amendment.criteria?.map(({ id, ...criterion }) => {
    const old = goal.criteria.find((known) => (id ? known.id === id : known.text === criterion.text));
    if (id && !old) refuseField("criteria", say("goal.unknownCriterion", { id }));
    return { ...criterion, id: old?.id ?? `C${++criteriaMade}` };
  });
  const terms: Terms = {
    objective: amendment.objective ?? goal.objective,
    constraints: amendment.constraints ?? goal.constraints,
    criteria: criteria ?? goal.criteria,
    checks: amendment.checks ?? goal.checks,
    scope: amendment.scope ?? goal.scope,
  };
  const changed = (Object.keys(terms) as (keyof Terms)[]).filter((name) => !same(terms[name], goal[name]));
  const amended = goal.criteria.filter((old) => !terms.criteria.some((kept) => same(kept, old))).map(({ id }) => id);

  const whyAffected = (card: Card): Phrase | null => {
    if (card.place.column === "dropped" || card.statement.role || isEntry(card)) return null;
    if (card.statement.criterion && amended.includes(card.statement.criterion))
      return say("goal.criterionAmended", { criterion: card.statement.criterion });
    if (changed.includes("objective")) return say("goal.objectiveAmended");
    if (changed.includes("constraints")) return say("goal.constraintsAmended");
    return changed.includes("checks") && card.proof.grade === "proven" ? say("goal.checksAmended") : null;
  };
  const affected = state.cards.all.flatMap((card) => {
    const why = whyAffected(card);
    return why ? [{ card, why }] : [];
  });
  return { terms, criteriaMade, changed, affected };
}

/** A done card's work stays on the branch. Any other card's is put aside, since it was made for the old terms. */
function* redo(state: GoalState, card: Card, why: Phrase): Decision {
  const reason = say("goal.redone", { why });
  if (card.place.column === "done") {
    yield* reopenCard(state, card, why);
    return yield* setBack(card, reason);
  }
  const { lease } = card.turns;
  yield* endLease(card, "stopped");
  yield* leaveGates(card, gatesOf(state, card), reason);
  yield* callOff(state, card, reason);
  yield { type: "card.restarted", card: card.key, data: {} };
  yield* setBack(card, reason);
  yield* moveTo(card, "ready", reason);
  if (lease?.dispatched) yield* resumeWith(card, lease.holder);
}

export const amendedCardSchema = z.object({ key: z.string(), choice: choiceSchema, outcome: phrase });
type AmendedCard = z.output<typeof amendedCardSchema>;

function outcomeOf({ place, proof }: Card, choice: AmendedCard["choice"]): Phrase {
  if (choice === "cancel") return say(proof.landedCommit ? "goal.cancelledLanded" : "goal.cancelled");
  if (choice === "redo") return say(place.column === "done" ? "goal.backForRedo" : "goal.startsAfresh");
  return say(place.column === "done" ? "goal.keptStale" : "goal.kept");
}

/** Returns what became of each affected card. */
export function* amendGoal(state: GoalState, amendment: Amendment): Decision<AmendedCard[]> {
  const { affected, ...data } = planAmendment(state, amendment);
  const choices = amendment.cards ?? {};
  for (const [key, choice] of Object.entries(choices)) {
    if (!affected.some(({ card }) => card.key === key)) refuseField("cards", say("goal.cardNotAffected", { key }));
    if (choice !== "keep") refuseWhileLanding(state, findCard(state, key));
    if (choice === "redo" && state.goal.status === "finished") refuseOnceEnded(state);
  }
  if (data.changed.length === 0) return [];
  yield { type: "goal.amended", data };
  const amended: AmendedCard[] = [];
  for (const { card, why } of affected) {
    const choice = choices[card.key] ?? "keep";
    const outcome = outcomeOf(card, choice);
    amended.push({ key: card.key, choice, outcome });
    if (card.statement.criterion && !state.goal.criteria.some(({ id }) => id === card.statement.criterion)) {
      yield { type: "card.edited", card: card.key, data: { criterion: null } };
    }
    if (choice === "cancel") yield* dropCard(state, card, "obsolete", sentences(outcome, why));
    else if (choice === "redo") yield* redo(state, card, why);
    else if (card.place.column === "done") yield* markStale(state, card, why);
  }
  return amended;
}
