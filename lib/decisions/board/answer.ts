import { normalised } from "@/lib/core/text";
import { dropCard, reopenCard } from "@/lib/decisions/cards/close";
import { fileCard } from "@/lib/decisions/cards/create";
import { approve, proceed, requestVerification } from "@/lib/decisions/cards/submit";
import { moveTo } from "@/lib/decisions/flow/move";
import type { Decision } from "@/lib/events/log";
import { refuse, refuseField } from "@/lib/messages/refusal";
import { type Card, isClosed } from "@/lib/model/card";
import { type Gate, needsOption, type Purpose } from "@/lib/model/gate";
import { type Context, findCard, type GoalState } from "@/lib/model/state";
import { applyToGoal } from "./goal-answers";

export interface Answer {
  option?: string;
  text?: string;
}

type Effect<Type extends Purpose["type"]> = (
  state: GoalState,
  card: Card,
  answer: Answer,
  purpose: Extract<Purpose, { type: Type }>,
  context: Context,
) => Decision;

/** What an answer does to each card that the gate blocks. Text alone approves nothing. */
const effects: { [Type in Purpose["type"]]?: Effect<Type> } = {
  *acceptance(_, card, { option }) {
    if (option === "accept") yield* approve(card, card.verdict?.outcome === "passed" ? "proven" : "accepted");
    if (option === "verify") yield* requestVerification(card, { rerun: true });
  },
  *reconfirm(state, card, { option, text }) {
    if (option !== "accept") return yield* reopenCard(state, card, text ?? "Its acceptance no longer holds.");
    const data = { fresh: true, detail: "A person confirmed it.", rows: [], point: null };
    yield { type: "proof.checked", card: card.key, data };
  },
  *inconclusive(_, card, { option }) {
    if (option === "retry") yield* requestVerification(card, { rerun: true, attempt: true });
  },
  *quarantine(state, card, { option }, { tests }) {
    if (option !== "quarantine") return;
    if (!tests.every((test) => state.quarantined.includes(test))) yield { type: "tests.quarantined", data: { tests } };
    yield* requestVerification(card, { attempt: true });
  },
  *restate(_, card, { option, text }) {
    if (option !== "keep" && text) yield { type: "card.restated", card: card.key, data: { body: text } };
  },
  *runner(state, card, { option }, { agent }) {
    yield* proceed(state, card, "A person answered.");
    if (option === "retry") yield { type: "card.resuming", card: card.key, data: { agent } };
  },
  *peer(_, card, { option }) {
    if (option === "anyone") yield { type: "card.assigned", card: card.key, data: { assignee: null } };
  },
  *dependency(_, card, _answer, { dropped }) {
    yield { type: "card.edited", card: card.key, data: { dependsOn: card.dependsOn.filter((key) => key !== dropped) } };
  },
  *check(_, card, { option }, { command }) {
    if (option === "approve") yield { type: "card.edited", card: card.key, data: { check: command } };
  },
  *monitor(_, card, { option }, { watch }) {
    if (option === "approve") yield { type: "monitor.started", card: card.key, data: { watch } };
  },
  *split(state, card, { option }, { cards }, context) {
    if (option !== "approve") return;
    for (const child of cards) yield* fileCard(state, { ...child, column: "ready", parent: card.key }, context);
  },
};

function chosenOption(gate: Gate, option: string | undefined): Gate["options"][number] | undefined {
  const ids = gate.options.map(({ id }) => id).join(", ");
  if (option === undefined) {
    return needsOption(gate.purpose) ? refuseField("option", `Choose one of: ${ids}.`) : undefined;
  }
  const advice = ids ? `Choose one of: ${ids}.` : "This question has no options. Answer with text.";
  return gate.options.find(({ id }) => id === option) ?? refuseField("option", advice);
}

function checkRestatement(cards: Card[], { option, text }: Answer): void {
  if (option === "drop" || option === "keep") return;
  if (!text) refuseField("text", "Write the new statement of the problem.");
  if (cards.some((card) => [card.title, card.body].map(normalised).includes(normalised(text)))) {
    refuseField("text", "That is the statement that failed. Narrow it, or put it another way.");
  }
}

export function* answerGate(state: GoalState, gate: Gate, answer: Answer, context: Context): Decision {
  if (gate.status !== "open") refuse("illegal_move", `${gate.key} is already ${gate.status}. List the open gates.`);
  const { option, text } = answer;
  if (option === undefined && !text) refuseField("option", "Choose an option, or write an answer.");
  const chosen = chosenOption(gate, option);
  const cards = gate.cards.map((key) => findCard(state, key));
  const { purpose } = gate;
  if (purpose.type === "restate") checkRestatement(cards, answer);

  const said = [chosen?.label, text].filter(Boolean).join(": ");
  const data = { gate: gate.key, option: option ?? null, text: text || null, said };
  yield { type: "gate.answered", card: gate.cards[0], data };
  yield* applyToGoal(state, answer, purpose, context);
  for (const card of cards) {
    if (card.column === "dropped") continue;
    if (option === "drop" && purpose.type !== "question") {
      yield* dropCard(state, card, "given_up", text || "A person gave it up.");
      continue;
    }
    const effect = effects[purpose.type] as Effect<Purpose["type"]> | undefined;
    if (effect) yield* effect(state, card, answer, purpose, context);
    if (isClosed(card) || card.column !== "gated") continue;
    if (card.leftBacklog || card.gates.length > 0) yield* proceed(state, card, `Answered: ${said}`);
    else yield* moveTo(card, "backlog", `Answered: ${said}`);
  }
}
