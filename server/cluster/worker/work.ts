import { setMaxListeners } from "node:events";
import { mkdir, realpath } from "node:fs/promises";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { messageOf } from "@/lib/core/text";
import { rendered } from "@/lib/messages/render";
import { parse } from "@/lib/model/parse";
import { BEAT_MS } from "@/lib/tasks/protocol";
import { type Presence, presenceSchema, SILENT_SECONDS } from "@/lib/tasks/route";
import { lockDataFolder } from "@/server/base/data-lock";
import { digest } from "@/server/base/digest";
import { log } from "@/server/base/log";
import { version } from "@/server/base/package";
import { every } from "@/server/base/timers";
import { openHost } from "@/server/cluster/host";
import { Queue, WAKE_CHANNEL } from "@/server/cluster/queue";
import { installedClients } from "@/server/execution/runners/registry";
import { problemWithSandbox } from "@/server/execution/sandbox/availability";
import { problemWith } from "./link";
import { FolderRecords } from "./records";
import type { Worker } from "./run-job";
import { Slots } from "./slots";

const CLIENTS_MS = 30_000;
const RETRY_MS = 1000;
const STEP_FAILED = "a step failed, and will be tried again";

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
    capabilities,
    concurrency,
    version,
    clients: await installedClients(),
    problem: await problemWithSandbox(),
    stopped: false,
  });
  const { name } = presence;
  let said: string | undefined;
  const say = (problem: string | null): void => {
    const line = problem ? `The worker ${name} waits: ${problem}` : `The worker ${name} is ready for ${server}`;
    if (line !== said) options.say(line);
    said = line;
  };

  const lock = await lockDataFolder(dataDir);
  const host = { ...(await openHost("worker", dataDir)), checkSlots: concurrency };
  const queue = await awaitQueue(databaseUrl, say);
  await claimName(queue, name, home);
  const stop = new AbortController();
  const stopping = stop.signal;
  setMaxListeners(0, stopping);
  const worker: Worker = { server, name, stopping, host, records: await FolderRecords.open(host) };
  const slots = new Slots(worker, queue, presence);

  void listen(databaseUrl, () => slots.fill(), stopping);
  // A server that is back waits only seconds for a turn that it has taken over.
  const handingIn = every(BEAT_MS, stopping, STEP_FAILED, () => slots.handInLeftWork());
  const detecting = every(CLIENTS_MS, stopping, STEP_FAILED, async () => {
    presence.clients = await installedClients();
  });
  const announcing = every(BEAT_MS, stopping, STEP_FAILED, async () => {
    presence.problem = (await problemWithSandbox()) ?? (await problemWith(server));
    const unheard = await queue.announce(home, presence).then(() => null, unreachable);
    say(unheard ?? rendered(presence.problem));
    slots.fill();
  });

  return async () => {
    stop.abort();
    presence.stopped = true;
    const farewell = (): Promise<void> => queue.announce(home, presence).catch(() => {});
    await Promise.all([farewell(), slots.emptied(), handingIn, detecting, announcing.then(farewell)]);
    await lock.release();
  };
}

/** A wrong password, database or role is final. A database that is down, or has no queue yet, is waited for. */
async function awaitQueue(databaseUrl: string, onWait: (why: string) => void): Promise<Queue> {
  for (; ; await sleep(RETRY_MS)) {
    try {
      return await Queue.open(databaseUrl, "worker");
    } catch (error) {
      if (error instanceof pg.DatabaseError && !/^(57|53|08)/.test(error.code ?? "")) {
        const advice = "Set LOOPBOARD_DATABASE_URL to the URL that `loopboard worker-role` prints.";
        throw new Error(`PostgreSQL refused the worker: ${error.message}. ${advice}`);
      }
      const absent = messageOf(error).includes("pg-boss");
      onWait(absent ? "The database has no queue yet. Start a server on it." : unreachable(error));
    }
  }
}

const unreachable = (error: unknown): string =>
  `PostgreSQL cannot be reached (${(error as NodeJS.ErrnoException).code ?? messageOf(error)}).`;

/** Calls `onOffer` as soon as the server queues a task. It only saves time: the worker also looks every second. */
async function listen(databaseUrl: string, onOffer: () => void, stopping: AbortSignal): Promise<void> {
  while (!stopping.aborted) {
    const client = new pg.Client({ connectionString: databaseUrl, connectionTimeoutMillis: 5000, keepAlive: true });
    const ended = new Promise<void>((resolve) => client.on("error", () => resolve()).on("end", resolve));
    try {
      await client.on("notification", onOffer).connect();
      await client.query(`LISTEN ${WAKE_CHANNEL}`);
      await ended;
    } catch {
      // The worker's own look at the queue reports a database that is down.
    }
    await client.end().catch(() => {});
    await sleep(RETRY_MS);
  }
}
