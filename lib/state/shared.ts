import { isoTime } from "@/lib/core/text";
import type { Recorded } from "@/lib/events/log";
import { type Agent, type Agents, agentId } from "@/lib/model/agent";
import type { Memory } from "@/lib/model/documents";
import { findGate, type GoalState } from "@/lib/model/state";

/** Agents belong to no one goal, so the engine stores this beside the event that caused it. */
export function agentAfter(agents: Agents, state: GoalState, event: Recorded): Agent | null {
  const agentNamed = (name: unknown): Agent | undefined => agents.get(agentId(String(name ?? "")));
  if (event.type === "turn.faulted") {
    const { fault, response, until } = event.data;
    const agent = agentNamed(event.data.agent);
    if (!agent || response === "retry") return null;
    if (response === "wait") {
      // Another of its turns may have been told of a later reset.
      if (agent.health.state === "limited" && agent.health.until > until) return null;
      return { ...agent, health: { state: "limited", reason: fault.message, until } };
    }
    const outages = agent.outages + Number(agent.health.state !== "down");
    return { ...agent, health: { state: "down", reason: fault.message, since: event.at }, outages };
  }
  if (event.type === "card.written_back") {
    const agent = agentNamed(state.cards.get(event.card ?? "")?.turns.lastAgent);
    return agent?.outages ? { ...agent, outages: 0 } : null;
  }
  if (event.type !== "gate.answered" || event.data.option !== "retry") return null;
  const { purpose } = findGate(state, event.data.gate);
  const agent = purpose.type === "runner" && agentNamed(purpose.agent);
  return agent ? { ...agent, health: { state: "up" } } : null;
}

/** So does memory. */
export function memoriesAfter({ goal }: GoalState, event: Recorded): Memory[] {
  if (event.type !== "lessons.learned") return [];
  const { data, card = null, at } = event;
  return data.lessons.map((lesson, index) => ({
    ...lesson,
    id: `${card}.${index + 1}`,
    goal: goal.key,
    card,
    by: data.by,
    at: isoTime(at),
  }));
}
