import { existsSync } from "node:fs";
import { readdir, rm, rmdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { refuseField } from "@/lib/core/refusal";
import { shortCommit } from "@/lib/core/text";
import type { Workspace } from "@/lib/goal/settings";
import type { Host } from "@/server/host";
import { forceRef, forceRefs } from "./branch";
import { commitTree, contains, findCommit, mergeTrees, treeOf } from "./commits";
import { copyFiles, filesToCopy } from "./copy";
import { git } from "./git";
import { cardFolder, isLeaseFolder, keptRef, leaseFolder } from "./names";
import { changingRepository } from "./queue";
import { adminDir, readRefs } from "./refs";
import { preparationOf, recordPreparation, snapshot } from "./snapshot";

export interface Worktree {
  path: string;
  branch: string;
}

export interface PreparedWorktree extends Worktree {
  /** The commit that the turn starts from. */
  start: string;
  /** Files that the agent has to resolve. Their conflict markers are part of `start`. */
  conflicts: string[];
}

export interface SavedWork {
  commit: string | null;
  /** Whether this turn changed any file. */
  changed: boolean;
}

interface Lease {
  workspace: Workspace;
  card: string;
  fence: number;
}

const branchOf = (workspace: Workspace, card: string): string => `${workspace.branch}-${card}`;

export function worktreeOf(host: Host, workspace: Workspace, card: string, fence: number): Worktree {
  return { path: leaseFolder(host, workspace, card, fence), branch: branchOf(workspace, card) };
}

async function catchUp(
  repo: string,
  from: string,
  incoming: string[],
): Promise<{ start: string; conflicts: string[] }> {
  let start = from;
  const conflicts = new Set<string>();
  for (const commit of incoming) {
    if (await contains(repo, start, commit)) continue;
    if (await contains(repo, commit, start)) {
      start = commit;
      continue;
    }
    const merge = await mergeTrees(repo, start, commit);
    for (const file of merge.conflicts) conflicts.add(file);
    start = await commitTree(repo, merge.tree, [start, commit], `Merge ${shortCommit(commit)}`);
  }
  return { start, conflicts: [...conflicts] };
}

export function prepareWorktree(
  host: Host,
  { workspace, card, fence, tip, work, merges }: Lease & { tip: string; work: string | null; merges: string | null },
): Promise<PreparedWorktree> {
  const repo = workspace.gitDir;
  const { path, branch } = worktreeOf(host, workspace, card, fence);
  return changingRepository(repo, async () => {
    const admin = await adminDir(repo, path);
    const prepared = await preparationOf(admin, path);
    if (prepared) return { path, branch, start: prepared.start, conflicts: prepared.conflicts };

    const { start, conflicts } = await catchUp(repo, work ?? tip, merges ? [tip, merges] : [tip]);
    const onBranch = await forceRefs(
      workspace,
      [keptRef(workspace, "starts", card, fence), `refs/heads/${branch}`],
      start,
    );
    await discard(admin, path);
    await git(repo, ["worktree", "add", "-q", ...(onBranch ? [path, branch] : ["--detach", path, start])]);
    const copied = await filesToCopy(workspace, start);
    await copyFiles(workspace, copied, path);
    await recordPreparation(admin, { start, conflicts, copied });
    return { path, branch, start, conflicts };
  });
}

export async function namedCommit(repo: string, name: string): Promise<string> {
  const advice = "Commit in the card's worktree, or push the commit to that repository, then write back again.";
  return (
    (await findCommit(repo, name)) ?? refuseField("commit", `The goal's repository has no commit ${name}. ${advice}`)
  );
}

/** The first save of a lease stands: what a late agent writes afterwards is not part of its turn. */
export function saveWork(host: Host, turn: Lease & { message: string; commit?: string }): Promise<SavedWork> {
  const { workspace, card, fence } = turn;
  const repo = workspace.gitDir;
  const worktree = worktreeOf(host, workspace, card, fence);
  const turnRef = keptRef(workspace, "turns", card, fence);
  return changingRepository(repo, async () => {
    const starts = keptRef(workspace, "starts", card);
    const refs = await readRefs(repo, [turnRef, starts]);
    const commit = turn.commit
      ? await namedCommit(repo, turn.commit)
      : (refs.get(turnRef)?.commit ?? (await snapshot(workspace, worktree, turn.message))?.commit);
    if (!commit) return { commit: null, changed: false };

    const isLatest = [...refs.keys()].every((ref) => Number(basename(ref)) <= fence);
    await forceRefs(workspace, isLatest ? [turnRef, `refs/heads/${worktree.branch}`] : [turnRef], commit);
    const start = refs.get(`${starts}/${fence}`)?.commit;
    const changed = start
      ? (await treeOf(repo, start)) !== (await treeOf(repo, commit))
      : !(await contains(repo, `refs/heads/${workspace.branch}`, commit));
    return { commit, changed };
  });
}

async function discard(admin: string, path: string): Promise<void> {
  // Git's folder goes first, so that a crash cannot leave half a worktree that reads as deleted files.
  await rm(admin, { recursive: true, force: true });
  await rm(path, { recursive: true, force: true, maxRetries: 3 });
}

export function removeWorktrees(host: Host, workspace: Workspace, card: string): Promise<void> {
  const folder = cardFolder(host, workspace, card);
  return changingRepository(workspace.gitDir, async () => {
    if (!existsSync(folder)) return;
    for (const name of (await readdir(folder)).filter(isLeaseFolder)) {
      const path = join(folder, name);
      const last = await snapshot(workspace, { path, branch: branchOf(workspace, card) }, `${card}: late edits`);
      if (last) await forceRef(workspace, keptRef(workspace, "late", card, name), last.commit);
      // A folder that could not be saved whole stays.
      if (last?.complete) await discard(await adminDir(workspace.gitDir, path), path);
    }
    if ((await readdir(folder)).length === 0) await rmdir(folder);
  });
}
