import type { Workspace } from "@/lib/goal/settings";
import type { Conflict, VerifyJob } from "@/lib/oracle/jobs";
import { commitTree, contains, mergeTrees, treeOf } from "@/server/execution/git/commits";
import { fields, git } from "@/server/execution/git/git";
import { keptRef } from "@/server/execution/git/names";
import { writeRefs } from "@/server/execution/git/refs";

/** Commits a tree under a ref, so that git's clean-up cannot take a commit that a verdict names. */
export async function keptCommit(
  workspace: Workspace,
  tree: string,
  parents: string[],
  message: string,
): Promise<string> {
  const commit = await commitTree(workspace.gitDir, tree, parents, message);
  await writeRefs(workspace.gitDir, new Map([[keptRef(workspace, "candidates", commit), commit]]));
  return commit;
}

/** A turn starts with its conflicts committed, marked with commit ids, and its agent may have left them so. */
async function unresolved(repo: string, tip: string, tree: string): Promise<string[]> {
  return fields(await git(repo, ["diff-tree", "-r", "-z", "--name-only", "-G^(<{7}|>{7}) [0-9a-f]{40}", tip, tree]));
}

/** The card's work as one commit on the tip; the tip itself when the work adds nothing. */
export async function squash({ workspace, tip, work, card }: VerifyJob): Promise<string | Conflict> {
  const repo = workspace.gitDir;
  let head = work ?? tip;
  // Naming a commit as a parent without its changes would silently undo them.
  if (card.merges && !(await contains(repo, head, card.merges))) {
    const merged = await mergeTrees(repo, head, card.merges);
    if (merged.conflicts.length > 0) return { conflict: merged.conflicts };
    head = await commitTree(repo, merged.tree, [head, card.merges], "Merge");
  }
  const { tree, conflicts } = await mergeTrees(repo, tip, head);
  const conflict = conflicts.length > 0 ? conflicts : await unresolved(repo, tip, tree);
  if (conflict.length > 0) return { conflict };
  if (!card.merges && tree === (await treeOf(repo, tip))) return tip;
  const subject = `${card.key}: ${card.title.replace(/\s+/g, " ")}`;
  return keptCommit(workspace, tree, card.merges ? [tip, card.merges] : [tip], subject);
}
