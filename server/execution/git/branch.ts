import { redactor } from "@/lib/core/redact";
import { refuse } from "@/lib/core/refusal";
import type { Workspace } from "@/lib/goal/settings";
import { contains, findCommit } from "./commits";
import { tryGit } from "./git";
import { isLeaseFolder, keptRef } from "./names";
import { changingRepository } from "./queue";
import { adminDir, detach, readRefs, writeRefs } from "./refs";
import { isGitUrl } from "./source";

export { commonDir } from "./refs";

/**
 * Points refs at the commit. What one held, unless the commit contains that, stays under a rescue ref.
 * Moving a branch under a checkout would show as edits that undo the move. So a lease's worktree is detached
 * first, and a branch that a person has checked out is left where it is, which returns false.
 */
export async function forceRefs(workspace: Workspace, refs: string[], commit: string): Promise<boolean> {
  const repo = workspace.gitDir;
  const found = await readRefs(repo, refs);
  const leased = [...found.values()].find(({ checkout }) => isLeaseFolder(checkout));
  if (leased) {
    await detach(await adminDir(repo, leased.checkout), leased.commit);
    return forceRefs(workspace, refs, commit);
  }
  const free = refs.filter((ref) => !found.get(ref)?.checkout);
  const updates = new Map<string, string>();
  for (const ref of free) {
    const old = found.get(ref)?.commit;
    if (old && !(await contains(repo, commit, old))) updates.set(keptRef(workspace, "rescued", old), old);
    updates.set(ref, commit);
  }
  await writeRefs(repo, updates);
  return free.length === refs.length;
}

export async function forceRef(workspace: Workspace, ref: string, commit: string): Promise<void> {
  await forceRefs(workspace, [ref], commit);
}

/** The log says where the tip is. While a person has the branch checked out, only the `tip` ref follows it. */
export function moveBranch(workspace: Workspace, commit: string): Promise<void> {
  return changingRepository(workspace.gitDir, async () => {
    await forceRefs(workspace, [keptRef(workspace, "tip"), `refs/heads/${workspace.branch}`], commit);
  });
}

export async function userBranchHead({ repo, gitDir, baseBranch }: Workspace): Promise<string | null> {
  if (!baseBranch) return null;
  const ref = `refs/heads/${baseBranch}`;
  if (isGitUrl(repo)) {
    const { exitCode, stderr } = await tryGit(gitDir, ["fetch", "-q", "--no-tags", "origin", `+${ref}:${ref}`]);
    if (stderr.includes("couldn't find remote ref")) return null;
    if (exitCode !== 0) {
      const said = redactor([])(stderr.trim());
      refuse("workspace_unavailable", `Git could not fetch ${baseBranch}. Check the connection. Git said: ${said}`);
    }
  }
  return findCommit(gitDir, ref);
}
