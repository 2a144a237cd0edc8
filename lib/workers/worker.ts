import { z } from "zod";
import { agentName, capabilities } from "@/lib/agent/agent";
import { type TaskType, taskTypes } from "./tasks";

/** A worker, or one of its jobs, that is silent for this long is taken to be gone. */
export const SILENT_SECONDS = 8;

/** What a worker says of itself, every second. */
export const presenceSchema = z.object({
  name: agentName,
  capabilities,
  clients: z.array(z.string()).describe("The programs of the agent clients that it found installed."),
  concurrency: z.number().int().min(1).describe("How many turns it runs at once, and as many checks."),
  version: z.string(),
  problem: z.string().nullable().describe("Why it takes no task at present."),
  stopped: z.boolean(),
});
export type Presence = z.output<typeof presenceSchema>;

export const workerSchema = presenceSchema.omit({ stopped: true }).extend({
  state: z.enum(["up", "blocked", "silent", "stopped"]),
  lastSeenAt: z.string(),
  running: z.array(
    z.object({ task: z.enum(taskTypes), goal: z.string().nullable(), card: z.string().nullable(), since: z.string() }),
  ),
  lastRefusal: z.string().nullable().describe("Why it last handed a task back, until it next finishes one."),
});
export type WorkerView = z.output<typeof workerSchema>;

export function stateOf({ stopped, problem }: Presence, silentSeconds: number): WorkerView["state"] {
  if (stopped) return "stopped";
  return silentSeconds > SILENT_SECONDS ? "silent" : problem ? "blocked" : "up";
}

/** Each lane has its own slots, so that a check never waits for a turn of half an hour. */
export const laneSchema = z.enum(["turn", "check", "light"]);
export type Lane = z.output<typeof laneSchema>;

export function laneOf(type: TaskType): Lane {
  if (type === "turn") return "turn";
  return type === "probe" || type === "long" || type === "test" || type === "held" ? "light" : "check";
}

export function hasRoom({ concurrency }: Pick<Presence, "concurrency">, lane: Lane, running: Lane[]): boolean {
  return lane === "light" || running.filter((other) => other === lane).length < concurrency;
}
