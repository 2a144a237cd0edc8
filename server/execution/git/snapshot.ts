import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Workspace } from "@/lib/goal/settings";
import { commitTree, findCommit, treeOf } from "./commits";
import { litter } from "./copy";
import { fields, git, nulTerminated } from "./git";
import { isObjectId } from "./memo";
import { preparationOf } from "./preparation";
import { adminDir, detach } from "./refs";

export interface Snapshot {
  commit: string;
  /** False when the worktree holds a repository of its own, whose files git does not take in. */
  complete: boolean;
}

/** Commits what is in a lease's worktree and detaches it there. No branch moves but the card's own. */
export async function snapshot(
  workspace: Workspace,
  { path, branch }: { path: string; branch: string },
  message: string,
): Promise<Snapshot | null> {
  const repo = workspace.gitDir;
  const admin = await adminDir(repo, path);
  const preparation = await preparationOf(admin, path);
  if (!preparation) return null;
  const { start, copied } = preparation;
  const env = { GIT_DIR: admin, GIT_WORK_TREE: path };
  await rm(join(admin, "index.lock"), { force: true });

  await git(path, ["add", "-u"], { env });
  const listing = ["ls-files", "-z", "--others", "--exclude-standard", ...litter.map((name) => `--exclude=${name}`)];
  const untracked = fields(await git(path, listing, { env }));
  const isCopied = new Set(copied);
  const added = untracked.filter((file) => !file.endsWith("/") && !isCopied.has(file));
  const updateIndex = async (files: string[], ...flags: string[]): Promise<void> => {
    if (files.length > 0)
      await git(path, ["update-index", ...flags, "-z", "--stdin"], { env, input: nulTerminated(files) });
  };
  await updateIndex(added, "--add", "--replace", "--remove");
  await updateIndex(copied, "--force-remove");
  const [tree, heads] = await Promise.all([
    git(path, ["write-tree"], { env }),
    git(path, ["cat-file", "--batch-check=%(objectname)"], { env, input: "HEAD^{commit}\nMERGE_HEAD^{commit}\n" }),
  ]);
  const [head = start, merging] = heads.split("\n").map((answer) => (isObjectId(answer) ? answer : undefined));
  // Commits that hold a `copy` file are folded into one that does not.
  const leaked =
    copied.length > 0 &&
    (await git(repo, ["rev-list", "-n1", "--full-history", "--stdin"], {
      input: [head, `^${start}`, "--", ...copied, ""].join("\n"),
    })) !== "";
  const parent = leaked ? start : head;
  const unchanged = !merging && tree === (await treeOf(repo, parent));
  const commit = unchanged ? parent : await commitTree(repo, tree, merging ? [parent, merging] : [parent], message);
  await detach(admin, commit);
  await rm(join(admin, "MERGE_HEAD"), { force: true });
  if (leaked && (await findCommit(repo, `refs/heads/${branch}`)) === head) {
    await git(repo, ["update-ref", `refs/heads/${branch}`, commit]);
  }
  return { commit, complete: !untracked.some((file) => file.endsWith("/")) };
}
