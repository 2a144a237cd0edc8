import { namedAttachments, shareAttachments } from "@/lib/decisions/cards/attachments";
import { dropCard, lostDependency, reconfirmation } from "@/lib/decisions/cards/close";
import { deepSplit, proposedCheck } from "@/lib/decisions/cards/create";
import { restatement, stuck } from "@/lib/decisions/cards/failure";
import { proposedMonitor } from "@/lib/decisions/cards/monitor";
import { planApproval } from "@/lib/decisions/cards/plan";
import { acceptance, proceed } from "@/lib/decisions/cards/submit";
import { deliveryApproval } from "@/lib/decisions/delivery/ask";
import { refuseOnceEnded } from "@/lib/decisions/flow/ended";
import { carryOn, moveTo } from "@/lib/decisions/flow/move";
import { type Answer, giveUp, ownQuestion, type Question, withdraw } from "@/lib/decisions/flow/question";
import { outsideEdit, outsideIssue } from "@/lib/decisions/forge/issues";
import { outsideRemark } from "@/lib/decisions/forge/pulls";
import { arrival } from "@/lib/decisions/goals/arrival";
import { lostBranch, lostRepository } from "@/lib/decisions/landing/history";
import { furtherFailure, inconclusive, quarantine } from "@/lib/decisions/landing/judge";
import { failedChange } from "@/lib/decisions/landing/queue";
import { failedRevert } from "@/lib/decisions/landing/revert";
import { noSandbox } from "@/lib/decisions/leases/sandbox";
import { agentDown } from "@/lib/decisions/leases/settle";
import { proposedGoal, reviewedBatch } from "@/lib/decisions/loops/advance";
import { proposedTerms, uncheckedCriterion } from "@/lib/decisions/loops/build";
import { undecidedRace } from "@/lib/decisions/race/outcome";
import { quotedFinding, untriedFinding } from "@/lib/decisions/roles/findings";
import { proposedTrial } from "@/lib/decisions/roles/trials";
import { longWait, spentQuota } from "@/lib/decisions/scheduling/waits";
import type { Decision } from "@/lib/events/log";
import { labelled, listed, type Phrase, say, word } from "@/lib/messages/message";
import { refuse, refuseField } from "@/lib/messages/refusal";
import type { Card } from "@/lib/model/card";
import type { Choice, Gate } from "@/lib/model/gate";
import { type Context, findCard, type GoalState } from "@/lib/model/state";

/** Every kind of question. */
const questions: Question<object, never>[] = [
  ownQuestion,
  acceptance,
  planApproval,
  reconfirmation,
  lostDependency,
  proposedCheck,
  deepSplit,
  restatement,
  stuck,
  proposedMonitor,
  longWait,
  spentQuota,
  proposedTrial,
  quotedFinding,
  untriedFinding,
  inconclusive,
  quarantine,
  furtherFailure,
  undecidedRace,
  failedChange,
  failedRevert,
  lostBranch,
  lostRepository,
  agentDown,
  noSandbox,
  deliveryApproval,
  outsideIssue,
  outsideEdit,
  outsideRemark,
  arrival,
  proposedGoal,
  proposedTerms,
  uncheckedCriterion,
  reviewedBatch,
];

const byType = new Map(questions.map((kind) => [kind.type, kind]));
const mayBecomeMoot = questions.filter(({ moot }) => moot);

export function kindOf({ key, purpose }: Gate): Question<object, never> {
  const kind = byType.get(purpose.type);
  if (!kind) throw new Error(`${key} is a question of a newer Loopboard's. Upgrade to open this data.`);
  return kind;
}

export function* withdrawMoot(state: GoalState, context: Context): Decision {
  for (const { moot, open } of state.openGates.size > 0 ? mayBecomeMoot : []) {
    for (const gate of open(state)) {
      const reason = moot?.(state, gate.purpose, context);
      if (reason) yield* withdraw([gate], reason);
    }
  }
}

function chosenOption(gate: Gate, option: string | undefined): Choice | undefined {
  const chosen = gate.options.find(({ id }) => id === option);
  if (chosen || (option === undefined && !kindOf(gate).needsOption)) return chosen;
  const ids = gate.options.map(({ id }) => id).join(", ");
  return refuseField("option", ids ? say("answer.chooseOne", { ids }) : say("answer.textOnly"));
}

const letGo = (state: GoalState, card: Card, reason: Phrase): Decision =>
  card.place.leftBacklog || card.place.gates.length > 0
    ? proceed(state, card, reason)
    : moveTo(card, "backlog", reason);

export function* answerGate(
  state: GoalState,
  gate: Gate,
  { attachments: names, ...answer }: Answer & { attachments?: string[] },
  context: Context,
): Decision {
  if (gate.status === "suspended") refuseOnceEnded(state);
  if (gate.status !== "open")
    refuse("illegal_move", say("answer.notOpen", { gate: gate.key, status: word(gate.status) }));
  const { option, text } = answer;
  if (option === undefined && !text && !names?.length) refuseField("option", say("answer.empty"));
  const label = chosenOption(gate, option)?.label;
  const cards = gate.cards.map((key) => findCard(state, key));
  const kind = kindOf(gate);
  kind.check?.(answer, cards, state, gate.purpose);
  const files = namedAttachments(cards[0], names);

  yield* shareAttachments(files, cards);
  const note = option !== undefined && option === kind.takesTextOf ? undefined : text;
  const said = label && note ? labelled(label, note) : (label ?? note ?? "");
  const attachments = files.length > 0 ? files.map(({ name }) => name) : undefined;
  yield {
    type: "gate.answered",
    card: gate.cards[0],
    data: { gate: gate.key, option: option ?? null, text: text || null, said, attachments },
  };
  if (kind.onGoal) {
    // It may reopen cards that the question did not hold.
    const wereDone = [...state.cards.in("done")];
    yield* kind.onGoal(state, answer, gate.purpose, { ...context, gate: gate.key });
    for (const card of wereDone) yield* carryOn(state, card);
  }
  for (const card of cards) {
    if (card.place.column === "dropped") continue;
    if (option === giveUp.id && kind !== ownQuestion) {
      yield* dropCard(state, card, "given_up", text || say("reason.givenUp"));
      continue;
    }
    const waits = kind.leavesWaiting?.(card);
    if (kind.onCard) yield* kind.onCard(state, card, answer, gate.purpose, context);
    if (card.place.column === "gated")
      yield* letGo(state, card, say("reason.answered", { said: said || listed(attachments ?? []) }));
    if (!waits) yield* carryOn(state, card);
  }
}
