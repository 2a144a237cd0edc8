import { z } from "zod";

/** How much of a running command's output is shown: its end. */
export const LIVE_CHARS = 4000;
export const MOST_RUNS = 64;

/** A check command that holds a slot at this moment. */
export const runningCheckSchema = z.strictObject({
  id: z.string().max(100),
  command: z.string().max(LIVE_CHARS).nullable().describe("Null for the hidden check, whose output is left out too."),
  side: z.enum(["base", "candidate"]).describe("Whose source code it runs on."),
  isSetup: z.boolean(),
  elapsedMs: z.number().min(0),
  output: z.string().max(LIVE_CHARS).describe("The end of its output so far."),
});
export type RunningCheck = z.output<typeof runningCheckSchema>;

/** How far a task's checks have got. It is in memory only, and a worker sends it with each heartbeat. */
export const checkProgressSchema = z.strictObject({
  runs: z.array(runningCheckSchema).max(MOST_RUNS),
  spentMs: z.number().min(0).describe("The time for which its commands have held a slot."),
});
export type CheckProgress = z.output<typeof checkProgressSchema>;
