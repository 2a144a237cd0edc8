import { shortCommit } from "@/lib/core/text";
import type { Workspace } from "@/lib/model/settings";
import { commitTree, contains, transplant, treeOf } from "./commits";
import type { Aside, Folder } from "./folders";
import { tryGit } from "./git";
import { cardBranch, keptRef } from "./names";
import { alsoReading, takeObjects } from "./refs";
import type { AgentsGit } from "./survey";

// What it means for a turn's work that its agent ended on another commit, or left branches and stashes.

const ASIDES_KEPT = 50;

interface Turn {
  workspace: Workspace;
  card: string;
  folder: Folder;
  theirs: AgentsGit | null;
}

/** An agent that went back to an older commit did not mean to undo what came after it. */
async function baseOf({ workspace, folder: { start }, theirs }: Turn): Promise<string> {
  if (!theirs?.head || theirs.head === start || theirs.onlyCommitted) return start;
  const shared = await tryGit(workspace.gitDir, ["merge-base", start, theirs.head], alsoReading(theirs.objects));
  return shared.stdout || start;
}

/** The files as one commit. The agent's own commits, which may hold anything, are not its parents. */
export async function commitWork(turn: Turn, files: string, message: string): Promise<string> {
  const { workspace, card, folder, theirs } = turn;
  const repo = workspace.gitDir;
  const commitOn = async (parent: string, tree: string): Promise<string> =>
    tree === (await treeOf(repo, parent)) ? parent : commitTree(repo, tree, [parent], message);
  const base = await baseOf(turn);
  const work = await commitOn(base, files);
  if (base === folder.start || theirs?.branch === `refs/heads/${cardBranch(workspace, card)}`) return work;
  // It ended on `main` or in a bisection, which gives up none of the card's earlier work.
  const { tree, conflicts } = await transplant(repo, base, work, folder.start);
  return conflicts.length > 0 ? work : commitOn(folder.start, tree);
}

/** Copies the stashes, branches and abandoned commits that `work` does not show into Loopboard's repository. */
export async function keepAsides({ workspace, card, folder, theirs }: Turn, work: string): Promise<Aside[]> {
  if (!theirs) return folder.asides;
  const repo = workspace.gitDir;
  const { objects, head, branches, stashes, left } = theirs;
  const all = [
    ...stashes.map((commit) => ({ ref: "refs/stash", commit })),
    ...[...branches].map(([ref, commit]) => ({ ref, commit })),
    ...[...left, folder.start].map((commit) => ({ ref: `refs/heads/left-${shortCommit(commit)}`, commit })),
  ];
  const shown = [work, head, folder.tip].flatMap((commit) => commit ?? []);
  const asides: Aside[] = [];
  for (const aside of all.slice(0, ASIDES_KEPT)) {
    const { commit } = aside;
    if (shown.includes(commit) || (await contains(repo, work, commit))) continue;
    const covered = [...shown, ...asides.map((kept) => kept.commit)];
    const beyond = await tryGit(
      repo,
      ["rev-list", "-n1", "--ignore-missing", commit, ...covered.map((other) => `^${other}`)],
      alsoReading(objects),
    );
    if (!beyond.stdout) continue;
    const isKept = folder.asides.some((old) => old.commit === commit);
    if (isKept || (await takeObjects(repo, objects, commit, keptRef(workspace, "aside", card, commit))))
      asides.push(aside);
  }
  return asides;
}
