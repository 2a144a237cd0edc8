import { mkdir } from "node:fs/promises";
import { messageOf } from "@/lib/core/text";
import type { Database } from "./database";
import { migrate, readMigrations } from "./migrate";
import type { LockWatcher } from "./postgres";
import { databaseFile, openSqlite } from "./sqlite";
import { prismaStore, type Store } from "./store";

async function migrated<Opened extends Database>(database: Opened): Promise<Opened> {
  try {
    await migrate(database.writer, await readMigrations(database.writer.provider));
    return database;
  } catch (error) {
    await database.writer.close();
    throw error;
  }
}

/** Opens the database in the data folder, creating and migrating it as needed. */
export async function openEmbedded(dataDir: string): Promise<Database> {
  const file = databaseFile(dataDir);
  try {
    await mkdir(dataDir, { recursive: true, mode: 0o700 });
    return await migrated(openSqlite(file));
  } catch (cause) {
    const advice = "To use another data folder, pass --data.";
    throw new Error(`Cannot open the database ${file}: ${messageOf(cause)}. ${advice}`, { cause });
  }
}

/** The kind of the document whose id is a moved install's old data folder, which still names its browsers' token. */
export const MOVED_FROM = "moved_from";

/** Without the password. */
export function databaseName(url: string): string {
  const { host, pathname } = new URL(url);
  return host + pathname;
}

/** Waits until this process holds the PostgreSQL database's lock, then migrates it as needed. */
export async function openShared(
  url: string,
  watcher: LockWatcher,
): ReturnType<typeof import("./postgres").openPostgres> {
  const { openPostgres } = await import("./postgres");
  try {
    return await migrated(await openPostgres(url, watcher));
  } catch (cause) {
    const advice = "Check LOOPBOARD_DATABASE_URL.";
    throw new Error(`Cannot open the database ${databaseName(url)}: ${messageOf(cause)}. ${advice}`, { cause });
  }
}

export const openStore = async (dataDir: string): Promise<Store> => prismaStore(await openEmbedded(dataDir));
