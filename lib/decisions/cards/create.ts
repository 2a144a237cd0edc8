import { raiseGate } from "@/lib/decisions/flow/gates";
import { questions } from "@/lib/decisions/flow/questions";
import type { NewCard } from "@/lib/events/card";
import type { Decision } from "@/lib/events/log";
import { refuse, refuseField } from "@/lib/messages/refusal";
import { type Card, statementOf } from "@/lib/model/card";
import { limits } from "@/lib/model/fields";
import { type Context, findCard, type GoalState } from "@/lib/model/state";

export function needsApproval(state: GoalState, { actor }: Context): boolean {
  return actor.kind === "agent" && state.goal.agentCommands !== "allow";
}

function waitsFor(state: GoalState, keys: string[], target: string): boolean {
  const reached = new Set(keys);
  for (const key of reached) for (const next of state.cards.get(key)?.dependsOn ?? []) reached.add(next);
  return reached.has(target);
}

/** `waiter` is the card that will wait for these, directly or through a child. */
export function checkDependencies(state: GoalState, keys: string[], field: string, waiter?: Card): void {
  for (const key of keys) {
    const card = state.cards.get(key) ?? refuseField(field, `${key} is not a card of this goal. Give a card's key.`);
    if (card.column === "dropped") refuseField(field, `${key} was dropped. Reopen it, or leave it out.`);
    if (waiter && waitsFor(state, [key], waiter.key)) {
      refuseField(field, `${key} and ${waiter.key} would wait for each other. Leave one dependency out.`);
    }
  }
}

export function checkFields(
  state: GoalState,
  { criterion, kind }: Pick<NewCard, "criterion" | "kind">,
  prefix = "",
): void {
  const ids = state.goal.criteria.map(({ id }) => id);
  if (criterion && !ids.includes(criterion)) {
    refuseField(`${prefix}criterion`, ids.length > 0 ? `Give one of: ${ids.join(", ")}.` : "The goal has no criteria.");
  }
  if (kind === "experiment" && !state.goal.checks.metric) {
    refuseField(`${prefix}kind`, "An experiment needs the goal's metric. Set checks.metric first.");
  }
}

export function checkNewCards(state: GoalState, cards: Partial<NewCard>[], field = "", parent?: Card): void {
  if (cards.length === 0) return;
  if (state.goal.status === "finished" || state.goal.status === "stopped") {
    refuse("illegal_move", `The goal is ${state.goal.status}. Resume it before adding cards.`);
  }
  if (state.cards.all.length + cards.length > limits.cardsPerGoal) {
    refuse("too_large", `A goal holds at most ${limits.cardsPerGoal} cards. Start another goal.`);
  }
  cards.forEach((card, index) => {
    const prefix = field && `${field}.${index}.`;
    checkFields(state, card, prefix);
    checkDependencies(state, card.dependsOn ?? [], `${prefix}dependsOn`, parent);
  });
}

/** Files a card that has been checked. */
export function* fileCard(state: GoalState, fields: NewCard, context: Context): Decision<Card> {
  const key = `${state.goal.key}-${state.cards.all.length + 1}`;
  const proposed = needsApproval(state, context) ? fields.check : null;
  const data = { ...fields, dependsOn: [...new Set(fields.dependsOn)], ...(proposed && { check: null }) };
  yield { type: "card.created", card: key, data };
  const card = findCard(state, key);
  // An agent cannot climb back down the ladder by filing the same card again.
  const twin = context.actor.kind === "agent" ? state.cards.thatFailedAs(statementOf(card)).at(-1) : undefined;
  if (twin) yield { type: "failures.inherited", card: key, data: { from: twin.key, failures: twin.failures } };
  if (card.failures >= 3) yield* raiseGate(state, card, questions.restate(card, `It repeats ${twin?.key}.`));
  if (proposed) yield* raiseGate(state, card, questions.check(proposed, context.actor.name));
  return card;
}

export function* createCard(state: GoalState, fields: NewCard, context: Context): Decision<Card> {
  checkNewCards(state, [fields]);
  return yield* fileCard(state, fields, context);
}
