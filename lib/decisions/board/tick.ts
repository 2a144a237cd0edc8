import { askAboutDropped, expireProof } from "@/lib/decisions/cards/close";
import { wakeOnTime } from "@/lib/decisions/cards/monitor";
import { proceed } from "@/lib/decisions/cards/submit";
import { withdrawOutdatedDelivery } from "@/lib/decisions/delivery/ask";
import { raiseGate } from "@/lib/decisions/flow/gates";
import { questions } from "@/lib/decisions/flow/questions";
import { landApprovedHead } from "@/lib/decisions/landing/queue";
import { claimCard, expireLeases } from "@/lib/decisions/leases/claim";
import { askAboutManyTurns, settleTurn } from "@/lib/decisions/leases/settle";
import { advanceLoop, askAboutReviewed } from "@/lib/decisions/loops/advance";
import { tidyRoles } from "@/lib/decisions/roles/cards";
import { advanceCritiques } from "@/lib/decisions/roles/critique";
import { chooseCard, opensRound, reportRound, roundsBlock } from "@/lib/decisions/scheduling/next";
import { cardObstacle, passingObstacle, standingObstacle } from "@/lib/decisions/scheduling/obstacles";
import { bestAgent, dispatchObstacle, hasReplacement, peerObstacle, waitingOn } from "@/lib/decisions/scheduling/peers";
import { spentRounds, spentTotal } from "@/lib/decisions/scheduling/quota";
import type { Decision } from "@/lib/events/log";
import { agentId } from "@/lib/model/agent";
import type { Card } from "@/lib/model/card";
import { type Context, findCard, type GoalState } from "@/lib/model/state";

function* watchQuota(state: GoalState, context: Context): Decision {
  const waiting = state.goal.status === "active" && state.cards.in("ready").length > 0;
  const spent = waiting && (spentTotal(state) ?? spentRounds(state, false) ?? roundsBlock(state, context));
  const [open] = state.openGates.about("quota");
  if (spent && !open) yield* raiseGate(state, null, questions.quota(spent));
  if (open && !spent) yield { type: "gate.withdrawn", data: { gate: open.key, reason: "No work waits for quota." } };
}

/** What follows from any command. `touched` are the cards that it changed. */
export function* react(state: GoalState, touched: ReadonlySet<string>, context: Context): Decision {
  for (const key of touched) {
    const card = findCard(state, key);
    // With no process to stop and no file to save, a turn ends with its lease.
    if (card.turn && !card.lease && !card.turn.dispatched && !state.goal.workspace) {
      yield* settleTurn(state, card, { fence: card.turn.fence, work: null, changed: false }, context);
    }
    yield* askAboutManyTurns(state, card);
    yield* tidyRoles(state, card);
    for (const waiter of card.column === "dropped" ? state.cards.dependentsOf(key) : [card]) {
      if (waiter.column === "ready") yield* askAboutDropped(state, waiter);
    }
  }
  yield* advanceCritiques(state, context);
  yield* landApprovedHead(state);
  yield* askAboutReviewed(state);
  yield* advanceLoop(state, context);
  yield* withdrawOutdatedDelivery(state);
  yield* watchQuota(state, context);
  yield* reportRound(state);
}

function nextDispatch(state: GoalState, context: Context): { card: Card; agent: string } | null {
  const { now, agents } = context;
  if (standingObstacle(state) || passingObstacle(state, now)) return null;
  const agentFor = (card: Card): string | undefined => {
    const own = agents.get(agentId(card.resume ?? ""));
    if (own && !own.retired && !dispatchObstacle(own, now) && !peerObstacle(state, card, own, agents)) return own.name;
    return bestAgent(state, card, agents, now)?.name;
  };
  const runnable = (card: Card): boolean =>
    agentFor(card) !== undefined && !(spentRounds(state, true) && opensRound(state, card, context));
  const card =
    state.cards.group("resuming").find((cut) => !cardObstacle(state, cut, now) && runnable(cut)) ??
    (state.goal.autopilot ? chooseCard(state, now, runnable) : undefined);
  const agent = card && agentFor(card);
  return card && agent ? { card, agent } : null;
}

/** What follows from the passing of time. It starts at most one turn, so that goals take turns. */
export function* tick(state: GoalState, context: Context): Decision {
  yield* expireLeases(state, context.now);
  yield* wakeOnTime(state, context.now);
  yield* expireProof(state, context.now);
  yield* resumeMendedAgents(state, context);
  yield* askAboutLongWaits(state, context);
  const next = nextDispatch(state, context);
  if (next) yield* claimCard(state, next.card, { agent: next.agent }, context);
}

const PATIENCE_MS = 3_600_000;

/** Autopilot has nothing in flight, nothing that will end by itself, and no question out. */
function isStalled(state: GoalState, { now, agents }: Context): boolean {
  const { goal, cards, openGates } = state;
  if (!goal.autopilot || openGates.size > 0 || cards.in("running").length + cards.in("verifying").length > 0)
    return false;
  const limited = [...agents.values()].some(({ health }) => health.state === "limited" && health.until > now);
  return !limited && !standingObstacle(state) && !passingObstacle(state, now);
}

/** Nothing waits for ever in silence: a card that no one present can take asks a person after an hour. */
export function* askAboutLongWaits(state: GoalState, context: Context): Decision {
  const { now, agents } = context;
  if (state.goal.status !== "active") return;
  const overdue = (card: Card): boolean => now - card.waitingSince >= PATIENCE_MS && card.kind !== "monitor";
  const lacksOnlyAnAgent = (card: Card): boolean =>
    !cardObstacle(state, card, now) && !bestAgent(state, card, agents, now);
  const ask = (card: Card): Decision<unknown> =>
    raiseGate(state, card, questions.peer(card, waitingOn(state, card, context)));
  for (const card of state.cards.group("awaitingPeer")) {
    const named = card.assignee !== null || hasReplacement(state, card, agents);
    if (overdue(card) && named && lacksOnlyAnAgent(card)) yield* ask(card);
  }
  if (!isStalled(state, context)) return;
  const waitsForParked = (card: Card): boolean =>
    card.dependsOn.some((key) => findCard(state, key).column === "backlog");
  const stranded = state.cards
    .in("ready")
    .find((card) => overdue(card) && (waitsForParked(card) || lacksOnlyAnAgent(card)));
  if (stranded) yield* ask(stranded);
}

/** A card carries on when its agent passes a probe, but only once: a probe can pass where real work fails. */
export function* resumeMendedAgents(state: GoalState, { agents }: Context): Decision {
  for (const { key, purpose, cards: keys } of state.openGates.about("runner")) {
    const agent = agents.get(agentId(purpose.agent));
    if (!agent || agent.retired || agent.health.state === "down" || agent.outages > 1) continue;
    yield { type: "gate.withdrawn", card: keys[0], data: { gate: key, reason: `${agent.name} works again.` } };
    for (const card of keys.map((blocked) => findCard(state, blocked))) {
      yield* proceed(state, card, `${agent.name} works again.`);
      if (card.column === "ready") yield { type: "card.resuming", card: card.key, data: { agent: agent.name } };
    }
  }
}
