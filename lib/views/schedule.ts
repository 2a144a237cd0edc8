import { z } from "zod";
import { isoTime } from "@/lib/core/text";
import { dueAt, openCardOf } from "@/lib/decisions/cards/schedule";
import { moment, type Phrase, say, word } from "@/lib/messages/message";
import { maybeString, phrase } from "@/lib/model/fields";
import { type Schedule, storedScheduleSchema } from "@/lib/model/schedule";
import type { GoalState } from "@/lib/model/state";

export const scheduleSchema = storedScheduleSchema.omit({ since: true, problem: true }).extend({
  goal: z.string(),
  nextAt: maybeString.describe("Null while it is paused, its goal is not active, or it waits for its last card."),
  lastCard: maybeString.describe("The card that it filed last."),
  lastIsOpen: z.boolean().describe("No card is filed while this holds."),
  standing: phrase.describe("What happens next, in words."),
});
export type ScheduleView = z.output<typeof scheduleSchema>;

function standingOf({ goal }: GoalState, { problem, paused, waiting, lastCard, nextAt }: Schedule): Phrase {
  if (problem) return say("schedule.stopped", { problem });
  if (paused) return say("schedule.paused");
  if (goal.status !== "active") return say("schedule.goalNotActive", { status: word(goal.status) });
  if (waiting) return say("schedule.waiting", { card: lastCard ?? "" });
  return nextAt === null ? say("schedule.over") : say("schedule.next", { time: moment(nextAt) });
}

export function scheduleView(state: GoalState, schedule: Schedule): ScheduleView {
  const { id, cron, everySeconds, timeZone, card, paused, lastCard } = schedule;
  const due = dueAt(state, schedule);
  return {
    ...{ id, goal: state.goal.key, cron, everySeconds, timeZone, card, paused, lastCard },
    nextAt: due === null ? null : isoTime(due),
    lastIsOpen: openCardOf(state, schedule) !== undefined,
    standing: standingOf(state, schedule),
  };
}
