import { z } from "zod";
import { addSchedule, editSchedule, findSchedule, runSchedule } from "@/lib/decisions/cards/schedule";
import { line, pageFields, pageOf, pageSchema } from "@/lib/model/fields";
import { cardInputSchema } from "@/lib/model/inputs";
import { timingFields } from "@/lib/model/schedule";
import { goalOf } from "@/lib/model/state";
import { cardSchema, cardView } from "@/lib/views/card";
import { scheduleSchema, scheduleView } from "@/lib/views/schedule";
import { andViewers, command, peers, people, query } from "./declare";
import { ofGoal } from "./goals";

const ofSchedule = ofGoal.extend({ schedule: line });

export const scheduleOperations = {
  createSchedule: command({
    summary: "Have a card filed again and again, but never while the last one is open.",
    route: "POST /goals/:goal/schedules",
    creates: true,
    callers: people,
    input: ofGoal.extend({ ...timingFields, card: cardInputSchema }),
    output: scheduleSchema,
    *decide(state, { goal: _, ...input }, context) {
      const id = yield* addSchedule(state, input, context);
      return () => scheduleView(state, findSchedule(state, id));
    },
  }),

  listSchedules: query({
    summary: "List a goal's schedules, each with its next time and its last card.",
    route: "GET /goals/:goal/schedules",
    callers: andViewers(peers),
    input: ofGoal.extend(pageFields),
    output: pageSchema(scheduleSchema),
    read(goals, input) {
      const state = goalOf(goals, input);
      return pageOf(state.schedules, input, (schedule) => scheduleView(state, schedule));
    },
  }),

  editSchedule: command({
    summary: "Pause, resume or change a schedule. A card replaces the old one whole.",
    route: "PATCH /goals/:goal/schedules/:schedule",
    callers: people,
    input: ofSchedule.extend({ ...timingFields, card: cardInputSchema.optional(), paused: z.boolean().optional() }),
    output: scheduleSchema,
    *decide(state, { goal: _, schedule, ...changes }, context) {
      yield* editSchedule(state, findSchedule(state, schedule), changes, context);
      return () => scheduleView(state, findSchedule(state, schedule));
    },
  }),

  runSchedule: command({
    summary: "File a schedule's card now.",
    route: "POST /goals/:goal/schedules/:schedule/run",
    creates: true,
    callers: people,
    input: ofSchedule,
    output: cardSchema,
    *decide(state, { schedule }, context) {
      const card = yield* runSchedule(state, findSchedule(state, schedule), context);
      return () => cardView(state, card, context);
    },
  }),

  removeSchedule: command({
    summary: "Remove a schedule. The cards that it filed stay.",
    route: "DELETE /goals/:goal/schedules/:schedule",
    callers: people,
    input: ofSchedule,
    output: scheduleSchema,
    *decide(state, input) {
      const view = scheduleView(state, { ...findSchedule(state, input.schedule), nextAt: null });
      yield { type: "schedule.removed", data: { id: view.id } };
      return () => view;
    },
  }),
};
