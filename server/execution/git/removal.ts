import { existsSync } from "node:fs";
import { readdir, rename, rmdir } from "node:fs/promises";
import { join } from "node:path";
import type { Workspace } from "@/lib/goal/settings";
import type { Host } from "@/server/host";
import { forceRef } from "./branch";
import { findCommit } from "./commits";
import { cardBranch, cardFolder, digest, isLeaseFolder, keptRef } from "./names";
import { discard, isHalfMade } from "./preparation";
import { changingRepository } from "./queue";
import { adminDir, leaseAdmins } from "./refs";
import { snapshot } from "./snapshot";

/**
 * Clears away what is left of a worktree that is half made or was deleted, and returns the last commit made in it.
 * Files that may be someone's work are moved aside.
 */
export async function clearRemains(workspace: Workspace, card: string, path: string): Promise<string | null> {
  const admin = await adminDir(workspace.gitDir, path);
  const wasWhole = !isHalfMade(admin);
  const head = wasWhole && existsSync(admin) ? await findCommit(admin, "HEAD", { env: { GIT_DIR: admin } }) : null;
  if (head) await forceRef(workspace, keptRef(workspace, "late", card, head), head);
  const files = await readdir(path).catch(() => []);
  if (wasWhole && files.some((name) => name !== ".git")) await rename(path, `${path}-kept-${Date.now()}`);
  await discard(admin, path);
  return head;
}

export function removeWorktrees(host: Host, workspace: Workspace, card: string): Promise<void> {
  const repo = workspace.gitDir;
  const folder = cardFolder(host, workspace, card);
  return changingRepository(repo, async () => {
    if (!existsSync(folder)) return;
    const known = (await leaseAdmins(repo)).flatMap(({ name }) => (name.endsWith(digest(folder)) ? name : []));
    for (const name of new Set([...(await readdir(folder)).filter(isLeaseFolder), ...known])) {
      const path = join(folder, name);
      const last = await snapshot(workspace, { path, branch: cardBranch(workspace, card) }, `${card}: late edits`);
      if (last) await forceRef(workspace, keptRef(workspace, "late", card, name), last.commit);
      else await clearRemains(workspace, card, path);
      // A folder that could not be saved whole stays.
      if (last?.complete) await discard(await adminDir(repo, path), path);
    }
    if ((await readdir(folder)).length === 0) await rmdir(folder);
  });
}
