import { expect, test } from "vitest";
import { temporaryDatabase, testCluster } from "@/e2e/support/postgres";
import { readMigrations } from "@/server/store/migrate";
import { schemaFor } from "../scripts/setup/prisma-client.js";
import { missingSql } from "./diff";

const provider = testCluster ? "postgresql" : "sqlite";
const missing = async (migrations, schema) =>
  missingSql(migrations, schema, testCluster && (await temporaryDatabase()));

test("the migrations build exactly the schema", async () => {
  const sql = await missing(await readMigrations(provider), schemaFor(provider));
  expect(sql, "Write the migration with: npm run migration -- NAME").toBeNull();
});

test("a change to the schema gives a migration that closes the gap, even one that rebuilds a table", async () => {
  const migrations = await readMigrations(provider);
  const schema = schemaFor(provider).replace("model Agent {", 'model Agent {\n  mood String @default("calm")');
  const sql = await missing(migrations, schema);
  expect(sql).toMatch(/"mood" TEXT NOT NULL/);
  expect(await missing([...migrations, { name: "9999_mood", sql }], schema)).toBeNull();
});
