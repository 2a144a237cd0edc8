import type { NewCard } from "@/lib/events/card";
import type { Decision } from "@/lib/events/log";
import { listed, type Phrase, say, sentences } from "@/lib/messages/message";
import { refuseField } from "@/lib/messages/refusal";
import type { Card, Grade } from "@/lib/model/card";
import type { Context, GoalState } from "@/lib/model/state";

/** A chore needs no failing test, so an agent may not give one to itself. The parts of a chore may be chores. */
export function refuseAgentsChore(cards: Partial<NewCard>[], { actor }: Context, field: string, parent?: Card): void {
  const isChosen = actor.kind === "agent" && parent?.statement.kind !== "chore";
  if (isChosen && cards.some(({ kind }) => kind === "chore")) refuseField(field, say("card.choreByAgent"));
}

/** Nothing tells a chore from the base, so it is never proven. */
export function gradeOf({ statement, proof }: Card, grade: Grade): Grade {
  if (statement.kind !== "chore" || grade !== "proven") return grade;
  return proof.approval?.grade === "accepted" || proof.approval?.grade === "overridden" ? "accepted" : "checked";
}

const checkedCards = ({ cards }: GoalState): Card[] =>
  cards.group("reviewed").filter(({ proof }) => proof.grade === "checked");

/** What approving a merge does, with the chores that it accepts. */
export function withCheckedCards(state: GoalState, consequence: Phrase): Phrase {
  const keys = checkedCards(state).map(({ key }) => key);
  return keys.length > 0 ? sentences(consequence, say("delivery.acceptsChores", { cards: listed(keys) })) : consequence;
}

export function* acceptCheckedCards(state: GoalState): Decision {
  for (const card of checkedCards(state)) yield { type: "card.completed", card: card.key, data: { grade: "accepted" } };
}
