import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Provider } from "@/server/store/database";
import { migrationsFolder, readMigrations } from "@/server/store/migrate";
import { startCluster } from "../scripts/setup/postgres.js";
import { schemaFor } from "../scripts/setup/prisma-client.js";
import { missingSql } from "./diff";

const label = process.argv.slice(2).join("_");
if (!/^[a-z0-9_]+$/.test(label)) {
  console.error("Name the migration in lower-case letters, digits and underscores: npm run migration -- add_memory");
  process.exit(1);
}

async function writeMigration(provider: Provider, url?: string): Promise<void> {
  const migrations = await readMigrations(provider);
  const sql = await missingSql(migrations, schemaFor(provider), url);
  if (sql === null) return console.log(`The ${provider} migrations already match prisma/schema.prisma.`);
  const number = Number.parseInt(migrations.at(-1)?.name ?? "0", 10) + 1;
  const folder = join(migrationsFolder(provider), `${String(number).padStart(4, "0")}_${label}`);
  await mkdir(folder);
  await writeFile(join(folder, "migration.sql"), sql);
  console.log(`${sql}\nWrote ${join(folder, "migration.sql")}. Check that it keeps existing rows, then commit it.`);
}

await writeMigration("sqlite");
const cluster = await startCluster();
await writeMigration("postgresql", cluster.url).finally(cluster.remove);
