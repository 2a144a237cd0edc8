import type { Actor } from "@/lib/core/actor";
import { EVENT_VERSION, isFromNewerVersion, type Recorded, upcast } from "@/lib/events/log";
import type { Agent } from "@/lib/model/agent";
import { type Documents, documentKinds } from "@/lib/model/documents";
import type { AgentRow, DocumentRow, EventRow } from "@/server/store/store";

export function eventRow(goal: string, event: Recorded, data = JSON.stringify(event.data)): EventRow {
  const { seq, type, at, actor, card = null } = event;
  return { goal, seq, type, version: EVENT_VERSION, at, actorKind: actor.kind, actorName: actor.name, card, data };
}

export function eventOf({ goal, seq, type, version, at, actorKind, actorName, card, data }: EventRow): Recorded {
  if (isFromNewerVersion({ type, version })) {
    throw new Error(`Event ${seq} of ${goal} (${type}) was written by a newer Loopboard. Upgrade to open this data.`);
  }
  const actor = { kind: actorKind, name: actorName } as Actor;
  return { seq, type, at, actor, card: card ?? undefined, data: upcast(type, version, JSON.parse(data)) } as Recorded;
}

export function agentRow({ name, createdAt, ...profile }: Agent): AgentRow {
  return { name, createdAt, profile: JSON.stringify(profile) };
}

export function agentOf({ name, createdAt, profile }: AgentRow): Agent {
  return { name, createdAt, ...JSON.parse(profile) };
}

export function shelve(rows: DocumentRow[]): Documents {
  const shelves = documentKinds.map((kind) => {
    const ofKind = rows.filter((row) => row.kind === kind);
    return [kind, new Map(ofKind.map(({ id, data }) => [id, JSON.parse(data ?? "null")]))];
  });
  return Object.fromEntries(shelves);
}
