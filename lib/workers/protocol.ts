import { z } from "zod";
import { agentName } from "@/lib/agent/agent";
import { usageSchema } from "@/lib/agent/turn";
import { taskSchema } from "./tasks";

export const JOBS_PATH = "/api/v1/jobs";
export const BEAT_MS = 1000;

/** All that a row of the queue holds. The id is a hash of the token. */
export const ticketSchema = z.object({ id: z.uuid(), token: z.string().max(100) });
export type Ticket = z.output<typeof ticketSchema>;

/** Every call names its worker, since a job belongs to the first one that starts it. */
const from = z.strictObject({ worker: agentName });

const relativePath = z.string().refine((path) => !/^\/|(^|\/)\.\.(\/|$)/.test(path), "must stay inside the project");
const copiedFileSchema = z.object({ path: relativePath, base64: z.base64(), executable: z.boolean() });
export type CopiedFile = z.output<typeof copiedFileSchema>;

const reportSchema = z.discriminatedUnion("type", [
  /** The result is parsed by its task's own schema. */
  z.strictObject({ type: z.literal("done"), result: z.unknown() }),
  z.strictObject({ type: z.literal("failed"), detail: z.string().max(8000) }),
  /** Nothing was run: this worker lacks something, so another machine should try. */
  z.strictObject({ type: z.literal("unable"), detail: z.string().max(8000) }),
  /** The worker is stopping, or was restarted. */
  z.strictObject({ type: z.literal("left") }),
]);
export type Report = z.output<typeof reportSchema>;

/** What a worker posts to `JOBS_PATH/:id/NAME` with its job's token, and what it is answered. */
export const jobCalls = {
  start: {
    body: from.extend({ holds: z.array(z.string()).describe("The cards whose worktrees it keeps.") }),
    reply: z.object({
      task: taskSchema,
      remote: z.string().nullable(),
      files: z.array(copiedFileSchema).describe("The workspace's `copy` files."),
      closed: z.array(z.string()).describe("Those of the cards that it holds whose worktrees can go."),
    }),
  },
  beat: {
    body: from.extend({
      begun: z.boolean().describe("It has the code, and the task itself is running."),
      output: z.array(z.strictObject({ seq: z.number().int(), artifact: z.string().max(200), text: z.string() })),
      usage: usageSchema.nullable(),
    }),
    reply: z.object({
      stop: z.string().nullable().describe("Why the task has to stop."),
      turnToken: z.string().nullable().describe("The agent's token. A server that takes over lends a new one."),
      commit: z.string().nullable().describe("The commit that the agent's writeback named, which has to be pushed."),
    }),
  },
  report: { body: from.extend({ report: reportSchema }), reply: z.object({}) },
};

export type JobCall = keyof typeof jobCalls;
export type BodyOf<Call extends JobCall> = z.output<(typeof jobCalls)[Call]["body"]>;
export type ReplyOf<Call extends JobCall> = z.output<(typeof jobCalls)[Call]["reply"]>;
export type Output = BodyOf<"beat">["output"][number];
