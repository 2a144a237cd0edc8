import { type Agent, type Agents, agentId } from "@/lib/model/agent";
import { type Context, type GoalState, initialState } from "@/lib/model/state";
import { cardEvents, ladderEvents, monitorEvents } from "./card";
import type { EventType, Stamp } from "./define";
import { gateEvents } from "./gate";
import { deliveryEvents, goalEvents, pinEvents, roundEvents, transferEvents } from "./goal";
import { landingEvents } from "./landing";
import { findingEvents, loopEvents, roleEvents, trialEvents } from "./loop";
import { leaseEvents, workerEvents } from "./turn";

/** Stored with each event. A change of shape takes a new version, and the old one is still read. */
export const EVENT_VERSION = 1;

const eventTypes = {
  ...goalEvents,
  ...cardEvents,
  ...leaseEvents,
  ...workerEvents,
  ...gateEvents,
  ...landingEvents,
  ...ladderEvents,
  ...monitorEvents,
  ...roundEvents,
  ...roleEvents,
  ...trialEvents,
  ...findingEvents,
  ...loopEvents,
  ...deliveryEvents,
  ...transferEvents,
  ...pinEvents,
};
type EventTypes = typeof eventTypes;

export type Event = {
  [Name in keyof EventTypes]: {
    type: Name;
    card?: string;
    data: EventTypes[Name] extends EventType<infer Data> ? Data : never;
  };
}[keyof EventTypes];

export type Recorded = Event & Stamp;

/**
 * A decision refuses before its first event or not at all. Each event is applied before the decision resumes,
 * so its later steps read the state that its earlier ones made.
 */
export type Decision<Result = void> = Generator<Event, Result, void>;

export const isFromNewerVersion = ({ type, version }: { type: string; version: number }): boolean =>
  version > EVENT_VERSION || !Object.hasOwn(eventTypes, type);

export function typeOf(event: Event): EventType<Event["data"]> {
  return eventTypes[event.type] as EventType<Event["data"]>;
}

/** Changes the state in place, in time that does not grow with the board. */
export function evolve(before: GoalState | undefined, event: Recorded): GoalState {
  const state =
    event.type === "goal.created" ? initialState(event.data.goal, event.data.tip, event.actor.name) : before;
  if (!state) throw new Error(`The log starts with ${event.type}, not with a goal.`);
  typeOf(event).apply(state, event.data, event);
  state.seq = event.seq;
  return state;
}

/** Runs a decision to its end, and hands over each event once it is applied, with its data as JSON. */
export function enact<Result>(
  state: GoalState,
  decision: Decision<Result>,
  { now, actor }: Context,
  onEvent: (event: Recorded, json: string) => void,
): Result {
  const by = { kind: actor.kind, name: actor.name };
  for (let step = decision.next(); ; step = decision.next()) {
    if (step.done) return step.value;
    const seq = typeOf(step.value).transient ? state.seq : state.seq + 1;
    // It is applied as it will be read back, so that an undefined field cannot set memory and the log apart.
    const { type, card, data } = step.value;
    const json = JSON.stringify(data);
    const event = { type, card, data: JSON.parse(json), seq, at: now, actor: by } as Recorded;
    evolve(state, event);
    onEvent(event, json);
  }
}

/** Agents belong to no one goal, so the engine stores this beside the event that caused it. */
export function agentAfter(agents: Agents, state: GoalState, event: Recorded): Agent | null {
  const changed = (
    name: string | null | undefined,
    changes: (agent: Agent) => Partial<Agent> | false,
  ): Agent | null => {
    const agent = agents.get(agentId(name ?? ""));
    const changing = agent && changes(agent);
    return changing ? { ...agent, ...changing } : null;
  };
  switch (event.type) {
    case "turn.faulted": {
      const { agent, fault, response, until } = event.data;
      const reason = fault.message;
      if (response === "wait") return changed(agent, () => ({ health: { state: "limited", reason, until } }));
      const down = { state: "down", reason, since: event.at } as const;
      return changed(
        agent,
        ({ health, outages }) =>
          response === "down" && { health: down, outages: outages + Number(health.state !== "down") },
      );
    }
    case "card.written_back":
      return changed(state.cards.get(event.card ?? "")?.lastAgent, ({ outages }) => outages > 0 && { outages: 0 });
    case "gate.answered": {
      const purpose = state.gates.get(event.data.gate)?.purpose;
      return purpose?.type === "runner" && event.data.option === "retry"
        ? changed(purpose.agent, () => ({ health: { state: "up" } }))
        : null;
    }
    default:
      return null;
  }
}
