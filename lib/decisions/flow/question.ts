import type { z } from "zod";
import { system } from "@/lib/core/actor";
import type { Decision } from "@/lib/events/log";
import { type Message, type MessageId, type Phrase, say } from "@/lib/messages/message";
import { refuseField } from "@/lib/messages/refusal";
import { english } from "@/lib/messages/render";
import type { Card, Statement } from "@/lib/model/card";
import type { Choice, Gate } from "@/lib/model/gate";
import type { CardChanges, QuestionInput } from "@/lib/model/inputs";
import { type Context, findGate, type GoalState } from "@/lib/model/state";
import { endLease, moveTo } from "./move";

/** A question as it is put. */
export interface Wording extends Pick<Gate, "question" | "options"> {
  kind?: Gate["kind"];
  recommendation?: Phrase;
  context?: Phrase;
  askedBy?: string;
  /** For a gate on no card, which otherwise blocks the goal. */
  blocksNothing?: true;
}

type Asked = Pick<Gate, "kind" | "question" | "options" | "recommendation" | "context" | "purpose">;

export interface Answer {
  option?: string;
  text?: string;
}

/** All that is known of one kind of question. `About` is what its gate stores, for the answer to act on. */
interface Definition<About, Facts extends unknown[]> {
  /** The log stores it, so it never changes. */
  type: string;
  about?: z.ZodType<About>;
  word(...facts: Facts): Wording & { about?: About };
  /** Whether an open gate that asks in the same words stands for this one too. Default: if it is about the same. */
  isSame?(open: Gate, asked: Asked): boolean;
  /** Whether other cards may join it, since one answer is right for them all. Default: it is one card's own. */
  isShared?(asked: Asked): boolean;
  /** Its answer sends the card to no agent, so with autopilot off no turn follows. */
  leavesWaiting?(card: Card): boolean;
  /** Why it need not be answered any more, if so. This is asked after every change of the goal. */
  moot?(state: GoalState, about: About, context: Context): Phrase | null;
  /** Whether a person's edit of its card has settled it. */
  settledByEdit?(card: Card, about: About, edit: { before: Statement; changes: CardChanges }): boolean;
  /** It is about this machine, so a goal that moves to another leaves it behind. */
  local?: true;
  /** Text alone would decide nothing. */
  needsOption?: true;
  /** The option whose text it puts elsewhere, so that the card's notes need not repeat it. */
  takesTextOf?: string;
  /** Refuses an answer that could not be used. */
  check?(answer: Answer, cards: Card[], state: GoalState, about: About): void;
  /** What an answer does, first to the goal and then to each card that the gate blocks. Text alone approves nothing. */
  onGoal?(state: GoalState, answer: Answer, about: About, context: Context & { gate: string }): Decision;
  onCard?(state: GoalState, card: Card, answer: Answer, about: About, context: Context): Decision;
}

export type GateAbout<About> = Gate & { purpose: About };

export interface Question<About = never, Facts extends unknown[] = never> extends Definition<About, Facts> {
  /** Opens a gate on a card, or with no card on the whole goal. A repeated question joins the open one. */
  ask(state: GoalState, card: Card | null, ...facts: Facts): Decision<Gate>;
  /** Its open gates, in the goal or on one card. */
  open(state: GoalState, card?: Card): GateAbout<About>[];
}

export function question<Facts extends unknown[], About extends object = object>(
  definition: Definition<About, Facts>,
): Question<About, Facts> {
  const { type, word } = definition;
  return {
    ...definition,
    ask(state, card, ...facts) {
      const { about, ...wording } = word(...facts);
      return raise(state, card, { type, ...about }, wording, definition);
    },
    open: (state, card) =>
      (card
        ? gatesOf(state, card).filter(({ purpose }) => purpose.type === type)
        : state.openGates.about(type)) as GateAbout<About>[],
  };
}

const identity = ({ options, purpose }: Asked): string => JSON.stringify([options.map(({ id }) => id), purpose]);
const isAboutTheSame = (open: Gate, asked: Asked): boolean => identity(open) === identity(asked);

