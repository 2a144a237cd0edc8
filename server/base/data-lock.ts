import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import Sqlite from "libsql";
import { runningFile, runningServer, thisMachine } from "./data-folder";

/** Long enough for a process that has just been killed to be gone. */
const WAIT_MS = 500;

/** A connection that is collected as garbage gives up its lock. */
const held = new Set<Sqlite.Database>();

export interface DataLock {
  announce(url: string): Promise<void>;
  release(): Promise<void>;
}

/**
 * One server for one data folder, since each takes itself to be the only writer. An open transaction on an empty
 * database is Node's portable way to a lock of the operating system's, which lasts exactly as long as its process:
 * through a sleep, across containers, and not past a crash. Nothing else in the process may open that file.
 */
export async function lockDataFolder(dataDir: string): Promise<DataLock> {
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  const holder = new Sqlite(join(dataDir, "server.lock"), { timeout: WAIT_MS });
  try {
    holder.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
  } catch (cause) {
    holder.close();
    if ((cause as { code?: string }).code !== "SQLITE_BUSY") throw cause;
    const url = runningServer(dataDir)?.url;
    throw new Error(
      `Another Loopboard${url ? `, at ${url},` : ""} is using ${dataDir}. Stop it, or pass another --data.`,
    );
  }
  held.add(holder);
  const announce = (url: string): Promise<void> =>
    writeFile(runningFile(dataDir), JSON.stringify({ pid: process.pid, url, machine: thisMachine() }));
  await announce("");
  return {
    announce,
    async release() {
      await rm(runningFile(dataDir), { force: true });
      if (held.delete(holder)) holder.close();
    },
  };
}
