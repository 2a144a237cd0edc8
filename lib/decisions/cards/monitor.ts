import { Cron } from "croner";
import { clip, clipStart, messageOf } from "@/lib/core/text";
import { raiseGate } from "@/lib/decisions/flow/gates";
import { endLease, moveTo } from "@/lib/decisions/flow/move";
import { questions } from "@/lib/decisions/flow/questions";
import { observed } from "@/lib/events/card";
import type { Decision } from "@/lib/events/log";
import { refuseField } from "@/lib/messages/refusal";
import { type Card, isClosed } from "@/lib/model/card";
import type { Watch } from "@/lib/model/inputs";
import type { Context, GoalState } from "@/lib/model/state";
import { fileCard, needsApproval } from "./create";
import { proceed } from "./submit";

export function nextProbeAt({ everySeconds, cron }: Watch, after: number): number | null {
  if (everySeconds) return after + everySeconds * 1000;
  return cron ? (new Cron(cron).nextRun(new Date(after))?.getTime() ?? null) : null;
}

export function checkWatch(watch: Watch, now: number): void {
  const { command, everySeconds, cron, run, until } = watch;
  if (!command && !run && !until) refuseField("command", "Give a probe, a long command (run) or a time (until).");
  if (command && run) refuseField("run", "Give either a probe or a long command, not both.");
  if (command && !everySeconds === !cron) refuseField("everySeconds", "Give either everySeconds or cron.");
  if (!command && (everySeconds || cron)) refuseField("command", "Give the probe to run on that schedule.");
  if (!cron) return;
  let next: number | null;
  try {
    next = nextProbeAt(watch, now);
  } catch (error) {
    refuseField("cron", `Give a schedule such as "*/15 * * * *". ${messageOf(error)}`);
  }
  if (next === null) refuseField("cron", "That schedule never comes round. Give one that does.");
}

export function describeWatch({ command, everySeconds, cron, run, until }: Watch): string {
  if (run) return "Waits for its long command to end";
  if (command) return everySeconds ? `Probes every ${everySeconds} s` : `Probes at ${cron}`;
  return `Waits until ${until}`;
}

export function* startMonitor(state: GoalState, card: Card, watch: Watch, context: Context): Decision {
  yield* endLease(card, context.actor.name === card.lease?.holder ? "writeback" : "stopped");
  if ((watch.command || watch.run) && needsApproval(state, context)) {
    yield* raiseGate(state, card, questions.monitor(watch, context.actor.name));
    return;
  }
  yield { type: "monitor.started", card: card.key, data: { watch } };
  yield* proceed(state, card, `${describeWatch(watch)}.`);
}

export function* wakeOnTime(state: GoalState, now: number): Decision {
  for (const card of [...state.cards.in("monitoring")]) {
    const until = card.monitor?.watch.until;
    if (until && Date.parse(until) <= now) yield* moveTo(card, "ready", "The time that it waited for has come.");
  }
}

export interface Sighting {
  /** Of the whole output and the exit code. */
  digest: string;
  exitCode: number | null;
  output: string;
  artifact: string | null;
}

function* fileFollowUp(state: GoalState, card: Card, output: string, context: Context): Decision {
  const title = clip(`Look into a change seen by ${card.key}: ${card.title}`, 300);
  // While one follow-up is open, a probe that keeps changing files no more.
  if (state.cards.all.some((other) => other.title === title && !isClosed(other))) return;
  yield* fileCard(state, { title, body: `The probe now prints:\n\n${output}`, priority: card.priority }, context);
}

export function* recordSighting(state: GoalState, card: Card, seen: Sighting, context: Context): Decision {
  if (!card.monitor) return;
  const { watch, digest: before } = card.monitor;
  yield { type: "monitor.scheduled", card: card.key, data: { nextProbeAt: nextProbeAt(watch, context.now) } };
  if (seen.digest === before) return;

  const { exitCode, artifact } = seen;
  const output = clipStart(seen.output, 2000);
  const probed = before === null ? "The probe's first result" : "The probe's result changed";
  const text = watch.run ? `The long command ended with exit code ${exitCode ?? "unknown"}` : probed;
  const facts = {
    text,
    command: watch.run ?? watch.command,
    exitCode,
    output,
    artifact,
    commit: card.work ?? state.tip,
  };
  yield { type: "monitor.saw", card: card.key, data: { digest: seen.digest } };
  yield { type: "evidence.recorded", card: card.key, data: { evidence: [observed(state, context.now, facts)] } };
  if (before === null && !watch.run) return;
  const onChange = watch.onChange ?? (card.kind === "monitor" ? "followUp" : "wake");
  if (onChange === "followUp" && !watch.run) yield* fileFollowUp(state, card, output, context);
  else if (card.column === "monitoring") yield* moveTo(card, "ready", `${text}.`);
}
