import { askAboutDropped, expireProof } from "@/lib/decisions/cards/close";
import { wakeOnTime } from "@/lib/decisions/cards/monitor";
import { fileScheduled, resumeSchedules } from "@/lib/decisions/cards/schedule";
import { proceed } from "@/lib/decisions/cards/submit";
import { resumeWith } from "@/lib/decisions/flow/move";
import { withdraw } from "@/lib/decisions/flow/question";
import { passOnRemarks } from "@/lib/decisions/forge/pulls";
import { advanceQueue } from "@/lib/decisions/landing/stack";

import { claimCard, expireLeases } from "@/lib/decisions/leases/claim";
import { agentDown, askAboutManyTurns, settleTurn } from "@/lib/decisions/leases/settle";
import { advanceLoop, askAboutReviewed } from "@/lib/decisions/loops/advance";
import { checkCriteria } from "@/lib/decisions/loops/criteria";
import { advanceRaces } from "@/lib/decisions/race/race";
import { tidyRoles } from "@/lib/decisions/roles/cards";
import { advanceCritiques } from "@/lib/decisions/roles/critique";
import { advanceExaminations } from "@/lib/decisions/roles/examination";
import { chooseCard, opensRound, reportRound } from "@/lib/decisions/scheduling/next";
import {
  cardObstacle,
  passingObstacle,
  standingObstacle,
  standingObstacleFor,
} from "@/lib/decisions/scheduling/obstacles";
import { bestAgent, dispatchObstacle, peerObstacle } from "@/lib/decisions/scheduling/peers";
import { isSpokenFor, spentRounds } from "@/lib/decisions/scheduling/quota";
import { askAboutLongWaits, askForQuota } from "@/lib/decisions/scheduling/waits";
import type { Decision } from "@/lib/events/log";
import { say } from "@/lib/messages/message";
import { agentId } from "@/lib/model/agent";
import type { Card } from "@/lib/model/card";
import { type Context, findCard, type GoalState } from "@/lib/model/state";
import { withdrawMoot } from "./answer";

/** What follows from any command. `touched` are the cards that it changed. */
export function* react(state: GoalState, touched: ReadonlySet<string>, context: Context): Decision {
  for (const key of touched) {
    const card = findCard(state, key);
    // With no process to stop and no file to save, a turn ends with its lease.
    if (card.turns.current && !card.turns.lease && !card.turns.current.dispatched && !state.goal.workspace) {
      yield* settleTurn(state, card, { fence: card.turns.current.fence, work: null, changed: false }, context);
    }
    yield* askAboutManyTurns(state, card);
    yield* tidyRoles(state, card);
    for (const waiter of card.place.column === "dropped" ? state.cards.dependentsOf(key) : [card]) {
      if (waiter.place.column === "ready") yield* askAboutDropped(state, waiter);
    }
  }
  yield* advanceRaces(state, context);
  yield* advanceExaminations(state, context);
  yield* advanceCritiques(state, context);
  yield* advanceQueue(state);
  yield* passOnRemarks(state);
  yield* askAboutReviewed(state);
  yield* checkCriteria(state, context);
  yield* advanceLoop(state, context);
  yield* resumeSchedules(state, context);
  yield* withdrawMoot(state, context);
  yield* askForQuota(state, context);
  yield* reportRound(state);
}

function nextDispatch(state: GoalState, context: Context): { card: Card; agent: string } | null {
  const { now, agents } = context;
  const resuming = state.cards.group("resuming").filter((cut) => !standingObstacleFor(state, cut));
  const chooses = state.goal.autopilot && !standingObstacle(state);
  if ((resuming.length === 0 && !chooses) || passingObstacle(state, now) || isSpokenFor(state, now)) return null;
  const agentFor = (card: Card): string | undefined => {
    const own = agents.get(agentId(card.turns.resume ?? ""));
    if (own && !own.retired && !dispatchObstacle(own, now) && !peerObstacle(state, card, own, agents)) return own.name;
    return bestAgent(state, card, agents, now)?.name;
  };
  const runnable = (card: Card): boolean =>
    agentFor(card) !== undefined && !(spentRounds(state, true) && opensRound(state, card));
  const card =
    resuming.find((cut) => !cardObstacle(state, cut, now) && runnable(cut)) ??
    (chooses ? chooseCard(state, now, runnable) : undefined);
  const agent = card && agentFor(card);
  return card && agent ? { card, agent } : null;
}

/** What follows from the passing of time. It starts at most one turn, so that goals take turns. */
export function* tick(state: GoalState, context: Context): Decision {
  yield* expireLeases(state, context.now);
  yield* wakeOnTime(state, context.now);
  yield* fileScheduled(state, context);
  yield* expireProof(state, context.now);
  yield* resumeMendedAgents(state, context);
  yield* advanceRaces(state, context);
  yield* advanceExaminations(state, context);
  // A restart forgets whose turn it was.
  yield* advanceQueue(state);
  yield* askAboutLongWaits(state, context);
  const next = nextDispatch(state, context);
  if (next) yield* claimCard(state, next.card, { agent: next.agent }, context);
}

/** A card carries on when its agent passes a probe, but only once: a probe can pass where real work fails. */
export function* resumeMendedAgents(state: GoalState, { agents }: Context): Decision {
  for (const gate of agentDown.open(state)) {
    const agent = agents.get(agentId(gate.purpose.agent));
    if (!agent || agent.retired || agent.health.state === "down" || agent.outages > 1) continue;
    const reason = say("reason.agentMended", { agent: agent.name });
    const cards = gate.cards.map((key) => findCard(state, key));
    yield* withdraw([gate], reason);
    for (const card of cards) {
      yield* proceed(state, card, reason);
      if (card.place.column === "ready") yield* resumeWith(card, agent.name);
    }
  }
}
