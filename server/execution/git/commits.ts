import { fields, type GitOptions, git, tryGit } from "./git";
import { isObjectId, Memo } from "./memo";

const trees = new Memo<string>(2000);
/** Only "yes" is kept: a shallow repository that is deepened can turn a "no" into one. */
const ancestry = new Memo<true>(2000);

export async function findCommit(repo: string, name: string, options?: GitOptions): Promise<string | null> {
  const found = await tryGit(repo, ["rev-parse", "--verify", "-q", "--end-of-options", `${name}^{commit}`], options);
  return found.exitCode === 0 ? found.stdout : null;
}

export async function treeOf(repo: string, commit: string): Promise<string> {
  const tree = trees.get([repo, commit]) ?? (await git(repo, ["rev-parse", "--verify", `${commit}^{tree}`]));
  return isObjectId(commit) ? trees.set([repo, commit], tree) : tree;
}

export async function filesIn(repo: string, tree: string): Promise<string[]> {
  return fields(await git(repo, ["ls-tree", "-r", "-z", "--name-only", tree]));
}

export async function contains(repo: string, commit: string, ancestor: string): Promise<boolean> {
  if (commit === ancestor || ancestry.get([repo, commit, ancestor])) return true;
  const found = (await tryGit(repo, ["merge-base", "--is-ancestor", ancestor, commit])).exitCode === 0;
  if (found && [commit, ancestor].every(isObjectId)) ancestry.set([repo, commit, ancestor], true);
  return found;
}

export async function commitTree(repo: string, tree: string, parents: string[], message: string): Promise<string> {
  const parentFlags = [...new Set(parents)].flatMap((parent) => ["-p", parent]);
  const commit = await git(repo, ["commit-tree", "--no-gpg-sign", ...parentFlags, tree], { input: `${message}\n` });
  if (isObjectId(tree)) trees.set([repo, commit], tree);
  for (const parent of parents.filter(isObjectId)) ancestry.set([repo, commit, parent], true);
  return commit;
}

export interface Merge {
  /** Holds conflict markers where `conflicts` is not empty. */
  tree: string;
  conflicts: string[];
}

/** Merges in the object store, with no checkout. */
export async function mergeTrees(repo: string, ours: string, theirs: string): Promise<Merge> {
  if (ancestry.get([repo, theirs, ours])) return { tree: await treeOf(repo, theirs), conflicts: [] };
  const flags = ["--write-tree", "-z", "--name-only", "--no-messages", "--allow-unrelated-histories"];
  const { exitCode, stdout, stderr } = await tryGit(repo, ["merge-tree", ...flags, ours, theirs]);
  const [tree, ...conflicts] = fields(stdout);
  if (!tree) throw new Error(`git could not merge ${theirs} into ${ours}: ${stderr.trim()}`);
  return { tree, conflicts: exitCode !== 0 && conflicts.length === 0 ? ["(a renamed folder)"] : conflicts };
}
