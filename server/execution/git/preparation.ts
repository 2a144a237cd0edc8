import { existsSync, statSync } from "node:fs";
import { readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";

/** How a lease's worktree began. It is written last, so it also says that the worktree is whole. */
export interface Preparation {
  start: string;
  conflicts: string[];
  copied: string[];
}

const recordIn = (admin: string): string => join(admin, "loopboard.json");

function identityOf(folder: string): string {
  const { ino, birthtimeMs } = statSync(folder);
  return `${ino}/${birthtimeMs}`;
}

export async function recordPreparation(admin: string, worktree: string, preparation: Preparation): Promise<void> {
  await writeFile(`${recordIn(admin)}.new`, JSON.stringify({ ...preparation, folder: identityOf(worktree) }));
  await rename(`${recordIn(admin)}.new`, recordIn(admin));
}

/** Null unless the worktree was made whole and is still there. */
export async function preparationOf(admin: string, worktree: string): Promise<Preparation | null> {
  if (!existsSync(recordIn(admin)) || !existsSync(worktree)) return null;
  const { folder, ...preparation } = JSON.parse(await readFile(recordIn(admin), "utf8"));
  // A folder that was deleted and made again would read as work that deletes the whole project.
  return existsSync(join(worktree, ".git")) || folder === identityOf(worktree) ? preparation : null;
}

/** A crash cut its making or its removal short, so it holds nobody's work. */
export const isHalfMade = (admin: string): boolean => existsSync(admin) && !existsSync(recordIn(admin));

/** From its first step to its last, what is left reads as half made. */
export async function discard(admin: string, worktree: string): Promise<void> {
  for (const path of [recordIn(admin), worktree, admin])
    await rm(path, { recursive: true, force: true, maxRetries: 3 });
}
