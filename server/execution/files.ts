import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, lstatSync, realpathSync, type Stats } from "node:fs";
import { mkdir, readdir, readFile, rename, rm, utimes, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";

export const fromHome = (path: string): string => resolve(path.replace(/^~(?=\/|$)/, () => homedir()));

export const xdgDefaults = { CONFIG: "~/.config", DATA: "~/.local/share", CACHE: "~/.cache", STATE: "~/.local/state" };
export const xdgHome = (kind: keyof typeof xdgDefaults): string =>
  process.env[`XDG_${kind}_HOME`] || fromHome(xdgDefaults[kind]);

export function realPath(path: string): string | null {
  try {
    // Most of the places that a sandbox would hide do not exist, and an exception for each is slow.
    return existsSync(fromHome(path)) ? realpathSync.native(fromHome(path)) : null;
  } catch {
    return null;
  }
}

/** Null for what is not there, and for a mount that does not answer. It follows no link. */
export function factsOf(path: string): Stats | null {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) ?? null;
  } catch {
    return null;
  }
}

export const textOrEmpty = (path: string): Promise<string> => readFile(path, "utf8").catch(() => "");
export const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);
export const markUsed = (path: string): Promise<void> => utimes(path, new Date(), new Date());

/** Whether a path below the root leads through a link, which an agent may have pointed anywhere. */
export function leadsThroughLink(root: string, path: string): boolean {
  for (let parent = dirname(path); parent !== dirname(parent); parent = dirname(parent)) {
    if (factsOf(join(root, parent))?.isDirectory() === false) return true;
  }
  return false;
}

/** Also what a tool made read-only, as Go does. */
export async function removeWhole(path: string): Promise<void> {
  const remove = (): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 3 });
  await remove().catch(() => once(execFile("chmod", ["-R", "u+rwX", path]), "close").then(remove));
}

/** In one step, so that nobody reads half of it. */
export async function replaceFile(path: string, content: string | Buffer, { flush = false } = {}): Promise<void> {
  const draft = `${path}.${randomUUID()}`;
  try {
    await writeFile(draft, content, { mode: 0o600, flag: "wx", flush });
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}

/** Null for a record that is missing or damaged: either way, the work is simply done again. */
export async function readRecord<Value>(path: string): Promise<Value | null> {
  try {
    const value = JSON.parse(await readFile(path, "utf8"));
    await markUsed(path);
    return value;
  } catch {
    return null;
  }
}

export async function writeRecord(path: string, value: unknown): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await replaceFile(path, JSON.stringify(value));
}

/** Removes all but the most recently used entries of a folder. */
export async function keepNewest(folder: string, count: number): Promise<void> {
  const paths = (await namesIn(folder)).map((name) => join(folder, name));
  if (paths.length <= count) return;
  const dated = paths.map((path) => ({ path, at: factsOf(path)?.mtimeMs ?? 0 }));
  for (const { path } of dated.sort((a, b) => b.at - a.at).slice(count)) await removeWhole(path);
}
