import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { messageOf } from "@/lib/core/text";
import { JOBS_PATH } from "@/lib/tasks/protocol";
import { version } from "@/server/base/package";
import { Queue, WAKE_CHANNEL } from "@/server/cluster/queue";

const RETRY_MS = 1000;

/** A wrong password, database or role is final. A database that is down, or has no queue yet, is waited for. */
export async function awaitQueue(databaseUrl: string, onWait: (why: string) => void): Promise<Queue> {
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

export const unreachable = (error: unknown): string =>
  `PostgreSQL cannot be reached (${(error as NodeJS.ErrnoException).code ?? messageOf(error)}).`;

/** Calls `onOffer` as soon as the server queues a task. It only saves time: the worker also looks every second. */
export async function listen(databaseUrl: string, onOffer: () => void, stopping: AbortSignal): Promise<void> {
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

/** Why this worker could not see a job through; null when it could. */
export async function problemWith(server: string): Promise<string | null> {
  try {
    const response = await fetch(`${server}${JOBS_PATH}/version`, { signal: AbortSignal.timeout(5000) });
    const said = (await response.json().catch(() => ({}))) as { version?: string; detail?: string };
    if (response.status === 404) return `${server} is not a Loopboard server on PostgreSQL. Check --server.`;
    if (!response.ok) return `${server} answered ${response.status}. ${said.detail ?? "No server is active there."}`;
    return said.version === version
      ? null
      : `The server is version ${said.version}, and this is ${version}. Match them.`;
  } catch (error) {
    const { cause } = error as { cause?: NodeJS.ErrnoException };
    return `${server} cannot be reached (${cause?.code ?? messageOf(cause ?? error)}).`;
  }
}
