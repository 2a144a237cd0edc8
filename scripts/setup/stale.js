import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Tests and their helpers reach no build. */
const testFiles = ["**/*.{test,spec}.{ts,tsx}", "**/testing.ts"];

/**
 * @typedef {object} Step
 * @property {string} folder The paths below are relative to it.
 * @property {string[]} inputs Files and folders.
 * @property {string} product A file that the step makes. The hash of its inputs is kept beside it.
 * @property {() => Promise<void>} make
 */

/**
 * Runs a step unless its product was made from exactly these inputs.
 * @param {Step} step
 */
export async function makeWhenStale({ folder, inputs, product, make }) {
  const stamp = join(folder, `${product}.inputs`);
  // Taken first, so that a file saved during the build makes the next one run.
  const hash = await hashInputs(folder, inputs);
  if (existsSync(join(folder, product)) && existsSync(stamp) && readFileSync(stamp, "utf8") === hash) return;
  rmSync(stamp, { force: true });
  await make();
  writeFileSync(stamp, hash);
}

/** @type {(folder: string, inputs: string[]) => Promise<string>} */
async function hashInputs(cwd, inputs) {
  // Not a static import: on a fresh clone, this file loads before any package is installed.
  const { glob } = await import("tinyglobby");
  const hash = createHash("sha256");
  for (const file of (await glob(inputs, { cwd, dot: true, ignore: testFiles })).sort()) {
    const content = readFileSync(join(cwd, file));
    hash.update(`${file}\0${content.length}\0`).update(content);
  }
  return hash.digest("hex");
}
