import { say } from "@/lib/messages/message";
import { Explained } from "@/lib/messages/refusal";
import { Answers, fields, type GitOptions, git, isObjectId, lines, tryGit } from "./git";
import { commitTrees, treeOf } from "./trees";

/** Only "yes" is kept: a shallow repository that is deepened can turn a "no" into one. */
const ancestry = new Answers<true>(2000);

export async function findCommit(repo: string, name: string, options?: GitOptions): Promise<string | null> {
  const found = await tryGit(repo, ["rev-parse", "--verify", "-q", "--end-of-options", `${name}^{commit}`], options);
  return found.exitCode === 0 ? found.stdout : null;
}

export async function contains(repo: string, commit: string, ancestor: string): Promise<boolean> {
  if (commit === ancestor || ancestry.get(repo, `${commit} ${ancestor}`)) return true;
  const found = (await tryGit(repo, ["merge-base", "--is-ancestor", ancestor, commit])).exitCode === 0;
  if (found) ancestry.set(repo, `${commit} ${ancestor}`, true);
  return found;
}

export async function commitTree(repo: string, tree: string, parents: string[], message: string): Promise<string> {
  const parentFlags = [...new Set(parents)].flatMap((parent) => ["-p", parent]);
  const commit = await git(repo, ["commit-tree", "--no-gpg-sign", ...parentFlags, tree], { input: `${message}\n` });
  noteCommit(repo, commit, tree, parents);
  return commit;
}

/** Spares git the questions about a commit that was just made. */
export function noteCommit(repo: string, commit: string, tree: string, parents: string[]): void {
  if (isObjectId(tree)) commitTrees.set(repo, commit, tree);
  for (const parent of parents) ancestry.set(repo, `${commit} ${parent}`, true);
}

/** The parents of each commit that `tip` has and `other` lacks, oldest first. */
export async function commitsBeyond(repo: string, tip: string, other: string): Promise<Map<string, string[]>> {
  const rows = lines(await git(repo, ["rev-list", "--reverse", "--topo-order", "--parents", tip, `^${other}`]));
  return new Map(rows.map((row) => row.split(" ")).map(([commit = "", ...parents]) => [commit, parents]));
}

export async function changedPaths(repo: string, from: string, to: string): Promise<string[]> {
  return from === to ? [] : fields(await git(repo, ["diff-tree", "-r", "-z", "--name-only", from, to]));
}

export interface Merge {
  /** Holds conflict markers where `conflicts` is not empty. */
  tree: string;
  conflicts: string[];
}

/** Merges in the object store, with no checkout. */
export async function mergeTrees(repo: string, ours: string, theirs: string): Promise<Merge> {
  if (ours === theirs || ancestry.get(repo, `${theirs} ${ours}`))
    return { tree: await treeOf(repo, theirs), conflicts: [] };
  const flags = ["--write-tree", "-z", "--name-only", "--no-messages", "--allow-unrelated-histories"];
  const { exitCode, stdout, stderr } = await tryGit(repo, ["merge-tree", ...flags, ours, theirs]);
  const [tree, ...conflicts] = fields(stdout);
  if (!tree) throw new Explained(say("git.mergeFailed", { theirs, ours, stderr: stderr.trim() }));
  return { tree, conflicts: exitCode !== 0 && conflicts.length === 0 ? ["(a renamed folder)"] : conflicts };
}

/** Makes on `onto` the change that leads from `from` to `to`, as a cherry-pick does. */
export async function transplant(repo: string, from: string, to: string, onto: string): Promise<Merge> {
  // Two children of `from` make it the merge base, which git 2.38 has no flag for.
  const child = async (commit: string): Promise<string> => commitTree(repo, await treeOf(repo, commit), [from], commit);
  return mergeTrees(repo, await child(onto), await child(to));
}

/** The tip with these commits undone, from the last back. It stops at the first conflict. */
export async function without(repo: string, tip: string, commits: string[]): Promise<Merge> {
  let undone: Merge = { tree: await treeOf(repo, tip), conflicts: [] };
  for (const commit of commits.toReversed()) {
    undone = await transplant(repo, commit, `${commit}^`, await commitTree(repo, undone.tree, [tip], "Undo"));
    if (undone.conflicts.length > 0) break;
  }
  return undone;
}

/** Work that began on a history which the user has since rewritten, with only its own change, on the tip. */
export async function carryOver(
  repo: string,
  work: string,
  tip: string,
  formerTips: string[],
): Promise<{ commit: string; conflicts: string[] }> {
  const base = formerTips.length > 0 && (await tryGit(repo, ["merge-base", work, tip, ...formerTips])).stdout;
  if (!base || (await contains(repo, tip, base))) return { commit: work, conflicts: [] };
  const { tree, conflicts } = await transplant(repo, base, work, tip);
  return { commit: await commitTree(repo, tree, [tip], `Carry over ${work}`), conflicts };
}
