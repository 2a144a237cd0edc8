import { createHash, randomUUID } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { packageRoot } from "@/server/base/package";
import type { Provider, Writer } from "./database";

export interface Migration {
  name: string;
  sql: string;
}

export const migrationsFolder = (provider: Provider): string => join(packageRoot, "prisma", "migrations", provider);

const timeTypes: Record<Provider, string> = { sqlite: "DATETIME", postgresql: "TIMESTAMPTZ" };

/** The table as Prisma defines it, so that Prisma's own tools accept the database. */
const createHistory = (time: string): string => `CREATE TABLE IF NOT EXISTS "_prisma_migrations" (
  "id" TEXT PRIMARY KEY NOT NULL,
  "checksum" TEXT NOT NULL,
  "finished_at" ${time},
  "migration_name" TEXT NOT NULL,
  "logs" TEXT,
  "rolled_back_at" ${time},
  "started_at" ${time} NOT NULL DEFAULT current_timestamp,
  "applied_steps_count" INTEGER NOT NULL DEFAULT 0
)`;

/** The migrations of this build, oldest first. */
export async function readMigrations(provider: Provider): Promise<Migration[]> {
  const folder = migrationsFolder(provider);
  const entries = await readdir(folder, { withFileTypes: true });
  const names = entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
  return Promise.all(
    names.sort().map(async (name) => ({ name, sql: await readFile(join(folder, name, "migration.sql"), "utf8") })),
  );
}

/** Keeps a copy of a database that is in use before it changes it. */
export async function migrate(writer: Writer, migrations: Migration[]): Promise<void> {
  await writer.script(createHistory(timeTypes[writer.provider]));
  const history = await writer.rows(
    `SELECT "migration_name" FROM "_prisma_migrations" WHERE "finished_at" IS NOT NULL`,
  );
  const applied = history.map((row) => String(row.migration_name));
  const unknown = applied.find((name) => !migrations.some((migration) => migration.name === name));
  if (unknown !== undefined) {
    throw new Error(`it was written by a newer Loopboard (migration ${unknown}). Update Loopboard to open it`);
  }
  for (const { name, sql } of migrations.filter((migration) => !applied.includes(migration.name))) {
    if (applied.length > 0) await writer.keepCopy(`before_${name}`);
    const checksum = createHash("sha256").update(sql).digest("hex");
    // A migration and its record share one transaction, so a crash leaves both or neither.
    await writer.script(`${sql}
      ;INSERT INTO "_prisma_migrations" ("id", "checksum", "migration_name", "finished_at", "applied_steps_count")
      VALUES ('${randomUUID()}', '${checksum}', '${name}', current_timestamp, 1);`);
  }
}
