import type { Agents } from "@/lib/agent/agent";
import { cardEvents } from "@/lib/card/events";
import type { Actor } from "@/lib/core/actor";
import type { Documents } from "@/lib/core/documents";
import { deliveryEvents } from "@/lib/deliver/events";
import { roundEvents } from "@/lib/efficiency/events";
import { findingEvents } from "@/lib/findings/finding";
import { gateEvents } from "@/lib/gate/events";
import { goalEvents } from "@/lib/goal/events";
import { type GoalState, initialState } from "@/lib/goal/state";
import { ladderEvents } from "@/lib/ladder/events";
import { landingEvents } from "@/lib/landing/events";
import { leaseEvents } from "@/lib/lease/events";
import { loopEvents } from "@/lib/loops/loop";
import { monitorEvents } from "@/lib/monitor/events";
import { roleEvents } from "@/lib/roles/events";
import { pinEvents } from "@/lib/sandbox/pins";
import { transferEvents } from "@/lib/transfer/events";
import { trialEvents } from "@/lib/trials/trial";
import { workerEvents } from "@/lib/workers/events";
import type { EventType, Stamp } from "./event-type";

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

export interface Context {
  now: number;
  actor: Actor;
  agents: Agents;
  documents: Documents;
}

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
