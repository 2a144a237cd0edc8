// What keeps a client command, such as `loopboard next`, quick to start.
import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { bundle, writeWhole } from "./bundle.js";
import { root } from "./shell.js";

/**
 * Replaces the table of verbs with its value, so that neither zod nor the domain is loaded.
 * @returns {Promise<import("esbuild").Plugin>}
 */
export async function precomputedVerbs() {
  // Below the root, so that it finds the project's packages.
  const outfile = join(root, ".cache", `verbs-${randomUUID()}.js`);
  const { outputFiles } = await bundle({ entryPoints: ["./server/cli/verbs/table.ts"], outfile });
  outputFiles.forEach(writeWhole);
  const { verbs } = await import(pathToFileURL(outfile).href).finally(() => rmSync(outfile));
  const contents = `export const verbs = JSON.parse(${JSON.stringify(JSON.stringify(verbs))});`;
  return {
    name: "precomputed-verbs",
    setup: (build) => build.onLoad({ filter: /server.cli.verbs.table\.ts$/ }, () => ({ contents })),
  };
}

/**
 * Copies the command line's few small packages into the bundle, each with its licence. Finding and reading their
 * files would take as long as the command's own work.
 * @type {import("esbuild").Plugin}
 */
export const inlinedPackages = {
  name: "inlined-packages",
  setup(build) {
    build.onResolve({ filter: /^(commander|env-paths|is-safe-filename)$/ }, ({ path, importer }) => ({
      path: createRequire(importer).resolve(path),
    }));
    // commander is CommonJS, and a bundle that is a module has no `require`.
    build.onResolve({ filter: /^node:/ }, ({ path, kind }) =>
      kind === "require-call" || path === "node:process" ? { path, namespace: "builtin" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule("${path}");`,
    }));
    build.onLoad({ filter: /node_modules.[\w-]+.index\.js$/ }, ({ path }) => {
      const licence = readdirSync(dirname(path)).find((name) => /^license$/i.test(name)) ?? "LICENSE";
      return {
        contents: `${readFileSync(path, "utf8")}\n/*! ${readFileSync(join(dirname(path), licence), "utf8")} */`,
      };
    });
  },
};
