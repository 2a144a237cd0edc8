import { isoTime, listed } from "@/lib/core/text";
import type { Problem } from "@/lib/messages/refusal";
import { type Agent, type Agents, activeAgents, agentId } from "@/lib/model/agent";
import type { Card } from "@/lib/model/card";
import type { Context, GoalState } from "@/lib/model/state";
import { cardObstacle, passingObstacle, standingObstacle } from "./obstacles";

function unfit(state: GoalState, card: Card, agent: Agent): string | null {
  if (agent.scripted && !state.goal.sample) return `${agent.name} is scripted, and works on the sample only.`;
  const lacking = card.needs.filter((need) => !agent.capabilities.includes(need));
  return lacking.length > 0 ? `${card.key} needs ${listed(lacking)}, which ${agent.name} lacks.` : null;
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
  if (!card.avoid) return false;
  const avoidsRunner = Boolean(agents.get(agentId(card.avoid))?.runner);
  const unattended = state.loop || (card.role && state.goal.autopilot);
  const wouldCome = ({ runner }: Agent): boolean => (runner ? avoidsRunner || state.goal.autopilot : !avoidsRunner);
  return otherPeers(state, card, card.avoid, agents).some((peer) => !unattended || wouldCome(peer));
}

/** Why this agent may not have this card. */
export function peerObstacle(state: GoalState, card: Card, agent: Agent, agents: Agents): Problem | null {
  let why = unfit(state, card, agent);
  if (card.assignee && card.assignee !== agent.name) why ??= `${card.key} was handed to ${card.assignee}.`;
  const chosen = agents.get(agentId(state.goal.roles[card.role?.name ?? "executor"]?.agent ?? ""));
  const plays =
    chosen && !card.assignee && chosen.name !== card.avoid && otherPeers(state, card, "", agents).includes(chosen);
  if (plays && chosen !== agent) why ??= `${chosen.name} was chosen to play that role.`;
  if (card.avoid === agent.name && hasReplacement(state, card, agents)) {
    const because = card.role ? `is a critique of ${agent.name}'s own work` : "has failed twice";
    why ??= `${card.key} ${because}, so an agent other than ${agent.name} must take it.`;
  }
  return why ? { code: "not_eligible", detail: `${why} Choose another card or agent.` } : null;
}

/** Why the server cannot start this agent's turn. */
export function dispatchObstacle({ name, runner, health }: Agent, now: number): Problem | null {
  if (!runner) return { code: "not_eligible", detail: `${name} has no runner. It has to claim cards by itself.` };
  if (health.state === "down") {
    return { code: "not_eligible", detail: `${name} is down. Test it on the Agents page. ${health.reason}` };
  }
  if (health.state === "limited" && health.until > now) {
    return { code: "backing_off", detail: `${name} is rate limited. Wait until ${isoTime(health.until)}.` };
  }
  return null;
}

/** The agent that last had the card, else the least busy, else the one with the best verified record. */
export function bestAgent(state: GoalState, card: Card, agents: Agents, now: number): Agent | undefined {
  const handedOff = card.continuation?.type === "handoff";
  const score = ({ name }: Agent): number => {
    const { passed = 0, failed = 0 } = state.records.get(name) ?? {};
    const busy = state.cards.in("running").filter((running) => running.lease?.holder === name).length;
    const familiar = name !== card.lastAgent ? 0 : handedOff ? -1000 : 1000;
    return familiar - busy + (passed + 1) / (passed + failed + 2);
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

function peerWait(state: GoalState, card: Card, { agents, now }: Context): string | null {
  if (card.kind === "monitor") return "Waits for a probe";
  if (card.assignee) return `Waits for ${card.assignee}`;
  if (!card.role && hasReplacement(state, card, agents)) {
    return `Waits for an agent other than ${card.avoid}`;
  }
  const peers =
    card.needs.length > 0 || card.resume || state.goal.autopilot ? otherPeers(state, card, "", agents) : null;
  if (peers?.length === 0)
    return card.needs.length > 0 ? `Waits for an agent with ${listed(card.needs)}` : "Waits for an agent";
  const limited = peers?.every(({ health }) => health.state === "limited" && health.until > now);
  return limited ? "Waits out a rate limit" : null;
}

export function waitingOn(state: GoalState, card: Card, context: Context): string | null {
  if (card.column === "gated") return `Waits for an answer to ${listed(card.gates)}`;
  if (card.column !== "ready") return card.awaits;
  const own = cardObstacle(state, card, context.now);
  const peer = peerWait(state, card, context);
  if (own && !(peer && own.code === "backing_off")) return own.waitingOn;
  return peer ?? (standingObstacle(state) ?? passingObstacle(state, context.now))?.waitingOn ?? null;
}
