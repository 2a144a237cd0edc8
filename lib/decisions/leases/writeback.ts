import { clip, isoTime, normalised } from "@/lib/core/text";
import { refuseAgentsChore } from "@/lib/decisions/cards/chore";
import { checkDependencies, checkNewCards, deepSplit, fileCard, fileChildren } from "@/lib/decisions/cards/create";
import { restatement } from "@/lib/decisions/cards/failure";
import { checkWatch, startMonitor } from "@/lib/decisions/cards/monitor";
import { proposePlan } from "@/lib/decisions/cards/plan";
import { proceed, requestVerification } from "@/lib/decisions/cards/submit";
import { endLease, refuseForRole, refuseWhileGated, refuseWhileLanding } from "@/lib/decisions/flow/move";
import { choicesOf, ownQuestion } from "@/lib/decisions/flow/question";
import { answerIn } from "@/lib/decisions/roles/answerer";
import { concludeRole, hasPlanner, sendToPlanner } from "@/lib/decisions/roles/cards";
import type { Decision } from "@/lib/events/log";
import { listed, say, word } from "@/lib/messages/message";
import { refuse, refuseField } from "@/lib/messages/refusal";
import { english } from "@/lib/messages/render";
import { findAgent } from "@/lib/model/agent";
import { type Card, type Evidence, isClosed } from "@/lib/model/card";
import type { Gate } from "@/lib/model/gate";
import type { Continuation, QuestionInput, Watch, Writeback } from "@/lib/model/inputs";
import { isEntry } from "@/lib/model/race";
import { isAnswerer, isSealed } from "@/lib/model/roles";
import type { Context, GoalState } from "@/lib/model/state";
import { heldLease } from "./claim";

/** Checks the continuation at once, and returns the step that carries it out. */
type Plan<Type extends Continuation["type"]> = (
  state: GoalState,
  card: Card,
  continuation: Omit<Extract<Continuation, { type: Type }>, "type">,
  context: Context,
) => () => Decision<unknown>;

const plans: { [Type in Continuation["type"]]: Plan<Type> } = {
  done: (state, card, _, { actor }) =>
    function* () {
      yield* requestVerification(card, { attempt: true });
      yield* proceed(state, card, say("reason.saysDone", { actor: actor.name }));
    },

  continue:
    (state, card, _, { actor }) =>
    () =>
      proceed(state, card, say("reason.continues", { actor: actor.name })),

  handoff(state, card, { to, needs }, { actor, agents }) {
    const assignee = to === undefined ? null : findAgent(agents, to).name;
    return function* () {
      if (assignee) yield { type: "card.assigned", card: card.key, data: { assignee } };
      if (needs) yield { type: "card.edited", card: card.key, data: { needs } };
      const by = { actor: actor.name };
      yield* proceed(state, card, assignee ? say("reason.handedTo", { ...by, assignee }) : say("reason.handedOn", by));
    };
  },

  ask(state, card, question, { actor }) {
    choicesOf(question.options);
    return () => ownQuestion.ask(state, card, question, actor.name);
  },

  replan:
    (state, card, { reason }, { actor }) =>
    () =>
      hasPlanner(state) && !card.statement.role
        ? sendToPlanner(state, card, say("reason.replanAsked", { actor: actor.name, reason }))
        : restatement.ask(state, card, card, reason, actor.name),

  monitor(state, card, watch, context) {
    checkWatch(watch, context.now);
    return () => startMonitor(state, card, watch, context);
  },

  blocked(state, card, { on }) {
    const keys = [on].flat();
    checkDependencies(state, keys, "continuation.on", card);
    return function* () {
      const dependsOn = [...new Set([...card.statement.dependsOn, ...keys])];
      yield { type: "card.edited", card: card.key, data: { dependsOn } };
      yield* proceed(state, card, say("reason.blocked", { keys: listed(keys) }));
    };
  },

  split(state, card, { cards }, context) {
    checkNewCards(state, cards, "continuation.cards", card);
    refuseAgentsChore(cards, context, "continuation.cards", card);
    const thirdLevel = state.cards.get(card.statement.parent ?? "")?.statement.parent;
    if (thirdLevel) return () => deepSplit.ask(state, card, card, cards, context.actor.name);
    return function* () {
      yield* fileChildren(state, card, cards, context);
      yield* proceed(state, card, say("reason.split", { children: listed(card.statement.children) }));
    };
  },
};

