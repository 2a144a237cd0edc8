import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bundle, importSource, writeWhole } from "./bundle.js";
import { ensurePrismaClient } from "./prisma-client.js";
import { root, say } from "./shell.js";
import { makeWhenStale } from "./stale.js";

const dist = join(root, "dist");
const entry = join(dist, "main.js");

/** A process started from an earlier build may still load that build's chunks. */
const keepOldChunksMs = 7 * 24 * 60 * 60 * 1000;

/** @param {string} folder */
const manifestOf = (folder) => JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8"));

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

/**
 * Only `dependencies` stay imports. Every other package is copied in, since finding and reading
 * their thousand files would be half of a start.
 */
export async function bundleServer() {
  const { verbs } = await importSource("server/cli/verbs/table.ts");
  const { en } = await importSource("locales/en/index.ts");
  return bundle({
    entryPoints: {
      main: "./server/cli/main.ts",
      camera: "./server/execution/app/camera.ts",
      mirror: "./server/execution/app/mirror.ts",
    },
    outdir: dist,
    packages: "bundle",
    external: Object.keys(manifestOf(".").dependencies),
    // Its main file loads its parts by a `require` that a bundler cannot follow.
    alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
    banner: { js: 'const require = globalThis.process.getBuiltinModule("module").createRequire(import.meta.url);' },
    splitting: true,
    // No subfolders: server/base/package.ts finds the root one folder above whichever chunk holds it.
    chunkNames: "[name]-[hash]",
    sourcemap: true,
    sourcesContent: false,
    plugins: [{ name: "quick-start", setup: (plugin) => quickStart(plugin, verbs, en) }],
  });
}

/** @type {(name: string, value: unknown) => { contents: string }} */
const asJson = (name, value) => ({
  contents: `export const ${name} = JSON.parse(${JSON.stringify(JSON.stringify(value))});`,
});

/**
 * What keeps a client command, such as `loopboard next`, quick to start.
 * @param {import("esbuild").PluginBuild} plugin
 * @param {unknown} verbs
 * @param {unknown} en
 */
function quickStart(plugin, verbs, en) {
  // The table's value takes its place, so that neither zod nor the domain is loaded.
  plugin.onLoad({ filter: /server.cli.verbs.table\.ts$/ }, () => asJson("verbs", verbs));
  plugin.onLoad({ filter: /locales.en.index\.ts$/ }, () => asJson("en", en));
  // Importing it would run every getter of `process`.
  plugin.onResolve({ filter: /^node:process$/ }, ({ path }) => ({ path, namespace: "global" }));
  plugin.onLoad({ filter: /./, namespace: "global" }, () => ({ contents: "module.exports = process;" }));
}

async function build() {
  say("building the server");
  const { outputFiles, metafile } = await bundleServer();
  // The entry goes last, so that it never names a chunk that is not there yet.
  for (const file of outputFiles) if (file.path !== entry) writeWhole(file);
  for (const file of outputFiles) if (file.path === entry) writeWhole(file);
  const copied = Object.keys(metafile.inputs).flatMap((path) => /.*node_modules\/(?:@.+?\/)?[^/]+/.exec(path) ?? []);
  writeFileSync(join(dist, "LICENSES.txt"), [...new Set(copied)].sort().map(licenceOf).join("\n\n"));
  for (const name of readdirSync(dist)) {
    const stats = statSync(join(dist, name), { throwIfNoEntry: false });
    if (stats && Date.now() - stats.mtimeMs > keepOldChunksMs) rmSync(join(dist, name), { force: true });
  }
}

/** @param {string} folder A package's. */
function licenceOf(folder) {
  const { name, version, license } = manifestOf(folder);
  const files = readdirSync(join(root, folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  const texts = files.map((file) => readFileSync(join(root, folder, file), "utf8"));
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}
