import { z } from "zod";
import { listed, type Phrase, say } from "@/lib/messages/message";
import { agentName, capabilities } from "@/lib/model/agent";
import { maybeString, phrase, strings } from "@/lib/model/fields";
import { type TaskType, taskTypes } from "./tasks";

/** A worker, or one of its jobs, that is silent for this long is taken to be gone. */
export const SILENT_SECONDS = 8;

/** What a worker says of itself, every second. */
export const presenceSchema = z.object({
  name: agentName,
  capabilities,
  clients: strings.describe("The programs of the agent clients that it found installed."),
  concurrency: z.number().int().min(1).describe("How many turns it runs at once, and as many checks."),
  version: z.string(),
  problem: phrase.nullable().describe("Why it takes no task at present."),
  stopped: z.boolean(),
});
export type Presence = z.output<typeof presenceSchema>;

export const workerSchema = presenceSchema.omit({ stopped: true }).extend({
  state: z.enum(["up", "blocked", "silent", "stopped"]),
  lastSeenAt: z.string(),
  running: z.array(z.object({ task: z.enum(taskTypes), goal: maybeString, card: maybeString, since: z.string() })),
  lastRefusal: phrase.nullable().describe("Why it last handed a task back, until it next finishes one."),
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

/** A hidden check often reads files that only the owner's machine has, and agents on a worker could read them. */
export const HIDDEN_CHECKS = "hidden-checks";

/** Who may take the jobs of one queue. As JSON, it is the queue's name. */
export const addressSchema = z.object({
  lane: laneSchema,
  needs: strings,
  client: maybeString,
  worker: maybeString,
});
export type Address = z.output<typeof addressSchema>;

type Abilities = Pick<Presence, "name" | "capabilities" | "clients">;

export function answersTo({ name, capabilities, clients }: Abilities, { needs, client, worker }: Address): boolean {
  const equipped = needs.every((need) => capabilities.includes(need)) && (!client || clients.includes(client));
  return equipped && (!worker || worker === name);
}

export interface Demand extends Pick<Address, "needs" | "client"> {
  lane: Lane;
  /** The worker that has its session, its folder or its cached results. */
  near: string | null;
  /** It can run on `near` only. */
  bound: boolean;
  workersOnly?: boolean;
  /** Why no worker could run it, whoever came. */
  obstacle: Phrase | null;
  /** The workers that have handed it back, with their reasons. */
  refusals: ReadonlyMap<string, Phrase>;
}

export type LiveWorker = Abilities & Pick<Presence, "concurrency"> & { running: Lane[] };

export type Route = { to: "queue"; address: Address } | { to: "server" } | { to: "nobody"; reason: Phrase };

function whyNobody({ needs, client, near, bound, obstacle, refusals }: Demand): Phrase {
  const [refusal] = refusals;
  if (obstacle) return obstacle;
  if (refusal) return say("wait.ableWorker", { refusal: refusal[0], why: refusal[1] });
  if (bound && near) return say("wait.ownWorker", { near });
  const lacking = client ? [...needs, client] : needs;
  return lacking.length > 0 ? say("wait.capableWorker", { lacking: listed(lacking) }) : say("wait.worker");
}

/** Where a task goes, given the workers that are up at this moment. */
export function routeOf(demand: Demand, workers: LiveWorker[], serverRunsTasks: boolean): Route {
  const { lane, client, near, bound, obstacle, refusals } = demand;
  const anyone: Address = { lane, needs: [...new Set(demand.needs)].sort(), client, worker: null };
  const only = (worker: string | null): Address => ({ lane, needs: [], client: null, worker });
  const able = workers.filter(
    (worker) => !obstacle && !refusals.has(worker.name) && answersTo(worker, bound ? only(near) : anyone),
  );
  const [first] = able;
  const runsHere = serverRunsTasks && !bound && !demand.workersOnly;
  if (!first) return runsHere ? { to: "server" } : { to: "nobody", reason: whyNobody(demand) };

  const free = able.filter((worker) => hasRoom(worker, lane, worker.running));
  if (free.some(({ name }) => name === near)) return { to: "queue", address: only(near) };
  // A worker that has handed the task back would take it from the common queue again.
  return { to: "queue", address: refusals.size > 0 ? only((free[0] ?? first).name) : anyone };
}
