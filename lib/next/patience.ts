import { agentId } from "@/lib/agent/agent";
import type { Card } from "@/lib/card/card";
import { proceed } from "@/lib/card/flow";
import { waitingOn } from "@/lib/card/view";
import { questions } from "@/lib/gate/questions";
import { raiseGate } from "@/lib/gate/raise";
import { findCard, type GoalState } from "@/lib/goal/state";
import type { Context, Decision } from "@/lib/log/events";
import { cardObstacle, passingObstacle, standingObstacle } from "./obstacles";
import { bestAgent, hasReplacement } from "./peers";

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
