import { setMaxListeners } from "node:events";
import { mkdir, realpath } from "node:fs/promises";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { parse } from "@/lib/model/parse";
import { BEAT_MS } from "@/lib/tasks/protocol";
import { type Presence, presenceSchema, SILENT_SECONDS } from "@/lib/tasks/route";
import { lockDataFolder } from "@/server/base/data-lock";
import { digest } from "@/server/base/digest";
import { log } from "@/server/base/log";
import { version } from "@/server/base/package";
import type { Queue } from "@/server/cluster/queue";
import { installedClients } from "@/server/execution/runners/detect";
import { problemWithSandbox } from "@/server/execution/sandbox/availability";
import { awaitQueue, listen, problemWith, unreachable } from "./connect";
import { openWorkerHost } from "./host";
import { JobLink } from "./link";
import { Journal } from "./records";
import { isFinal, type Worker } from "./run-job";
import { Slots } from "./slots";

const CHORES_MS = 30_000;
const LONGEST_PAUSE_MS = 300_000;

export interface WorkOptions {
  server: string;
  databaseUrl: string;
  dataDir: string;
  name?: string;
  capabilities: string[];
  concurrency: number;
  /** Tells the operator when the worker is ready, and when it is not. */
  say(line: string): void;
}

/** Runs the step now, and then after each pause until the worker stops. */
async function every(ms: number, stopping: AbortSignal, step: () => Promise<void>): Promise<void> {
  while (!stopping.aborted) {
    await step().catch((error) => log.warn(error, "a step failed, and will be tried again"));
    await sleep(ms, undefined, { signal: stopping }).catch(() => {});
  }
}

/** By job: when its work is next offered, and the pause before that. */
type Retries = Map<string, { at: number; pauseMs: number }>;

/**
 * Hands in the work of turns that a crash cut short, or that the server did not get. If its job is still open, the
 * card gets it. What the server turns down is offered again only at the worker's next start.
 */
async function handInLeftWork(worker: Worker, slots: Slots, retries: Retries): Promise<void> {
  for (const entry of worker.journal.owing()) {
    const ticket = entry.owed?.ticket;
    if (!ticket || slots.has(ticket.id)) continue;
    const { at = 0, pauseMs = BEAT_MS / 2 } = retries.get(ticket.id) ?? {};
    if (Date.now() < at) continue;
    if (await problemWith(worker.server)) return;
    const link = new JobLink(worker, ticket);
    const stopBeating = link.keepAlive();
    try {
      await link.beat();
      await worker.journal.deliver(entry, link, link.commit);
      retries.delete(ticket.id);
      link.report({ type: "left" }).catch(() => {});
    } catch (error) {
      const pause = isFinal(error) ? Number.POSITIVE_INFINITY : Math.min(pauseMs * 2, LONGEST_PAUSE_MS);
      retries.set(ticket.id, { at: Date.now() + pause, pauseMs: pause });
      log.warn({ err: error, card: entry.worktree.card }, "a turn's work could not be handed in, and stays here");
    }
    stopBeating();
  }
}

/** A worker that has just died under that name falls silent, and one that is running does not. */
async function claimName(queue: Queue, name: string, home: string): Promise<void> {
  const rival = async (): Promise<boolean> =>
    (await queue.workers()).some(
      (other) => other.name === name && other.home !== home && !other.stopped && other.silentSeconds < SILENT_SECONDS,
    );
  for (let looks = 0; await rival(); await sleep(BEAT_MS)) {
    if (++looks > SILENT_SECONDS) throw new Error(`A worker named ${name} is running already. Pass another --name.`);
  }
}

/** Resolves, once the worker has joined, with the function that stops its tasks, saves their work and reports. */
export async function work(options: WorkOptions): Promise<() => Promise<void>> {
  const { server, databaseUrl, capabilities, concurrency } = options;
  process.on("unhandledRejection", (error) => log.error(error, "a promise failed unhandled"));
  await mkdir(options.dataDir, { recursive: true, mode: 0o700 });
  const dataDir = await realpath(options.dataDir);
  const home = digest(hostname(), dataDir);
  const presence: Presence = parse(presenceSchema, {
    name: options.name ?? `${hostname().slice(0, 40)}-${home.slice(0, 4)}`,
    ...{
      capabilities,
      concurrency,
      version,
      clients: await installedClients(),
      problem: await problemWithSandbox(),
      stopped: false,
    },
  });
  const { name } = presence;
  let said: string | undefined;
  const say = (problem: string | null): void => {
    const line = problem ? `The worker ${name} waits: ${problem}` : `The worker ${name} is ready for ${server}`;
    if (line !== said) options.say(line);
    said = line;
  };

  const lock = await lockDataFolder(dataDir);
  const host = await openWorkerHost(dataDir);
  const queue = await awaitQueue(databaseUrl, say);
  await claimName(queue, name, home);
  const stop = new AbortController();
  const stopping = stop.signal;
  setMaxListeners(0, stopping);
  const worker: Worker = { server, name, stopping, host, journal: await Journal.open(host) };
  const slots = new Slots(worker, queue, presence);

  void listen(databaseUrl, () => slots.fill(), stopping);
  const retries: Retries = new Map();
  // A server that is back waits only seconds for a turn that it has taken over.
  const handingIn = every(BEAT_MS, stopping, () => handInLeftWork(worker, slots, retries));
  const chores = every(CHORES_MS, stopping, async () => {
    presence.clients = await installedClients();
  });
  const announcing = every(BEAT_MS, stopping, async () => {
    presence.problem = (await problemWithSandbox()) ?? (await problemWith(server));
    const unheard = await queue.announce(home, presence).then(() => null, unreachable);
    say(unheard ?? presence.problem);
    slots.fill();
  });

  const shutDown = async (): Promise<void> => {
    stop.abort();
    presence.stopped = true;
    const farewell = (): Promise<void> => queue.announce(home, presence).catch(() => {});
    await Promise.all([farewell(), slots.emptied(), handingIn, chores, announcing.then(farewell)]);
    await lock.release();
  };
  let stopped: Promise<void> | undefined;
  return () => (stopped ??= shutDown());
}
