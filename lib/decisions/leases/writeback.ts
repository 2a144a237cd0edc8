import { isoTime, listed, normalised } from "@/lib/core/text";
import { checkDependencies, checkNewCards, fileCard } from "@/lib/decisions/cards/create";
import { checkWatch, startMonitor } from "@/lib/decisions/cards/monitor";
import { proceed, requestVerification } from "@/lib/decisions/cards/submit";
import { askOf, raiseGate } from "@/lib/decisions/flow/gates";
import { endLease, refuseForRole, refuseWhileGated, refuseWhileLanding } from "@/lib/decisions/flow/move";
import { questions } from "@/lib/decisions/flow/questions";
import { concludeRole, hasPlanner, sendToPlanner } from "@/lib/decisions/roles/cards";
import type { Decision } from "@/lib/events/log";
import { refuse, refuseField } from "@/lib/messages/refusal";
import { findAgent } from "@/lib/model/agent";
import { type Card, type Evidence, isClosed } from "@/lib/model/card";
import type { Gate } from "@/lib/model/gate";
import type { Continuation, Question, Watch, Writeback } from "@/lib/model/inputs";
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
      yield* proceed(state, card, `${actor.name} says that it is done.`);
    },

  continue:
    (state, card, _, { actor }) =>
    () =>
      proceed(state, card, `${actor.name} has more to do.`),

  handoff(state, card, { to, needs }, { actor, agents }) {
    const assignee = to === undefined ? null : findAgent(agents, to).name;
    return function* () {
      if (assignee) yield { type: "card.assigned", card: card.key, data: { assignee } };
      if (needs) yield { type: "card.edited", card: card.key, data: { needs } };
      yield* proceed(state, card, `${actor.name} handed it ${assignee ? `to ${assignee}` : "on"}.`);
    };
  },

  ask(state, card, question, { actor }) {
    const ask = askOf(question, actor.name);
    return () => raiseGate(state, card, ask);
  },

  replan:
    (state, card, { reason }, { actor }) =>
    () =>
      hasPlanner(state) && !card.role
        ? sendToPlanner(state, card, `${actor.name} says: ${reason}`)
        : raiseGate(state, card, questions.replan(card, reason, actor.name)),

  monitor(state, card, watch, context) {
    checkWatch(watch, context.now);
    return () => startMonitor(state, card, watch, context);
  },

  blocked(state, card, { on }) {
    const keys = [on].flat();
    checkDependencies(state, keys, "continuation.on", card);
    return function* () {
      yield { type: "card.edited", card: card.key, data: { dependsOn: [...new Set([...card.dependsOn, ...keys])] } };
      yield* proceed(state, card, `It waits for ${listed(keys)}.`);
    };
  },

  split(state, card, { cards }, context) {
    checkNewCards(state, cards, "continuation.cards", card);
    const thirdLevel = state.cards.get(card.parent ?? "")?.parent;
    if (thirdLevel) return () => raiseGate(state, card, questions.split(card, cards, context.actor.name));
    return function* () {
      const { criterion, priority } = card;
      for (const child of cards) {
        yield* fileCard(state, { criterion, priority, ...child, column: "ready", parent: card.key }, context);
      }
      yield* proceed(state, card, `It was split into ${listed(card.children)}.`);
    };
  },
};

function claimedEvidence(state: GoalState, items: Writeback["evidence"], { actor, now }: Context): Evidence[] {
  const pinned = { by: actor.name, at: isoTime(now), revision: state.goal.revision, commit: null, stale: false };
  return (items ?? []).map((item) => ({ kind: "claimed", private: false, ...item, ...pinned }));
}

/** The caller has checked that this is the lease's holder. */
export function* writeBack(state: GoalState, card: Card, writeback: Writeback, context: Context): Decision {
  const { evidence: claimed, usage, followUps = [], ...said } = writeback;
  const { type, ...details } = said.continuation;
  const { role } = card;
  if (role && (type === "split" || type === "monitor" || type === "blocked")) {
    refuseField("continuation.type", "A role card is done with a `result`. It may also continue, hand off or ask.");
  }
  const carryOut =
    role && type === "done"
      ? () => concludeRole(state, card, role, said.result, context)
      : (plans[type] as Plan<Continuation["type"]>)(state, card, details, context);
  checkNewCards(state, followUps, "followUps");

  const evidence = claimedEvidence(state, claimed, context);
  const known = new Set(card.evidence.map((item) => normalised(item.text)));
  const progressed =
    type !== "continue" || followUps.length > 0 || evidence.some((item) => !known.has(normalised(item.text)));
  yield {
    type: "card.written_back",
    card: card.key,
    data: {
      ...said,
      fence: card.lastFence,
      progressed,
      ...(role?.name === "critic" && type === "done" && { sealed: true }),
    },
  };
  if (evidence.length > 0) yield { type: "evidence.recorded", card: card.key, data: { evidence } };
  if (usage && !card.lease?.dispatched) {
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
    refuse("forbidden", `An agent needs ${card.key}'s lease for this. Claim the card, and give its fence.`);
  }
  if (actor.kind === "agent" || (fence !== undefined && fence !== card.lease?.fence)) heldLease(card, fence, context);
  if (isClosed(card)) refuse("illegal_move", `${card.key} is ${card.column}. Reopen it first, by moving it to Ready.`);
  refuseWhileLanding(state, card);
}

export function* gateCard(
  state: GoalState,
  card: Card,
  { fence, ...question }: Question & { fence?: number },
  context: Context,
): Decision<Gate> {
  checkReach(state, card, fence, context);
  return yield* raiseGate(state, card, askOf(question, context.actor.name));
}

export function* monitorCard(
  state: GoalState,
  card: Card,
  { fence, ...watch }: Watch & { fence?: number },
  context: Context,
): Decision {
  checkReach(state, card, fence, context);
  refuseWhileGated(card);
  refuseForRole(card, "watches nothing");
  checkWatch(watch, context.now);
  yield* startMonitor(state, card, watch, context);
}
