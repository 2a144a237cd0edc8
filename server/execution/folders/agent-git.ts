import { join } from "node:path";
import { shortCommit } from "@/lib/core/text";
import type { Workspace } from "@/lib/model/settings";
import { factsOf, leadsThroughLink, textOrEmpty } from "@/server/execution/files";
import { commitTree, contains, transplant } from "@/server/execution/git/commits";
import { fields, isObjectId, lines, tryGit } from "@/server/execution/git/git";
import { alsoReading, keptRef, parseRefs, type Refs, takeObjects } from "@/server/execution/git/refs";
import { treeOf } from "@/server/execution/git/trees";
import { filesAt } from "./changes";
import type { IndexedFolder } from "./indexed-folder";
import { type Aside, cardBranch, type Folder } from "./records";

const LARGEST_REF_FILE = 20_000_000;

/** What an agent did in its own `.git`. It is read as plain data, and any of it may be missing or nonsense. */
export interface AgentsGit {
  objects: string;
  head: string | null;
  /** The ref that is checked out. */
  branch: string;
  /** HEAD moved by nothing but commits and amendments, so no file went back to an older state. */
  onlyCommitted: boolean;
  /** False where the agent has made a new repository in its place. */
  isLent: boolean;
  branches: Refs;
  /** Oldest first. */
  stashes: string[];
  /** The commits that it checked something else out from, the latest first. */
  left: string[];
}

async function readGitFile(root: string, path: string): Promise<string> {
  const facts = factsOf(join(root, path));
  const isPlain = facts?.isFile() && facts.size < LARGEST_REF_FILE && !leadsThroughLink(root, path);
  return isPlain ? textOrEmpty(join(root, path)) : "";
}

const idIn = (text = ""): string | null => (isObjectId(text.trim()) ? text.trim() : null);

/** `below` is a submodule's path, with a slash at its end. */
export async function readAgentsGit(root: string, below = ""): Promise<AgentsGit | null> {
  const own = `${below}.git/`;
  if (leadsThroughLink(root, `${own}objects/x`)) return null;
  const refs = parseRefs(await readGitFile(root, `${own}packed-refs`));
  for (const file of await filesAt(root, `${own}refs/heads/`, true))
    refs.set(file.slice(own.length), await readGitFile(root, file));
  const branches: Refs = new Map();
  for (const [ref, text] of refs) {
    const commit = idIn(text);
    if (commit && /^refs\/heads\/\S+$/.test(ref)) branches.set(ref, commit);
  }
  const pointer = (await readGitFile(root, `${own}HEAD`)).trim();
  const stashes = (await readGitFile(root, `${own}logs/refs/stash`))
    .split("\n")
    .flatMap((row) => idIn(row.split(" ")[1]) ?? []);
  const branch = pointer.replace("ref: ", "");
  const head = idIn(pointer) ?? branches.get(branch) ?? null;
  const moves = lines(await readGitFile(root, `${own}logs/HEAD`)).filter((row) => !/^(\S+) \1 /.test(row));
  const checkouts = moves.filter((row) => row.includes("\tcheckout: ")).reverse();
  return {
    ...{ objects: join(root, own, "objects"), head, branch, branches, stashes },
    left: [...new Set(checkouts.flatMap((row) => idIn(row.split(" ")[0]) ?? []))],
    onlyCommitted: moves.length > 0 && moves.every((row) => row.includes("\tcommit")),
    isLent: (await readGitFile(root, `${own}objects/info/alternates`)) !== "",
  };
}

/** The paths in the agent's index, each with whether a sparse checkout leaves it out. Null where that cannot be read. */
export async function readAgentsIndex(
  tree: IndexedFolder,
  { objects }: AgentsGit,
): Promise<Map<string, boolean> | null> {
  const index = join(tree.path, ".git", "index");
  if (!factsOf(index)?.isFile()) return null;
  const options = { env: { ...alsoReading(objects).env, GIT_INDEX_FILE: index } };
  const listing = await tree.git(["ls-files", "-z", "-t"], options).catch(() => null);
  return listing === null ? null : new Map(fields(listing).map((row) => [row.slice(2), row.startsWith("S")]));
}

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
  // Nothing was written after the lease was saved.
  if (folder.saved && files === (await treeOf(repo, folder.last))) return folder.last;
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
