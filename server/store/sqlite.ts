import { mkdir, rename, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { PrismaLibSql } from "@prisma/adapter-libsql";
import Sqlite from "libsql";
import type { Database, Statement, Writer } from "./database";
import { PrismaClient } from "./generated/sqlite/client";

/** How long a write waits for another program, such as a backup, to let go of the file. */
const busyTimeoutMs = 5000;

export const databaseFile = (dataDir: string): string => resolve(dataDir, "loopboard.db");

/** Its commits are on disk when they return. */
export function sqliteWriter(file: string): Writer {
  const connection = new Sqlite(file, { timeout: busyTimeoutMs });
  try {
    // Fewer checkpoints copy a busy page less often. They have no bearing on durability.
    connection.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 4000;");
    // On macOS a plain fsync leaves the data in the drive's cache. Elsewhere these do nothing.
    connection.exec("PRAGMA fullfsync = ON; PRAGMA checkpoint_fullfsync = ON;");
  } catch (error) {
    connection.close();
    throw error;
  }

  const prepared = new Map<string, Sqlite.Statement>();
  function runStatement({ sql, values }: Statement): void {
    // A failure rolls back the whole commit, so an insert need not keep copies of pages to undo itself alone.
    const statement = prepared.get(sql) ?? connection.prepare(sql.replace(/^INSERT/, "INSERT OR FAIL"));
    prepared.set(sql, statement);
    statement.run(values);
  }

  function atomically(work: () => void): void {
    connection.exec("BEGIN IMMEDIATE");
    try {
      work();
      connection.exec("COMMIT");
    } catch (error) {
      // A full disk has rolled it back already.
      if (connection.inTransaction) connection.exec("ROLLBACK");
      throw error;
    }
  }

  return {
    provider: "sqlite",
    // One statement too: if it met a locked file by itself, libsql would leave it open, and no later one would commit.
    write: async (statements) => atomically(() => statements.forEach(runStatement)),
    script: async (sql) => atomically(() => connection.exec(sql)),
    rows: async (sql) => connection.prepare(sql).all() as Record<string, unknown>[],
    async keepCopy(name) {
      const copy = join(dirname(file), "backups", `${name}.db`);
      await mkdir(dirname(copy), { recursive: true });
      await rm(`${copy}.part`, { force: true });
      runStatement({ sql: "VACUUM INTO ?", values: [`${copy}.part`] });
      await rename(`${copy}.part`, copy);
    },
    async close() {
      // Leaves the database as one file, which a person can copy.
      await this.rows("PRAGMA wal_checkpoint(TRUNCATE)").catch(() => {});
      prepared.clear();
      connection.close();
    },
  };
}

export function openSqlite(file: string): Database {
  const writer = sqliteWriter(file);
  const adapter = new PrismaLibSql({ url: pathToFileURL(file).href, timeout: busyTimeoutMs });
  return { writer, prisma: new PrismaClient({ adapter, errorFormat: "minimal" }) };
}
