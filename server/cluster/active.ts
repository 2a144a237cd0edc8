import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import pRetry from "p-retry";
import { movedMark } from "@/server/base/data-folder";
import { type DataLock, lockDataFolder } from "@/server/base/data-lock";
import type { Host } from "@/server/base/host";
import { log } from "@/server/base/log";
import type { Engine } from "@/server/engine/engine";
import { killTagged } from "@/server/execution/process/tags";
import { databaseName, MOVED_FROM, openShared, openStore } from "@/server/store/open";
import { databaseFile } from "@/server/store/sqlite";
import { prismaStore, type Store } from "@/server/store/store";
import { processTagOf } from "./host";

export interface Active {
  store: Store;
  lock: DataLock;
  /** The same for every server that can stand in for this one. */
  install: string;
}

async function onSqlite(dataDir: string): Promise<Active> {
  if (existsSync(movedMark(dataDir))) {
    const otherwise = existsSync(databaseFile(dataDir))
      ? `To go back to the data as it was before the move, delete ${movedMark(dataDir)}.`
      : "For a new install, pass another --data.";
    throw new Error(`This install is on PostgreSQL. Set LOOPBOARD_DATABASE_URL. ${otherwise}`);
  }
  const lock = await lockDataFolder(dataDir);
  return { lock, store: await openStore(dataDir), install: dataDir };
}

/** Its turns could no longer report, and the next active server will start them again. */
async function abdicate(dataDir: string, cause: Error): Promise<void> {
  log.fatal(cause, "the database's lock was lost, so this server is exiting");
  await killTagged(processTagOf("server", dataDir)).finally(() => process.exit(1));
}

async function onPostgres(dataDir: string, url: string, onWait: (why: string) => Promise<void>): Promise<Active> {
  if (existsSync(databaseFile(dataDir)) && !existsSync(movedMark(dataDir))) {
    throw new Error(
      `${dataDir} holds an embedded install. Run \`loopboard move-to-postgres\`, or pass another --data.`,
    );
  }
  const store = prismaStore(await openShared(url, { onWait, onLost: (cause) => abdicate(dataDir, cause) }));
  // A server that shared this folder may have lost the database's lock a moment before it exits.
  const lock = await pRetry(() => lockDataFolder(dataDir), { retries: 50, minTimeout: 100, factor: 1 });
  await writeFile(movedMark(dataDir), `${databaseName(url)}\n`);
  const moved = (await store.documents()).find(({ kind }) => kind === MOVED_FROM);
  return { store, lock, install: moved?.id ?? new URL(url).pathname };
}

/** Resolves once this process is the only one that may write. On PostgreSQL, it stands by until then. */
export function becomeActive(
  dataDir: string,
  databaseUrl: string | undefined,
  onWait: (why: string) => Promise<void>,
): Promise<Active> {
  return databaseUrl ? onPostgres(dataDir, databaseUrl, onWait) : onSqlite(dataDir);
}

export interface ActiveServer {
  engine: Engine;
  host: Host;
  /** Aborted when the server starts to shut down. */
  stopping: AbortSignal;
}
