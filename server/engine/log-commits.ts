import type { Event } from "@/lib/events/log";
import { log } from "@/server/base/log";
import type { Engine } from "./engine";

type Line<Type> = (data: Extract<Event, { type: Type }>["data"]) => [message: string, fields?: object];

/** What an operator is told. The fields are names, numbers and commits, and never text that a person or agent wrote. */
const lines: { [Type in Event["type"]]?: Line<Type> } = {
  "goal.created": () => ["a goal was created"],
  "goal.status_changed": ({ status }) => ["a goal changed its status", { status }],
  "workspace.moved": () => ["a goal's repository moved"],
  "lease.granted": ({ holder, fence, dispatched }) => ["a turn started", { holder, fence, dispatched }],
  "lease.ended": ({ fence, end }) => ["a lease ended", { fence, end }],
  "turn.faulted": ({ agent, fault, response }) => ["a runner faulted", { agent, fault: fault.kind, response }],
  "turn.settled": ({ work, changed, seconds }) => ["a turn ended", { commit: work, changed, seconds }],
  "verdict.recorded": ({ verdict }) => ["a card was judged", { outcome: verdict.outcome, commit: verdict.candidate }],
  "card.conflicted": () => ["a card conflicts with landed work"],
  "landing.started": ({ commit }) => ["a landing started", { commit }],
  "change.landed": ({ change, commit }) => ["a change landed", { change: change.type, commit }],
  "card.completed": ({ grade }) => ["a card is done", { grade }],
  "card.dropped": ({ kind }) => ["a card was dropped", { kind }],
  "gate.opened": ({ key, kind, purpose }) => ["a gate opened", { gate: key, kind, purpose: purpose.type }],
  "gate.answered": ({ gate }) => ["a gate was answered", { gate }],
  "gate.withdrawn": ({ gate }) => ["a gate was withdrawn", { gate }],
};

/** At the level `info`, logs what has happened once it is durable. */
export function logCommits(engine: Engine): void {
  if (!log.isLevelEnabled("info")) return;
  engine.on("committed", (batch) => {
    for (const [goal, { events }] of batch.changes) {
      for (const { type, data, card, seq, actor } of events) {
        const line = (lines[type] as Line<Event["type"]> | undefined)?.(data);
        if (line) log.info({ event: type, goal, card, seq, by: actor.name, ...line[1] }, line[0]);
      }
    }
  });
}