function* raise(
  state: GoalState,
  card: Card | null,
  purpose: Gate["purpose"],
  wording: Wording,
  { isSame = isAboutTheSame, isShared }: Pick<Definition<never, never>, "isSame" | "isShared">,
): Decision<Gate> {
  const {
    question,
    options,
    kind = "judgment",
    recommendation = null,
    context = null,
    askedBy = system.name,
  } = wording;
  const blocksGoal = !card && !wording.blocksNothing;
  const asked = { kind, question, options, recommendation, context, purpose };
  const mayJoin = (open: Gate): boolean =>
    card
      ? open.cards.includes(card.key) || (open.cards.length > 0 && (isShared?.(asked) ?? false))
      : open.cards.length === 0 && open.blocksGoal === blocksGoal;
  const same = state.openGates.asking(question).find((open) => mayJoin(open) && isSame(open, asked));
  const key = same?.key ?? `${state.goal.key}-Q${state.gates.size + 1}`;
  if (card) yield* endLease(card, askedBy === card.turns.lease?.holder ? "gated" : "stopped");
  if (!same) {
    yield { type: "gate.opened", card: card?.key, data: { key, ...asked, askedBy, blocksGoal } };
  } else if (card && !same.cards.includes(card.key)) {
    yield { type: "gate.joined", card: card.key, data: { gate: key } };
  }
  // A done card keeps its place while a person is asked whether its acceptance still holds.
  if (card && card.place.column !== "done") yield* moveTo(card, "gated", question);
  return findGate(state, key);
}

export const gatesOf = (state: GoalState, card: Card): Gate[] => card.place.gates.map((key) => findGate(state, key));

export function* withdraw(gates: Gate[], reason: Phrase): Decision {
  for (const { key, cards } of gates) yield { type: "gate.withdrawn", card: cards[0], data: { gate: key, reason } };
}

/** Takes a card from gates that have become moot for it, and withdraws those that then block nothing. */
export function* leaveGates(card: Card, gates: Gate[], reason: Phrase): Decision {
  for (const gate of gates) {
    if (gate.cards.length > 1) yield { type: "gate.left", card: card.key, data: { gate: gate.key } };
    else yield* withdraw([gate], reason);
  }
}

/** `outcome` says what choosing it does. */
export const option = (
  id: string,
  label: Extract<MessageId, `option.${string}`>,
  outcome: Extract<MessageId, `outcome.${string}`> | Message,
): Choice => ({
  id,
  label: { id: label },
  consequence: typeof outcome === "string" ? { id: outcome } : outcome,
});

/** In any question of the server's, it drops the cards that wait. */
export const giveUp = option("drop", "option.giveUp", "outcome.dropped");
export const sendBack = option("reject", "option.sendBack", "outcome.sentBack");

const allThatIsShown = ({ kind, options, recommendation, context, purpose }: Asked): string =>
  JSON.stringify([
    [kind, purpose.type, recommendation, context],
    options.map(({ id, label, consequence }) => [id, label, consequence]),
  ]);

/** Words that mean something else on each card. */
const pointing = /\b(i|me|my|we|us|our|it|its|they|them|their|this|that|these|those|here|ones?)\b|[我它这那此该其]/i;
/** It asks for a fact or a choice. Any other question may be answered with a yes, which would approve for each card. */
const openEnded = /^\W*(which|what|where|when|who|how)\b|哪|什么|多少|如何/i;

const standsAlone = (question: string): boolean => openEnded.test(question) && !pointing.test(question);

/** A person's or an agent's, in their own words. Its answer enters the packet and does nothing else. */
export const ownQuestion = question({
  type: "question",
  word: ({ options = [], ...asked }: QuestionInput, askedBy: string) => ({
    ...asked,
    askedBy,
    options: choicesOf(options),
  }),
  isSame: (open, asked) => allThatIsShown(open) === allThatIsShown(asked),
  // With no context, only its card says what "it" is, or what is being allowed.
  isShared: ({ kind, question, context }) =>
    context !== null || (kind === "judgment" && standsAlone(english(question))),
  leavesWaiting: ({ place }) => place.cameFrom !== "running",
});

export function choicesOf(options: QuestionInput["options"] = []): Choice[] {
  const choices = options.map((given) => (typeof given === "string" ? { id: given, label: given } : given));
  if (new Set(choices.map(({ id }) => id)).size < choices.length) refuseField("options", say("answer.sameIds"));
  return choices;
}
