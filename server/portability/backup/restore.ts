import { existsSync } from "node:fs";
import { cp, lstat, mkdir, mkdtemp, readdir, realpath, rename, rm, rmdir, symlink, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import Sqlite from "libsql";
import pRetry from "p-retry";
import { isoTime, messageOf } from "@/lib/core/text";
import { isFromNewerVersion } from "@/lib/events/log";
import { listed } from "@/lib/messages/message";
import { refuse, refuseField } from "@/lib/messages/refusal";
import { english } from "@/lib/messages/render";
import { movedMark, runningServer, thisMachine } from "@/server/base/data-folder";
import { type DataLock, lockDataFolder } from "@/server/base/data-lock";
import { workDirOf } from "@/server/base/host";
import { asDraft, refuseDamaged, refuseNewer, sync, unpack } from "@/server/portability/archive";
import { readMigrations } from "@/server/store/migrate";
import { type BackupManifest, backupFormat, DATABASE, keptFolders, RESTORED_FROM } from "./format";

const STOPPING_MS = 60_000;

/** All that belongs to one install's state. The database leaves first and arrives last. */
const state = [DATABASE, `${DATABASE}-wal`, `${DATABASE}-shm`, RESTORED_FROM, ...keptFolders];
const madeFromIt = ["worktrees", "checks", "sessions", "opened", basename(movedMark(""))];

export interface Restored extends Pick<BackupManifest, "madeAt" | "database"> {
  dataDir: string;
  /** Where the folder's earlier content is now. */
  replaced: string | null;
  /** The address of the server that was stopped. */
  stopped: string | null;
}

async function checkDatabase(file: string, { loopboard }: BackupManifest): Promise<void> {
  const known = (await readMigrations("sqlite")).map(({ name }) => name);
  const connection = new Sqlite(file);
  const rows = (sql: string): unknown[][] => {
    try {
      return connection.prepare(sql).raw().all() as unknown[][];
    } catch (error) {
      return refuseDamaged(`Its database cannot be read: ${messageOf(error)}`);
    }
  };
  try {
    const [verdict] = rows("PRAGMA integrity_check(1)").flat();
    if (verdict !== "ok") refuseDamaged(`Its database cannot be read: ${verdict}`);
    const applied = rows(`SELECT "migration_name" FROM "_prisma_migrations"`).flat();
    if (applied.some((name) => !known.includes(String(name)))) refuseNewer(loopboard);
    const events = rows(`SELECT DISTINCT "type", "version" FROM "Event"`) as [string, number][];
    if (events.some(([type, version]) => isFromNewerVersion({ type, version }))) refuseNewer(loopboard);
  } finally {
    connection.close();
  }
}

async function flush(folder: string): Promise<void> {
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) await flush(join(folder, entry.name));
    else if (entry.isFile()) await sync(join(folder, entry.name));
  }
  await sync(folder);
}

async function stage(file: string, staging: string): Promise<BackupManifest> {
  const manifest = await unpack(backupFormat, file, staging);
  if (manifest.database === "sqlite") await checkDatabase(join(staging, DATABASE), manifest);
  for (const { path, target } of manifest.links) {
    const link = join(staging, path);
    const direct = !path.split("/").includes("..") && (await realpath(dirname(link)).catch(() => "")) === dirname(link);
    if (!direct) refuseDamaged(`It holds ${path}, which has no place in it.`);
    await symlink(target, link);
  }
  await writeFile(join(staging, RESTORED_FROM), manifest.dataDir);
  await flush(staging);
  return manifest;
}

/** The lock is tried first, because a pid that a crash left behind may be another program's by now. */
async function takeFolder(dataDir: string, mayStop: boolean): Promise<{ lock: DataLock; stopped: string | null }> {
  const free = await lockDataFolder(dataDir).catch((error: Error) => error);
  if (!(free instanceof Error)) return { lock: free, stopped: null };
  const server = runningServer(dataDir);
  if (!server?.url) throw free;
  if (!mayStop) {
    const advice = "Add --stop to stop it and restore here, or restore beside it with another --data.";
    refuse("illegal_move", `The backup is sound, but the server at ${server.url} is using ${dataDir}. ${advice}`);
  }
  if (server.machine !== thisMachine()) {
    refuse(
      "illegal_move",
      "The server runs in another container or on another machine. Stop it there, then try again.",
    );
  }
  process.kill(server.pid, "SIGTERM");
  const waiting = { retries: Infinity, factor: 1, minTimeout: 100, maxRetryTime: STOPPING_MS };
  const lock = await pRetry(() => lockDataFolder(dataDir), waiting).catch(() =>
    refuse("unavailable", "The server still has the folder, and nothing was changed. Stop it, then try again."),
  );
  return { lock, stopped: server.url };
}

