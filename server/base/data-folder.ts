import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import envPaths from "env-paths";

export const DEFAULT_PORT = 4870;

export const defaultDataDir = (): string => envPaths("loopboard", { suffix: "" }).data;

export const defaultWorkerDir = (): string => `${defaultDataDir()}-worker`;

/** Only the server writes this. It has no schema, since loading zod would slow every client command. */
export interface Running {
  pid: number;
  url: string;
  /** Where the pid has its meaning. */
  machine: string;
}

/** Containers on one host can share a name, but each counts its own pids. */
export const thisMachine = (): string =>
  `${hostname()}/${process.platform === "linux" ? readlinkSync("/proc/self/ns/pid") : ""}`;

export const runningFile = (dataDir: string): string => join(dataDir, "server.json");

/** The server that last took this data folder, if its process is still there. */
export function runningServer(dataDir: string): Running | null {
  try {
    const running: Running = JSON.parse(readFileSync(runningFile(dataDir), "utf8"));
    process.kill(running.pid, 0);
    // In a container, each start gets the pid that the last one had.
    return running.pid === process.pid ? null : running;
  } catch {
    return null;
  }
}

/** Says that PostgreSQL holds this folder's data. After a move, the embedded database is kept beside it. */
export const movedMark = (dataDir: string): string => join(dataDir, "moved-to-postgres");

export const transfersFolder = (dataDir: string): string => join(dataDir, "transfers");
