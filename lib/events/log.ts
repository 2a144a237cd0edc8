import { z } from "zod";
import type { Actor } from "@/lib/core/actor";
import { rule } from "@/lib/model/fields";
import { cardEvents } from "./card";
import type { EventType } from "./define";
import { forgeEvents } from "./forge";
import { goalEvents } from "./goal";
import { landingEvents } from "./landing";
import { loopEvents } from "./loop";
import { raceEvents } from "./race";
import { scheduleEvents } from "./schedule";
import { turnEvents } from "./turn";
import { upcasters } from "./upcasters";

const eventTypes = {
  ...goalEvents,
  ...cardEvents,
  ...turnEvents,
  ...landingEvents,
  ...loopEvents,
  ...raceEvents,
  ...forgeEvents,
  ...scheduleEvents,
};

export type EventName = keyof typeof eventTypes;
export type DataOf<Name extends EventName> = z.output<(typeof eventTypes)[Name]["schema"]>;
export type Event = { [Name in EventName]: { type: Name; card?: string; data: DataOf<Name> } }[EventName];

export interface Stamp {
  seq: number;
  at: number;
  actor: Actor;
  card?: string;
}

export type Recorded = Event & Stamp;

/**
 * A decision refuses before its first event or not at all. Each event is applied before the decision resumes,
 * so its later steps read the state that its earlier ones made.
 */
export type Decision<Result = void> = Generator<Event, Result, void>;

export function typeOf(event: Event): EventType<Event["data"]> {
  return eventTypes[event.type] as EventType<Event["data"]>;
}

/** Stored with each event. A change of shape adds a step to `upcasters`. */
export const EVENT_VERSION = upcasters.length + 1;

export const isFromNewerVersion = ({ type, version }: { type: string; version: number }): boolean =>
  version > EVENT_VERSION || !Object.hasOwn(eventTypes, type);

/** A stored event's data in today's shape. */
export function upcast(type: string, version: number, data: object): Event["data"] {
  return upcasters
    .slice(version - 1)
    .reduce((older, step) => step[type]?.(older as never) ?? older, data) as Event["data"];
}

/** Redaction, the server's own lines and a program's output can take a text past the bounds on what callers send. */
const isAboutTextBound = (issue: z.core.$ZodIssue): boolean =>
  issue.code === "invalid_format" ||
  issue.message === rule("input.unstorable") ||
  ((issue.code === "too_big" || issue.code === "too_small") && issue.origin !== "number");

/** Throws unless data from outside this install has the shape that its schema gives. */
export function checkStored(schema: z.ZodType, data: unknown): void {
  const issues = schema.safeParse(data).error?.issues.filter((issue) => !isAboutTextBound(issue)) ?? [];
  if (issues.length > 0) throw new z.ZodRealError(issues);
}