function claimedEvidence(state: GoalState, items: Writeback["evidence"], { actor, now }: Context): Evidence[] {
  const pinned = { by: actor.name, at: isoTime(now), revision: state.goal.revision, commit: null, stale: false };
  return (items ?? []).map((item) => ({ kind: "claimed", private: false, ...item, ...pinned }));
}

/** Each of these would start work that no person has approved. */
function checkPlanningTurn({ continuation: { type }, followUps = [] }: Writeback): void {
  if (type === "split" || type === "monitor") refuseField("continuation.type", say("plan.onlyPlans"));
  if (followUps.length > 0) refuseField("followUps", say("plan.onlyPlans"));
}

/** The caller has checked that this is the lease's holder. */
export function* writeBack(state: GoalState, card: Card, writeback: Writeback, context: Context): Decision {
  const { evidence: claimed, usage, followUps = [], ...said } = writeback;
  const { type, ...details } = said.continuation;
  const { role } = card.statement;
  if (role && (type === "split" || type === "monitor" || type === "blocked")) {
    refuseField("continuation.type", say("role.needsResult"));
  }
  if (isEntry(card) && ["split", "handoff", "blocked", "replan"].includes(type))
    refuseField("continuation.type", say("race.doesItAll"));
  if (isAnswerer(role)) said.result = answerIn(writeback);
  const planning = card.turns.current?.planning;
  if (planning) checkPlanningTurn(writeback);
  const plan = planning && type === "done" ? said.summary : null;
  // Its "done" says nothing about the work, so the log has it as a turn that is to be continued.
  if (plan) Object.assign(said, { summary: clip(plan, 300), continuation: { type: "continue" }, rootCause: undefined });
  const carryOut = plan
    ? () => proposePlan(state, card, plan, context.actor.name)
    : role && type === "done"
      ? () => concludeRole(state, card, role, said.result, context)
      : (plans[type] as Plan<Continuation["type"]>)(state, card, details, context);
  checkNewCards(state, followUps, "followUps");
  refuseAgentsChore(followUps, context, "followUps");

  const evidence = claimedEvidence(state, claimed, context);
  const known = new Set(card.work.evidence.map((item) => normalised(english(item.text))));
  const progressed =
    type !== "continue" || followUps.length > 0 || evidence.some((item) => !known.has(normalised(english(item.text))));
  const seal = isSealed(role) && type === "done" && { sealed: true as const };
  const data = { ...said, fence: card.turns.lastFence, progressed, ...seal };
  yield { type: "card.written_back", card: card.key, data };
  if (evidence.length > 0) yield { type: "evidence.recorded", card: card.key, data: { evidence } };
  if (usage && !card.turns.lease?.dispatched) {
    yield { type: "usage.recorded", card: card.key, data: { ...usage, agent: context.actor.name } };
  } else if (usage) {
    yield { type: "usage.reported", card: card.key, data: usage };
  }
  yield* endLease(card, "writeback");
  for (const followUp of followUps) yield* fileCard(state, followUp, context);
  yield* carryOut();
}

/** An agent needs the lease. A person needs none, but a fence that they do give must be live. */
function checkReach(state: GoalState, card: Card, fence: number | undefined, context: Context): void {
  const { actor } = context;
  if (actor.kind === "agent" && fence === undefined && !actor.turn) {
    refuse("forbidden", say("lease.needed", { card: card.key }));
  }
  if (actor.kind === "agent" || (fence !== undefined && fence !== card.turns.lease?.fence))
    heldLease(card, fence, context);
  if (isClosed(card)) refuse("illegal_move", say("move.isClosed", { card: card.key, column: word(card.place.column) }));
  refuseWhileLanding(state, card);
}

export function* gateCard(
  state: GoalState,
  card: Card,
  { fence, ...question }: QuestionInput & { fence?: number },
  context: Context,
): Decision<Gate> {
  checkReach(state, card, fence, context);
  return yield* ownQuestion.ask(state, card, question, context.actor.name);
}

export function* monitorCard(
  state: GoalState,
  card: Card,
  { fence, ...watch }: Watch & { fence?: number },
  context: Context,
): Decision {
  checkReach(state, card, fence, context);
  refuseWhileGated(card);
  refuseForRole(card, say("role.watchesNothing"));
  if (card.turns.lease?.planning && context.actor.kind === "agent") refuse("illegal_move", say("plan.onlyPlans"));
  checkWatch(watch, context.now);
  yield* startMonitor(state, card, watch, context);
}
