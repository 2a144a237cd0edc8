import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { bundle, writeWhole } from "./bundle.js";
import { ensurePrismaClient } from "./prisma-client.js";
import { inlinedPackages, precomputedVerbs } from "./quick-start.js";
import { root, say } from "./shell.js";
import { makeWhenStale } from "./stale.js";

const dist = join(root, "dist");
const entry = join(dist, "main.js");

/** A process started from an earlier build may still load that build's chunks. */
const keepOldChunksMs = 7 * 24 * 60 * 60 * 1000;

/** Bundles the command line and the server into dist/ when their source changed. */
export async function ensureServer() {
  await ensurePrismaClient();
  await makeWhenStale({
    folder: root,
    inputs: ["server", "lib", "locales", "scripts/setup", "package.json", "package-lock.json", "tsconfig.json"],
    product: "dist/main.js",
    make: build,
  });
}

async function build() {
  say("building the server");
  const { outputFiles } = await bundle({
    entryPoints: ["./server/cli/main.ts"],
    outdir: dist,
    splitting: true,
    // No subfolders: server/base/package.ts finds the root one folder above whichever chunk holds it.
    chunkNames: "[name]-[hash]",
    sourcemap: true,
    sourcesContent: false,
    plugins: [await precomputedVerbs(), inlinedPackages],
  });
  // The entry goes last, so that it never names a chunk that is not there yet.
  for (const file of outputFiles) if (file.path !== entry) writeWhole(file);
  for (const file of outputFiles) if (file.path === entry) writeWhole(file);
  removeOldChunks();
}

function removeOldChunks() {
  for (const name of readdirSync(dist)) {
    const stats = statSync(join(dist, name), { throwIfNoEntry: false });
    if (stats && Date.now() - stats.mtimeMs > keepOldChunksMs) rmSync(join(dist, name), { force: true });
  }
}