/** A folder that is a link or a mount point, as a shared `artifacts/` is, stays where it is, and its content moves. */
async function move(from: string, to: string): Promise<void> {
  if (!existsSync(to) && !(await lstat(from)).isSymbolicLink()) {
    try {
      return await rename(from, to);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EBUSY") throw error;
    }
  }
  await mkdir(to, { recursive: true });
  const names = await readdir(from);
  for (const name of names) await cp(join(from, name), join(to, name), { recursive: true, verbatimSymlinks: true });
  await flush(to);
  for (const name of names) await rm(join(from, name), { recursive: true });
}

/** Inside the data folder, which may be a mount point and so cannot itself be renamed. */
async function swap(dataDir: string, staging: string): Promise<string | null> {
  const present = [...state, ...madeFromIt].filter((name) => existsSync(join(dataDir, name)));
  const stamp = isoTime(Date.now()).slice(0, 19).replaceAll(":", "");
  const replaced = present.length > 0 ? await mkdtemp(join(dataDir, `replaced-${stamp}-`)) : null;
  if (replaced) {
    // It can be served as it is, or its paths would lead into the data that took its place.
    if (!present.includes(RESTORED_FROM)) await writeFile(join(replaced, RESTORED_FROM), dataDir);
    for (const name of present) await move(join(dataDir, name), join(replaced, name));
    // The cards' folders belong to the log that is leaving, wherever they lie.
    const folders = join(workDirOf(dataDir), "worktrees");
    if (existsSync(folders)) await rename(folders, `${folders}-${basename(replaced)}`);
    await sync(replaced);
  }
  for (const name of state.toReversed()) {
    if (existsSync(join(staging, name))) await move(join(staging, name), join(dataDir, name));
  }
  await sync(dataDir);
  return replaced;
}

function refuseForeignFolder(dataDir: string): void {
  const inTheWay = [...state, ...madeFromIt].filter((name) => existsSync(join(dataDir, name)));
  const ours = [DATABASE, "artifacts", "repositories", RESTORED_FROM].some((name) => inTheWay.includes(name));
  if (inTheWay.length > 0 && !ours) {
    refuseField(
      "--data",
      `${dataDir} is not a data folder, and has its own ${english(listed(inTheWay))}. Give a new folder.`,
    );
  }
}

/** Nothing is stopped or moved until the whole backup has been unpacked and checked. */
export async function restore(file: string, folder: string, { stop }: { stop: boolean }): Promise<Restored> {
  refuseForeignFolder(folder);
  const made = await mkdir(folder, { recursive: true, mode: 0o700 });
  const dataDir = await realpath(folder);
  const staging = await mkdtemp(join(dataDir, ".restoring-"));
  const discard = asDraft(staging);
  try {
    const { madeAt, database } = await stage(file, staging);
    if (database === "postgresql" && existsSync(join(dataDir, DATABASE)) && !existsSync(movedMark(dataDir))) {
      refuseField("--data", `The backup holds no database, and ${dataDir} has one of its own. Give a new folder.`);
    }
    const { lock, stopped } = await takeFolder(dataDir, stop);
    const replaced = await swap(dataDir, staging)
      .catch((cause) => {
        const kept = `What it had moved is in ${join(dataDir, "replaced-*")}.`;
        throw new Error(`The restore stopped part-way: ${messageOf(cause)}. ${kept} Put that right, and run it again.`);
      })
      .finally(() => lock.release());
    return { dataDir, madeAt, database, replaced, stopped };
  } finally {
    discard();
    // It goes only if it is still empty.
    if (made) await rmdir(dataDir).catch(() => {});
  }
}
