import { Cron } from "croner";
import { z } from "zod";
import { clip, clipStart } from "@/lib/core/text";
import { endLease, moveTo } from "@/lib/decisions/flow/move";
import { option, question } from "@/lib/decisions/flow/question";
import type { Decision } from "@/lib/events/log";
import { asSentence, paragraphs, say, word } from "@/lib/messages/message";
import { phraseOf, refuseField } from "@/lib/messages/refusal";
import { english } from "@/lib/messages/render";
import { type Card, isClosed } from "@/lib/model/card";
import { maybeString } from "@/lib/model/fields";
import { describeWatch, type Watch, watchSchema } from "@/lib/model/inputs";
import type { Context, GoalState } from "@/lib/model/state";
import { observed } from "@/lib/state/work";
import { fileCard, needsApproval } from "./create";
import { proceed } from "./submit";

export function nextProbeAt({ everySeconds, cron }: Watch, after: number): number | null {
  if (everySeconds) return after + everySeconds * 1000;
  return cron ? (new Cron(cron).nextRun(new Date(after))?.getTime() ?? null) : null;
}

export function checkWatch(watch: Watch, now: number): void {
  const { command, everySeconds, cron, run, until } = watch;
  if (!command && !run && !until) refuseField("command", say("monitor.nothingToWatch"));
  if (command && run) refuseField("run", say("monitor.probeOrRun"));
  if (command && !everySeconds === !cron) refuseField("everySeconds", say("monitor.oneSchedule"));
  if (!command && (everySeconds || cron)) refuseField("command", say("monitor.needsProbe"));
  if (!cron) return;
  let next: number | null;
  try {
    next = nextProbeAt(watch, now);
  } catch (error) {
    refuseField("cron", say("monitor.badSchedule", { cause: phraseOf(error) }));
  }
  if (next === null) refuseField("cron", say("monitor.neverDue"));
}

export function* startMonitor(state: GoalState, card: Card, watch: Watch, context: Context): Decision {
  yield* endLease(card, context.actor.name === card.turns.lease?.holder ? "writeback" : "stopped");
  if ((watch.command || watch.run) && needsApproval(state, context)) {
    yield* proposedMonitor.ask(state, card, watch, context.actor.name);
    return;
  }
  yield { type: "monitor.started", card: card.key, data: { watch } };
  yield* proceed(state, card, asSentence(describeWatch(watch)));
}

export function* wakeOnTime(state: GoalState, now: number): Decision {
  for (const card of [...state.cards.in("monitoring")]) {
    const until = card.place.monitor?.watch.until;
    if (until && Date.parse(until) <= now) yield* moveTo(card, "ready", say("monitor.timeCame"));
  }
}

export const sightingSchema = z.object({
  /** Of the whole output and the exit code. */
  digest: z.string(),
  exitCode: z.number().nullable(),
  output: z.string(),
  artifact: maybeString,
});
export type Sighting = z.output<typeof sightingSchema>;

function* fileFollowUp(state: GoalState, card: Card, output: string, context: Context): Decision {
  const title = clip(`Look into a change seen by ${card.key}: ${english(card.statement.title)}`, 300);
  // While one follow-up is open, a probe that keeps changing files no more.
  if (state.cards.all.some((other) => other.statement.title === title && !isClosed(other))) return;
  const body = `The probe now prints:\n\n${output}`;
  yield* fileCard(state, { title, body, priority: card.statement.priority }, context);
}

export function* recordSighting(state: GoalState, card: Card, seen: Sighting, context: Context): Decision {
  if (!card.place.monitor) return;
  const { watch, digest: before } = card.place.monitor;
  yield { type: "monitor.scheduled", card: card.key, data: { nextProbeAt: nextProbeAt(watch, context.now) } };
  if (seen.digest === before) return;

  const { exitCode, artifact } = seen;
  const output = clipStart(seen.output, 2000);
  const probed = before === null ? say("monitor.firstResult") : say("monitor.resultChanged");
  const text = watch.run ? say("monitor.runEnded", { exitCode: exitCode ?? word("unknown") }) : probed;
  const commit = card.work.commit ?? state.tip;
  const facts = { text, command: watch.run ?? watch.command, exitCode, output, artifact, commit };
  yield { type: "monitor.saw", card: card.key, data: { digest: seen.digest } };
  yield { type: "evidence.recorded", card: card.key, data: { evidence: [observed(state, context.now, facts)] } };
  if (before === null && !watch.run) return;
  const onChange = watch.onChange ?? (card.statement.kind === "monitor" ? "followUp" : "wake");
  if (onChange === "followUp" && !watch.run) yield* fileFollowUp(state, card, output, context);
  else if (card.place.column === "monitoring") yield* moveTo(card, "ready", asSentence(text));
}

export const proposedMonitor = question({
  type: "monitor",
  about: z.object({ watch: watchSchema }),
  word: (watch: Watch, askedBy: string) => ({
    about: { watch },
    kind: "permission",
    askedBy,
    question: say("question.monitor", { askedBy }),
    context: paragraphs(watch.command ?? watch.run, asSentence(describeWatch(watch))),
    options: [option("approve", "option.approve", "outcome.runsAsYou"), option("deny", "option.deny", "outcome.ready")],
  }),
  *onCard(_, card, { option }, { watch }) {
    if (option === "approve") yield { type: "monitor.started", card: card.key, data: { watch } };
  },
});
