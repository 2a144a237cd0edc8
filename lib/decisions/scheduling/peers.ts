import { hasEnded } from "@/lib/core/columns";
import { listed, moment, type Phrase, say, word } from "@/lib/messages/message";
import type { Problem } from "@/lib/messages/refusal";
import { type Agent, type Agents, activeAgents, agentId } from "@/lib/model/agent";
import type { Card } from "@/lib/model/card";
import type { Context, GoalState } from "@/lib/model/state";
import { meritOf } from "./merit";
import { cardObstacle, passingObstacle, standingObstacleFor } from "./obstacles";
import { isSpokenFor } from "./quota";

export function unfit(state: GoalState, card: Card, agent: Agent): Phrase | null {
  if (agent.scripted && !state.goal.sample) return say("lease.sampleOnly", { agent: agent.name });
  const { entrant = agent.name } = card.statement;
  if (entrant !== agent.name) return say("lease.handedToAnother", { card: card.key, assignee: entrant });
  const lacking = card.statement.needs.filter((need) => !agent.capabilities.includes(need));
  return lacking.length > 0
    ? say("lease.lacksCapability", { card: card.key, lacking: listed(lacking), agent: agent.name })
    : null;
}

export function otherPeers(state: GoalState, card: Card, than: string, agents: Agents): Agent[] {
  return activeAgents(agents).filter(
    (agent) => agent.name !== than && agent.health.state !== "down" && !unfit(state, card, agent),
  );
}

/**
 * Whether the card waits for a peer other than the one it avoids. A loop waits only for one that would come: not for
 * a runner that nothing dispatches, and not, when runners do its work, for an agent that claims by hand.
 */
export function hasReplacement(state: GoalState, card: Card, agents: Agents): boolean {
  if (!card.turns.avoid) return false;
  const avoidsRunner = Boolean(agents.get(agentId(card.turns.avoid))?.runner);
  const unattended = state.loop || (card.statement.role && state.goal.autopilot);
  const wouldCome = ({ runner }: Agent): boolean => (runner ? avoidsRunner || state.goal.autopilot : !avoidsRunner);
  return otherPeers(state, card, card.turns.avoid, agents).some((peer) => !unattended || wouldCome(peer));
}

/** Why this agent may not have this card. */
export function peerObstacle(state: GoalState, card: Card, agent: Agent, agents: Agents): Problem | null {
  let why = unfit(state, card, agent);
  if (card.turns.assignee && card.turns.assignee !== agent.name)
    why ??= say("lease.handedToAnother", { card: card.key, assignee: card.turns.assignee });
  const chosen = agents.get(agentId(state.goal.roles[card.statement.role?.name ?? "executor"]?.agent ?? ""));
  const plays =
    chosen &&
    !card.turns.assignee &&
    chosen.name !== card.turns.avoid &&
    otherPeers(state, card, "", agents).includes(chosen);
  if (plays && chosen !== agent) why ??= say("lease.roleIsCast", { chosen: chosen.name });
  if (card.turns.avoid === agent.name && hasReplacement(state, card, agents)) {
    const because = card.statement.role ? say("lease.ownWork", { agent: agent.name }) : say("lease.failedTwice");
    why ??= say("lease.needsOtherAgent", { card: card.key, because, agent: agent.name });
  }
  return why ? { code: "not_eligible", detail: say("lease.notEligible", { why }) } : null;
}

/** Why the server cannot start this agent's turn. */
export function dispatchObstacle({ name, runner, health }: Agent, now: number): Problem | null {
  if (!runner) return { code: "not_eligible", detail: say("lease.noRunner", { name }) };
  if (health.state === "down") {
    return { code: "not_eligible", detail: say("lease.agentDown", { name, reason: health.reason }) };
  }
  if (health.state === "limited" && health.until > now) {
    return { code: "backing_off", detail: say("lease.agentLimited", { name, time: moment(health.until) }) };
  }
  return null;
}

/** The agent that last had the card, else the least busy, else the one with the best record on this kind of card. */
export function bestAgent(state: GoalState, card: Card, agents: Agents, now: number): Agent | undefined {
  const handedOff = card.work.continuation?.type === "handoff";
  const score = ({ name }: Agent): number => {
    const busy = state.cards.in("running").filter((running) => running.turns.lease?.holder === name).length;
    const familiar = name !== card.turns.lastAgent ? 0 : handedOff ? -1000 : 1000;
    return familiar - busy + meritOf(state, name, card.statement.kind);
  };
  return activeAgents(agents)
    .filter((agent) => !dispatchObstacle(agent, now) && !peerObstacle(state, card, agent, agents))
    .sort((a, b) => score(b) - score(a) || a.createdAt - b.createdAt)[0];
}

const FIRST_PROBE_MS = 5 * 60_000;
const LONGEST_PROBE_MS = 24 * 3_600_000;

/** Each outage with no good turn since the last doubles the wait, so a runner that only seems mended costs little. */
export function isProbeDue({ health, outages }: Agent, now: number): boolean {
  return (
    health.state === "down" &&
    now - health.since >= Math.min(LONGEST_PROBE_MS, FIRST_PROBE_MS * 2 ** Math.max(0, outages - 1))
  );
}

function peerWait(state: GoalState, card: Card, { agents, now }: Context): Phrase | null {
  if (card.statement.kind === "monitor") return say("wait.probe");
  if (card.turns.assignee) return say("event.assigned", { assignee: card.turns.assignee });
  if (!card.statement.role && card.turns.avoid && hasReplacement(state, card, agents)) {
    return say("wait.otherAgent", { avoid: card.turns.avoid });
  }
  const needs = listed(card.statement.needs);
  const peers = needs || card.turns.resume || state.goal.autopilot ? otherPeers(state, card, "", agents) : null;
  if (peers?.length === 0) return needs ? say("wait.capableAgent", { needs }) : say("wait.agent");
  return peers && limitWait(state, card, peers, { agents, now });
}

/** Says whose limit ends first, where every runner that may have the card is at one. */
function limitWait(
  state: GoalState,
  card: Card,
  peers: Agent[],
  { agents, now }: Pick<Context, "agents" | "now">,
): Phrase | null {
  const [first] = peers
    .filter((peer) => peer.runner && !peerObstacle(state, card, peer, agents))
    .map(({ name, health }) => ({ name, until: health.state === "limited" ? health.until : 0 }))
    .sort((a, b) => a.until - b.until);
  if (!first || first.until <= now) return null;
  if (card.attempts.notBefore > now) return say("wait.rateLimit");
  return say("wait.limitEnds", { agent: first.name, time: moment(first.until) });
}

export function waitingOn(state: GoalState, card: Card, context: Context): Phrase | null {
  if (card.place.column === "gated" && hasEnded(state.goal))
    return say("wait.resume", { status: word(state.goal.status) });
  if (card.place.column === "gated") return say("wait.answer", { gates: listed(card.place.gates) });
  if (card.place.column !== "ready") return card.turns.awaits;
  const own = cardObstacle(state, card, context.now);
  const peer = peerWait(state, card, context);
  if (own && !(peer && own.code === "backing_off")) return own.waitingOn;
  const shared = peer ?? (standingObstacleFor(state, card) ?? passingObstacle(state, context.now))?.waitingOn;
  return shared ?? (state.goal.autopilot && isSpokenFor(state, context.now) ? say("wait.charge") : null);
}
