import { z } from "zod";
import { say } from "@/lib/messages/message";
import { storedScheduleSchema } from "@/lib/model/schedule";
import { brief, event } from "./define";

const ofSchedule = z.object({ id: z.string() });
const withNextTime = ofSchedule.extend({ nextAt: z.number().nullable() });

export const scheduleEvents = {
  "schedule.set": event(storedScheduleSchema, ({ id, card, paused, problem }) => {
    if (problem) return say("schedule.event.stopped", { id, problem });
    return paused ? say("schedule.event.paused", { id }) : say("schedule.event.set", { id, title: brief(card.title) });
  }),
  "schedule.removed": event(ofSchedule, ({ id }) => say("schedule.event.removed", { id })),
  "schedule.filed": event(withNextTime, ({ id }) => say("schedule.event.filed", { id })),
  "schedule.skipped": event(ofSchedule, ({ id }) => say("schedule.event.skipped", { id })),
  "schedule.resumed": event(withNextTime, ({ id }) => say("schedule.event.resumed", { id })),
};
