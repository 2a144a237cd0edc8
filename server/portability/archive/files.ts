import { constants } from "node:fs";
import { copyFile, mkdir, readdir, readlink } from "node:fs/promises";
import { join } from "node:path";

export interface Link {
  path: string;
  target: string;
}

/** Git writes an object before the ref that names it, and packs a ref before it deletes it. A copy goes the same way round. */
const lastInGit = ["packed-refs", "objects"];

/** What a running git holds, and its records of worktrees, which are not copied. */
const passingInGit = /\.lock$|^tmp_/;

function unlessGone(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error;
}

/** Copies `path` from one root to another while others write there. Links are not made, but returned. */
export async function copyLive(from: string, to: string, path: string, inGit = false): Promise<Link[]> {
  const entries = await readdir(join(from, path), { withFileTypes: true }).catch(unlessGone);
  if (!entries) return [];
  const isGit = ["HEAD", "objects", "refs"].every((name) => entries.some((entry) => entry.name === name));
  await mkdir(join(to, path), { recursive: true });
  const links: Link[] = [];
  for (const entry of entries.sort((a, b) => lastInGit.indexOf(a.name) - lastInGit.indexOf(b.name))) {
    if (((isGit || inGit) && passingInGit.test(entry.name)) || (isGit && entry.name === "worktrees")) continue;
    const inner = join(path, entry.name);
    if (entry.isDirectory()) links.push(...(await copyLive(from, to, inner, isGit || inGit)));
    if (entry.isFile())
      await copyFile(join(from, inner), join(to, inner), constants.COPYFILE_FICLONE).catch(unlessGone);
    const target = entry.isSymbolicLink() && (await readlink(join(from, inner)).catch(unlessGone));
    if (target) links.push({ path: inner, target });
  }
  return links;
}

import { rmSync } from "node:fs";

const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** For a command's copy of private data, which Ctrl-C would leave behind. The function that it returns removes it. */
export function asDraft(path: string): () => void {
  const discard = (): void => {
    for (const signal of signals) process.off(signal, interrupt);
    rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  };
  const interrupt = (signal: NodeJS.Signals): void => {
    discard();
    process.kill(process.pid, signal);
  };
  for (const signal of signals) process.on(signal, interrupt);
  return discard;
}
