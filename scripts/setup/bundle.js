import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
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
 * Imports a TypeScript file of this project, as it is now.
 * @param {string} file
 */
export async function importSource(file) {
  const { tsImport } = await import("tsx/esm/api");
  return tsImport(resolve(root, file), { parentURL: import.meta.url, tsconfig: join(root, "tsconfig.json") });
}
