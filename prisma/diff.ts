import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { PrismaLibSql } from "@prisma/adapter-libsql";
import { PrismaPg } from "@prisma/adapter-pg";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import type { DiffTarget, SchemaEngine } from "@prisma/schema-engine-wasm";
import pg from "pg";
import { type Migration, migrate } from "@/server/store/migrate";
import { postgresWriter } from "@/server/store/postgres";
import { sqliteWriter } from "@/server/store/sqlite";

/**
 * The SQL that a database still needs after `migrations` to match `schema`, or null if it matches. The database is a
 * temporary SQLite one, or the empty PostgreSQL one at `url`.
 */
export async function missingSql(migrations: Migration[], schema: string, url?: string): Promise<string | null> {
  const folder = await mkdtemp(join(tmpdir(), "loopboard-diff-"));
  const file = join(folder, "scratch.db");
  const writer = url ? await postgresWriter(url, { onWait() {}, onLost() {} }) : sqliteWriter(file);
  try {
    await migrate(writer, migrations);
    const factory = url ? new PrismaPg(catalogPool(url)) : new PrismaLibSql({ url: pathToFileURL(file).href });
    const adapter = bindMigrationAwareSqlAdapterFactory(factory);
    const engine = await (await loadEngine()).new({ datamodels: [["schema.prisma", schema]] }, () => {}, adapter);
    const files = [{ path: "schema.prisma", content: schema }];
    const from: DiffTarget = { tag: "schemaDatasource", files, configDir: "." };
    const to: DiffTarget = { tag: "schemaDatamodel", files };
    const filters = { externalTables: [], externalEnums: [] };
    const { exitCode, stdout } = await engine.diff({ from, to, filters, script: true, exitCode: true });
    return exitCode === 0 ? null : stdout;
  } finally {
    await writer.close();
    await rm(folder, { recursive: true });
  }
}

/** The adapter cannot read three types that only PostgreSQL's catalog uses: "char", name and name[]. They are text. */
function catalogPool(connectionString: string): pg.Pool {
  const asText: Record<number, number> = { 18: 25, 19: 25, 1003: 1009 };
  const pool = new pg.Pool({ connectionString, idleTimeoutMillis: 1 });
  const query = pool.query.bind(pool) as (...args: unknown[]) => Promise<pg.QueryResult>;
  return Object.assign(pool, {
    async query(...args: unknown[]): Promise<pg.QueryResult> {
      const result = await query(...args);
      for (const field of result.fields) field.dataTypeID = asText[field.dataTypeID] ?? field.dataTypeID;
      return result;
    },
  });
}

let engineClass: typeof SchemaEngine | undefined;

/** The package's own entry imports a .wasm file, which Node 20 cannot do without a flag. */
async function loadEngine(): Promise<typeof SchemaEngine> {
  if (engineClass) return engineClass;
  const glueName = "@prisma/schema-engine-wasm/schema_engine_bg";
  const glue = await import(glueName);
  const bytes = await readFile(
    createRequire(import.meta.url)
      .resolve(glueName)
      .replace(/js$/, "wasm"),
  );
  const { instance } = await WebAssembly.instantiate(bytes, { "./schema_engine_bg.js": glue });
  glue.__wbg_set_wasm(instance.exports);
  (instance.exports.__wbindgen_start as () => void)();
  engineClass = glue.SchemaEngine as typeof SchemaEngine;
  return engineClass;
}
