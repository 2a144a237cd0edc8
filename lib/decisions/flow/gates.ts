import type { Decision } from "@/lib/events/log";
import { refuseField } from "@/lib/messages/refusal";
import type { Card } from "@/lib/model/card";
import type { Gate, Purpose } from "@/lib/model/gate";
import type { Question } from "@/lib/model/inputs";
import { findGate, type GoalState } from "@/lib/model/state";
import { endLease, moveTo } from "./move";

export interface Ask extends Pick<Gate, "question" | "options" | "purpose"> {
  kind?: Gate["kind"];
  recommendation?: string;
  context?: string;
  askedBy?: string;
  /** For a gate on no card, which otherwise blocks the goal. */
  blocksNothing?: true;
}

export function askOf({ options = [], ...question }: Question, askedBy: string): Ask {
  const full = options.map((option) => (typeof option === "string" ? { id: option, label: option } : option));
  if (new Set(full.map((option) => option.id)).size < full.length) refuseField("options", "Give each its own id.");
  return { ...question, options: full, askedBy, purpose: { type: "question" } };
}

function identity({ options, purpose }: Pick<Gate, "options" | "purpose">): string {
  return JSON.stringify([options.map((option) => option.id), purpose]);
}

/** Opens a gate on a card, or with no card on the whole goal. A repeated question joins the open one. */
export function* raiseGate(state: GoalState, card: Card | null, ask: Ask): Decision<Gate> {
  const blocksGoal = !card && !ask.blocksNothing;
  const same = state.openGates
    .asking(ask.question)
    .find((open) => open.blocksGoal === blocksGoal && identity(open) === identity(ask));
  const key = same?.key ?? `${state.goal.key}-Q${state.gates.size + 1}`;
  if (card) yield* endLease(card, ask.askedBy === card.lease?.holder ? "gated" : "stopped");
  if (!same) {
    const { kind = "judgment", recommendation = null, context = null, askedBy = "loopboard" } = ask;
    const { question, options, purpose } = ask;
    const data = { key, kind, question, options, recommendation, context, askedBy, purpose, blocksGoal };
    yield { type: "gate.opened", card: card?.key, data };
  } else if (card && !same.cards.includes(card.key)) {
    yield { type: "gate.joined", card: card.key, data: { gate: key } };
  }
  // A done card keeps its place while a person is asked whether its acceptance still holds.
  if (card && card.column !== "done") yield* moveTo(card, "gated", ask.question);
  return findGate(state, key);
}

export function gatesOf(state: GoalState, card: Card, ...purposes: Purpose["type"][]): Gate[] {
  const gates = card.gates.map((key) => findGate(state, key));
  return purposes.length === 0 ? gates : gates.filter((gate) => purposes.includes(gate.purpose.type));
}

/** Takes a card from gates that have become moot for it, and withdraws those that then block nothing. */
export function* leaveGates(card: Card, gates: Gate[], reason: string): Decision {
  for (const gate of gates) {
    if (gate.cards.length > 1) yield { type: "gate.left", card: card.key, data: { gate: gate.key } };
    else yield { type: "gate.withdrawn", card: card.key, data: { gate: gate.key, reason } };
  }
}
