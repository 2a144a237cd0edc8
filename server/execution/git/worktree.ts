import { basename } from "node:path";
import { refuseField } from "@/lib/core/refusal";
import { shortCommit } from "@/lib/core/text";
import type { Workspace } from "@/lib/goal/settings";
import type { Host } from "@/server/host";
import { forceRefs } from "./branch";
import { commitTree, contains, findCommit, mergeTrees, treeOf } from "./commits";
import { copyFiles, filesToCopy } from "./copy";
import { git } from "./git";
import { cardBranch, keptRef, leaseFolder } from "./names";
import { unlessOutage } from "./outage";
import { isHalfMade, preparationOf, recordPreparation } from "./preparation";
import { changingRepository } from "./queue";
import { adminDir, readRefs } from "./refs";
import { clearRemains } from "./removal";
import { snapshot } from "./snapshot";

export { removeWorktrees } from "./removal";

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
  /** The worktree was deleted, so only what had been committed in it is saved. */
  lost?: true;
}

interface Lease {
  workspace: Workspace;
  card: string;
  fence: number;
}

function changing<Value>(host: Host, workspace: Workspace, task: () => Promise<Value>): Promise<Value> {
  return changingRepository(workspace.gitDir, () => unlessOutage(host, workspace, task));
}

export function worktreeOf(host: Host, workspace: Workspace, card: string, fence: number): Worktree {
  return { path: leaseFolder(host, workspace, card, fence), branch: cardBranch(workspace, card) };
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
  return changing(host, workspace, async () => {
    const admin = await adminDir(repo, path);
    const prepared = await preparationOf(admin, path);
    if (prepared) return { path, branch, start: prepared.start, conflicts: prepared.conflicts };

    await clearRemains(workspace, card, path);
    const { start, conflicts } = await catchUp(repo, work ?? tip, merges ? [tip, merges] : [tip]);
    const onBranch = await forceRefs(
      workspace,
      [keptRef(workspace, "starts", card, fence), `refs/heads/${branch}`],
      start,
    );
    await git(repo, ["worktree", "add", "-q", ...(onBranch ? [path, branch] : ["--detach", path, start])]);
    const copied = await filesToCopy(workspace, start);
    await copyFiles(workspace, copied, path);
    await recordPreparation(admin, path, { start, conflicts, copied });
    return { path, branch, start, conflicts };
  });
}

export const WORKTREE_DELETED = "The card's worktree was deleted in mid-turn, and only its commits could be kept.";

export async function wasDeleted(workspace: Workspace, path: string): Promise<boolean> {
  return (await preparationOf(await adminDir(workspace.gitDir, path), path)) === null;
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
  const branchRef = `refs/heads/${worktree.branch}`;
  const starts = keptRef(workspace, "starts", card);
  return changing(host, workspace, async () => {
    const refs = await readRefs(repo, [turnRef, starts, branchRef]);
    const start = refs.get(`${starts}/${fence}`)?.commit;
    const isLatest = [...refs.keys()].every((ref) => !ref.startsWith(`${starts}/`) || Number(basename(ref)) <= fence);
    const isChange = async (commit: string): Promise<boolean> =>
      start
        ? (await treeOf(repo, start)) !== (await treeOf(repo, commit))
        : !(await contains(repo, `refs/heads/${workspace.branch}`, commit));

    const commit = turn.commit
      ? await namedCommit(repo, turn.commit)
      : (refs.get(turnRef)?.commit ?? (await snapshot(workspace, worktree, turn.message))?.commit);
    if (commit) {
      await forceRefs(workspace, isLatest ? [turnRef, branchRef] : [turnRef], commit);
      return { commit, changed: await isChange(commit) };
    }
    const halfMade = isHalfMade(await adminDir(repo, worktree.path));
    const head = await clearRemains(workspace, card, worktree.path);
    if (!start || halfMade) return { commit: null, changed: false };
    const last = head ?? (isLatest ? refs.get(branchRef)?.commit : null) ?? start;
    // It gets no turn's ref, so that a second try at saving also finds it lost.
    if (isLatest) await forceRefs(workspace, [branchRef], last);
    return { commit: last, changed: await isChange(last), lost: true };
  });
}
