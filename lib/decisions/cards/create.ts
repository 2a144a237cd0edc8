import { z } from "zod";
import { limits } from "@/lib/core/limits";
import { option, question } from "@/lib/decisions/flow/question";
import type { NewCard } from "@/lib/events/card";
import type { Decision } from "@/lib/events/log";
import { bulleted, say, word } from "@/lib/messages/message";
import { refuse, refuseField } from "@/lib/messages/refusal";
import { type Card, statementOf } from "@/lib/model/card";
import { type CardInput, cardInputSchema } from "@/lib/model/inputs";
import { type Context, findCard, type GoalState, nextCardKey } from "@/lib/model/state";
import { refuseAgentsChore } from "./chore";
import { restatement } from "./failure";

export function needsApproval(state: GoalState, { actor }: Context): boolean {
  return actor.kind === "agent" && state.goal.agentCommands !== "allow";
}

function waitsFor(state: GoalState, keys: string[], target: string): boolean {
  const reached = new Set(keys);
  for (const key of reached) for (const next of state.cards.get(key)?.statement.dependsOn ?? []) reached.add(next);
  return reached.has(target);
}

/** `waiter` is the card that will wait for these, directly or through a child. */
export function checkDependencies(state: GoalState, keys: string[], field: string, waiter?: Card): void {
  for (const key of keys) {
    const card = state.cards.get(key) ?? refuseField(field, say("card.unknownDependency", { key }));
    if (card.statement.entrant)
      refuseField(field, say("race.isEntry", { entry: key, card: card.statement.parent ?? "" }));
    if (card.place.column === "dropped") refuseField(field, say("card.droppedDependency", { key }));
    if (waiter && waitsFor(state, [key], waiter.key)) {
      refuseField(field, say("card.dependencyCycle", { key, waiter: waiter.key }));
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
    const why = ids.length > 0 ? say("card.unknownCriterion", { ids: ids.join(", ") }) : say("card.noCriteria");
    refuseField(`${prefix}criterion`, why);
  }
  if (kind === "experiment" && !state.goal.checks.metric) {
    refuseField(`${prefix}kind`, say("card.needsMetric"));
  }
}

export function checkRoom(state: GoalState, more: number): void {
  if (state.cards.all.length + more > limits.cardsPerGoal) {
    refuse("too_large", say("card.tooMany", { cardsPerGoal: limits.cardsPerGoal }));
  }
}

export function checkNewCards(state: GoalState, cards: Partial<NewCard>[], field = "", parent?: Card): void {
  if (cards.length === 0) return;
  if (state.goal.status === "finished" || state.goal.status === "stopped") {
    refuse("illegal_move", say("card.goalClosed", { status: word(state.goal.status) }));
  }
  checkRoom(state, cards.length);
  cards.forEach((card, index) => {
    const prefix = field && `${field}.${index}.`;
    checkFields(state, card, prefix);
    checkDependencies(state, card.dependsOn ?? [], `${prefix}dependsOn`, parent);
  });
}

/** Files a card that has been checked. */
export function* fileCard(state: GoalState, fields: NewCard, context: Context): Decision<Card> {
  const key = nextCardKey(state);
  const proposed = needsApproval(state, context) ? fields.check : null;
  const data = { ...fields, dependsOn: [...new Set(fields.dependsOn)], ...(proposed && { check: null }) };
  // Only a person lets a card off the goal's plans.
  if (context.actor.kind === "agent" && !data.planFirst) delete data.planFirst;
  yield { type: "card.created", card: key, data };
  const card = findCard(state, key);
  // An agent cannot climb back down the ladder by filing the same card again.
  const twin =
    context.actor.kind === "agent" ? state.cards.thatFailedAs(statementOf(card.statement)).at(-1) : undefined;
  if (twin) yield { type: "failures.inherited", card: key, data: { from: twin.key, failures: twin.attempts.failures } };
  if (card.attempts.failures >= 3) {
    const why = twin ? say("reason.repeatsFailedCard", { twin: twin.key }) : say("reason.cameBack");
    yield* restatement.ask(state, card, card, why);
  }
  if (proposed) yield* proposedCheck.ask(state, card, proposed, context.actor.name);
  return card;
}

export function* createCard(state: GoalState, fields: NewCard, context: Context): Decision<Card> {
  checkNewCards(state, [fields]);
  refuseAgentsChore([fields], context, "kind");
  return yield* fileCard(state, fields, context);
}

export function* fileChildren(state: GoalState, parent: Card, children: CardInput[], context: Context): Decision {
  const { criterion, priority, labels } = parent.statement;
  for (const child of children) {
    yield* fileCard(state, { criterion, priority, labels, ...child, column: "ready", parent: parent.key }, context);
  }
}

export const proposedCheck = question({
  type: "check",
  about: z.object({ command: z.string() }),
  word: (command: string, askedBy: string) => ({
    about: { command },
    kind: "permission",
    askedBy,
    question: say("question.check", { askedBy }),
    context: command,
    options: [
      option("approve", "option.approve", "outcome.runsAsProof"),
      option("deny", "option.deny", "outcome.noOwnCheck"),
    ],
  }),
  settledByEdit: (_, __, { changes }) => changes.check !== undefined,
  *onCard(_, card, { option }, { command }) {
    if (option === "approve") yield { type: "card.edited", card: card.key, data: { check: command } };
  },
});

export const deepSplit = question({
  type: "split",
  about: z.object({ cards: z.array(cardInputSchema) }),
  word: (card: Card, cards: CardInput[], askedBy: string) => ({
    about: { cards },
    askedBy,
    question: say("question.split", { card: card.key, askedBy }),
    context: bulleted(
      cards.map(({ title, check }) => (check ? say("question.split.withCheck", { title, check }) : title)),
    ),
    options: [option("approve", "option.split", "outcome.filed"), option("deny", "option.keepWhole", "outcome.ready")],
  }),
  // The board may have changed while the question waited.
  check({ option }, [parent], state, { cards }) {
    if (option === "approve") checkNewCards(state, cards, "cards", parent);
  },
  *onCard(state, card, { option }, { cards }, context) {
    if (option === "approve") yield* fileChildren(state, card, cards, context);
  },
});
