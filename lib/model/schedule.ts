import { Cron } from "croner";
import { z } from "zod";
import { line, phrase, seconds } from "./fields";
import { cardInputSchema } from "./inputs";

export const timingFields = {
  cron: line.optional().describe('Such as "0 9 * * MON". Give this or everySeconds.'),
  everySeconds: seconds.optional().describe("Counted from now."),
  timeZone: line.optional().describe("Where cron's times hold, such as Europe/Paris. Default: the server's."),
};

/** As it was last set. */
export const storedScheduleSchema = z.object({
  id: z.string(),
  cron: z.string().nullable(),
  everySeconds: seconds.nullable(),
  timeZone: z.string(),
  /** What `everySeconds` counts from. */
  since: z.number(),
  card: cardInputSchema,
  paused: z.boolean(),
  /** Why the server paused it. */
  problem: phrase.nullable(),
  /** Null: it never comes round again. */
  nextAt: z.number().nullable(),
});

export type Schedule = z.output<typeof storedScheduleSchema> & {
  lastCard: string | null;
  /** Its time came while that card was open. It is given a new time once the card is closed. */
  waiting: boolean;
};

export type Timing = Pick<Schedule, "cron" | "everySeconds" | "timeZone" | "since">;

/** The first of its times that is later than `now`. It throws if the pattern or the zone cannot be read. */
export function timeAfter({ cron, everySeconds, timeZone, since }: Timing, now: number): number | null {
  if (everySeconds) {
    const period = Math.round(everySeconds * 1000);
    return since + (Math.floor((now - since) / period) + 1) * period;
  }
  return new Cron(cron ?? "", { timezone: timeZone }).nextRun(new Date(now))?.getTime() ?? null;
}
