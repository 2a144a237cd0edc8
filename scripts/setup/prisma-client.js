import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ensureDependencies } from "./dependencies.js";
import { attemptTool, root, SetupError, say } from "./shell.js";
import { makeWhenStale } from "./stale.js";

/** Generates the database clients when the schema or the packages changed. */
export async function ensurePrismaClient() {
  await ensureDependencies();
  await makeWhenStale({
    folder: root,
    inputs: ["prisma/schema.prisma", "node_modules/prisma/package.json"],
    product: "server/store/generated/sqlite/client.ts",
    async make() {
      say("generating the database clients");
      rmSync(join(root, "server/store/generated"), { recursive: true, force: true });
      await Promise.all(["sqlite", "postgresql"].map(generate));
    },
  });
}

/**
 * The one schema, with the provider and the client's folder swapped.
 * @param {string} provider
 */
export function schemaFor(provider) {
  return readFileSync(join(root, "prisma/schema.prisma"), "utf8").replaceAll('sqlite"', `${provider}"`);
}

/** @param {string} provider */
async function generate(provider) {
  // One folder below the root, as the schema is, since it names the client's folder by a relative path.
  const schema = join(root, ".cache", `${provider}.prisma`);
  mkdirSync(join(root, ".cache"), { recursive: true });
  writeFileSync(schema, schemaFor(provider));
  const generated = await attemptTool("prisma/build/index.js", ["generate", "--no-hints", "--schema", schema], {
    stdio: ["ignore", "ignore", "inherit"],
    // Generating never runs the native engine, but Prisma downloads it unless this names an existing file.
    env: { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: "1" },
  });
  if (!generated) throw new SetupError("Prisma could not generate the client. Fix what it reports above.");
}
