import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { root, SetupError } from "./shell.js";

/**
 * Bundles the project's own code for Node, in memory. By default, packages stay imports.
 * @param {import("esbuild").BuildOptions} options
 */
export async function bundle(options) {
  // Not a static import: on a fresh clone, this file loads before esbuild is installed.
  const esbuild = await import("esbuild");
  try {
    return await esbuild.build({
      absWorkingDir: root,
      bundle: true,
      packages: "external",
      platform: "node",
      format: "esm",
      target: "node20",
      logLevel: "warning",
      ...options,
      write: false,
      metafile: true,
    });
  } catch (error) {
    if (!(error instanceof Error && "errors" in error)) throw error;
    throw new SetupError("the code could not be bundled. Fix the errors above.");
  } finally {
    await esbuild.stop();
  }
}

/**
 * Replaces a file in one step, so that no other process reads half of it.
 * @param {import("esbuild").OutputFile} file
 */
export function writeWhole({ path, contents }) {
  const draft = `${path}.${process.pid}.tmp`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(draft, contents);
  renameSync(draft, path);
}

/**
 * Makes import.meta name each source file instead of the bundle, so that files beside it are found.
 * @type {import("esbuild").Plugin}
 */
const ownImportMeta = {
  name: "own-import-meta",
  setup(build) {
    build.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      const { code } = await build.esbuild.transform(readFileSync(path), {
        loader: "ts",
        sourcefile: path,
        sourcemap: "inline",
        define: {
          "import.meta.url": JSON.stringify(pathToFileURL(path).href),
          "import.meta.filename": JSON.stringify(path),
          "import.meta.dirname": JSON.stringify(dirname(path)),
        },
      });
      return { contents: code };
    });
  },
};

/**
 * Imports a TypeScript file of this project.
 * @param {string} file
 */
export async function importSource(file) {
  const source = resolve(root, file);
  // Below the root, so that the bundle finds the project's packages.
  const outfile = join(root, ".cache", "run-ts", `${createHash("sha256").update(source).digest("hex")}.js`);
  const plugins = [ownImportMeta];
  (await bundle({ entryPoints: [source], outfile, sourcemap: "inline", plugins })).outputFiles.forEach(writeWhole);
  // The query makes a second call see the source as it is then.
  return import(`${pathToFileURL(outfile)}?${randomUUID()}`);
}
