import { agentId } from "@/lib/agent/agent";
import type { Card } from "@/lib/card/card";
import { askAboutDropped } from "@/lib/card/close";
import { withdrawOutdatedDelivery } from "@/lib/deliver/delivery";
import { opensRound, reportRound } from "@/lib/efficiency/rounds";
import { questions } from "@/lib/gate/questions";
import { raiseGate } from "@/lib/gate/raise";
import { findCard, type GoalState } from "@/lib/goal/state";
import { landApprovedHead } from "@/lib/landing/queue";
import { expireProof } from "@/lib/landing/staleness";
import { claimCard } from "@/lib/lease/claim";
import { expireLeases } from "@/lib/lease/hold";
import { askAboutManyTurns, settleTurn } from "@/lib/lease/settle";
import type { Context, Decision } from "@/lib/log/events";
import { advanceLoop, askAboutReviewed } from "@/lib/loops/advance";
import { wakeOnTime } from "@/lib/monitor/decide";
import { spentRounds, spentTotal } from "@/lib/quota/limits";
import { advanceCritiques } from "@/lib/roles/critique";
import { tidyRoles } from "@/lib/roles/orphans";
import { chooseCard, roundsBlock } from "./next";
import { cardObstacle, passingObstacle, standingObstacle } from "./obstacles";
import { askAboutLongWaits, resumeMendedAgents } from "./patience";
import { bestAgent, dispatchObstacle, peerObstacle } from "./peers";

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
