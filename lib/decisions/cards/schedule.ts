import { limits } from "@/lib/core/limits";
import type { Decision } from "@/lib/events/log";
import { type Phrase, say } from "@/lib/messages/message";
import { phraseOf, refuse, refuseField } from "@/lib/messages/refusal";
import { type Card, isClosed } from "@/lib/model/card";
import type { CardInput } from "@/lib/model/inputs";
import { type Schedule, type Timing, timeAfter } from "@/lib/model/schedule";
import type { Context, GoalState } from "@/lib/model/state";
import { checkDependencies, checkFields, checkNewCards, createCard } from "./create";

interface TimingInput {
  cron?: string;
  everySeconds?: number;
  timeZone?: string;
}

export function findSchedule({ schedules }: GoalState, id: string): Schedule {
  return schedules.find((one) => one.id === id.toUpperCase()) ?? refuse("not_found", say("schedule.unknown", { id }));
}

/** The card that it filed last, while that is open. */
export function openCardOf({ cards }: GoalState, { lastCard }: Schedule): Card | undefined {
  const card = cards.get(lastCard ?? "");
  return card && !isClosed(card) ? card : undefined;
}

/** With no name it is the server's, which is then kept: a standby or a travelling laptop may be in another. */
function zoneNamed(timeZone?: string): string {
  try {
    const zone = new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
    return timeZone ?? (zone && zone !== "Etc/Unknown" ? zone : "UTC");
  } catch {
    return refuseField("timeZone", say("schedule.unknownZone", { timeZone: timeZone ?? "" }));
  }
}

function checkedTiming({ cron, everySeconds, timeZone }: TimingInput, now: number): Timing & { nextAt: number } {
  if (!cron === !everySeconds) refuseField("cron", say("monitor.oneSchedule"));
  const timing = { cron: cron ?? null, everySeconds: everySeconds ?? null, timeZone: zoneNamed(timeZone), since: now };
  let nextAt: number | null;
  try {
    nextAt = timeAfter(timing, now);
  } catch (error) {
    refuseField("cron", say("monitor.badSchedule", { cause: phraseOf(error) }));
  }
  return { ...timing, nextAt: nextAt ?? refuseField("cron", say("monitor.neverDue")) };
}

/** A tick serves every goal, so a pattern that came from a file must not make it throw. */
function nextTime(schedule: Schedule, now: number): number | null {
  try {
    return timeAfter(schedule, now);
  } catch {
    return null;
  }
}

function checkCard(state: GoalState, card: CardInput): void {
  checkFields(state, card, "card.");
  checkDependencies(state, card.dependsOn ?? [], "card.dependsOn");
  checkNewCards(state, [card]);
}

function* set({ lastCard: _, waiting: __, ...schedule }: Schedule): Decision {
  yield { type: "schedule.set", data: schedule };
}

export function* addSchedule(
  state: GoalState,
  { card, ...timing }: TimingInput & { card: CardInput },
  { now }: Context,
): Decision<string> {
  if (state.schedules.length >= limits.listed) refuse("too_large", say("schedule.tooMany", { most: limits.listed }));
  checkCard(state, card);
  const id = `S${state.schedulesMade + 1}`;
  yield { type: "schedule.set", data: { id, ...checkedTiming(timing, now), card, paused: false, problem: null } };
  return id;
}

/** The times that passed while it was paused are not made up for. */
export function* editSchedule(
  state: GoalState,
  schedule: Schedule,
  {
    card,
    paused = schedule.paused,
    cron,
    everySeconds,
    timeZone,
  }: TimingInput & { card?: CardInput; paused?: boolean },
  { now }: Context,
): Decision {
  if (card) checkCard(state, card);
  const kept = { cron: schedule.cron ?? undefined, everySeconds: schedule.everySeconds ?? undefined };
  const wanted = { ...(cron || everySeconds ? { cron, everySeconds } : kept), timeZone: timeZone ?? schedule.timeZone };
  const isSame =
    wanted.cron === kept.cron && wanted.everySeconds === kept.everySeconds && wanted.timeZone === schedule.timeZone;
  const nextAt = schedule.paused || schedule.waiting ? nextTime(schedule, now) : schedule.nextAt;
  const timing = isSame ? { nextAt } : checkedTiming(wanted, now);
  yield* set({
    ...schedule,
    ...timing,
    card: card ?? schedule.card,
    paused,
    problem: paused ? schedule.problem : null,
  });
}

/** Its card, without a criterion or a dependency that has gone since it was set. */
function cardFor({ goal, cards }: GoalState, { card }: Schedule): CardInput {
  return {
    ...card,
    criterion: goal.criteria.find(({ id }) => id === card.criterion)?.id,
    dependsOn: card.dependsOn?.filter((key) => cards.get(key)?.place.column !== "dropped"),
  };
}

/** Files its card now. Its next time is the first that is still to come, however many have passed. */
export function* runSchedule(state: GoalState, schedule: Schedule, context: Context): Decision<Card> {
  const open = openCardOf(state, schedule);
  if (open) refuse("illegal_move", say("schedule.lastIsOpen", { card: open.key }));
  const card = yield* createCard(state, cardFor(state, schedule), context);
  yield { type: "schedule.filed", card: card.key, data: { id: schedule.id, nextAt: nextTime(schedule, context.now) } };
  return card;
}

function whyNotFiled(state: GoalState, schedule: Schedule): Phrase | null {
  try {
    checkNewCards(state, [cardFor(state, schedule)]);
    return null;
  } catch (error) {
    return phraseOf(error);
  }
}

/** When it is next looked at. In a goal that is not active its time stands, so that resuming files one card. */
export function dueAt({ goal }: GoalState, { paused, waiting, nextAt }: Schedule): number | null {
  return goal.status === "active" && !paused && !waiting ? nextAt : null;
}

export function* fileScheduled(state: GoalState, context: Context): Decision {
  for (const schedule of state.schedules) {
    if ((dueAt(state, schedule) ?? Infinity) > context.now) continue;
    const problem = whyNotFiled(state, schedule);
    if (openCardOf(state, schedule)) yield { type: "schedule.skipped", data: { id: schedule.id } };
    else if (problem) yield* set({ ...schedule, paused: true, problem });
    else yield* runSchedule(state, schedule, context);
  }
}

export function* resumeSchedules(state: GoalState, { now }: Context): Decision {
  for (const schedule of state.schedules) {
    if (schedule.waiting && !openCardOf(state, schedule))
      yield { type: "schedule.resumed", data: { id: schedule.id, nextAt: nextTime(schedule, now) } };
  }
}
