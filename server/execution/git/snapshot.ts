import { rm } from "node:fs/promises";
import { shortCommit } from "@/lib/core/text";
import type { Workspace } from "@/lib/goal/settings";
import {
  covers,
  type HeldBack,
  type HoldReason,
  inDependencies,
  shortlist,
  whyNewFileIsHeld,
} from "@/lib/oracle/held-back";
import { commitTree, contains, treeOf } from "./commits";
import { leadsThroughLink } from "./copy";
import { type Aside, type Folder, workTreeOf } from "./folders";
import { fields, nulTerminated, tryGit } from "./git";
import { keptRef } from "./names";
import { alsoReading, takeObjects } from "./refs";
import { type AgentsGit, readAgentsGit, readAgentsIndex, type Survey, sizeOf, stampOf, survey } from "./survey";
import { editTree, GITLINK } from "./trees";
import type { WorkTree } from "./work-tree";

const ASIDES_KEPT = 50;
/** An ignored folder with more new files than this is named as a whole. */
const FILES_NAMED = 3;

export interface Snapshot extends Pick<Folder, "last" | "heldPaths" | "asides"> {
  heldBack: HeldBack[];
}

interface Sorted {
  added: string[];
  removed: string[];
  held: Map<string, HoldReason>;
}

/** Follows what the agent told its own git: a file added by force, one no longer tracked, a sparse checkout. */
async function asAgentMeant(tree: WorkTree, found: Survey, theirs: AgentsGit | null): Promise<Survey> {
  const index = theirs && (await readAgentsIndex(tree, theirs));
  if (!index) return found;
  const known = new Set([...found.tracked, ...found.added]);
  const forced: string[] = [];
  for (const path of index.keys()) {
    const isNew = !known.has(path) && !path.split("/").includes("..") && sizeOf(tree.path, path) !== null;
    if (
      isNew &&
      !found.dependencies.some((folder) => covers(folder, path)) &&
      !(await leadsThroughLink(tree.path, path))
    )
      forced.push(path);
  }
  const untracked = found.tracked.some((path) => !index.has(path))
    ? fields(await tree.git(["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"])).filter(
        (path) => !index.has(path),
      )
    : [];
  const dependencyOf = inDependencies(forced, () => found.tracked);
  const [isForced, isUntracked] = [new Set(forced), new Set(untracked)];
  return {
    ...found,
    changed: found.changed.filter((path) => !isUntracked.has(path)),
    deleted: [...found.deleted.filter((path) => !index.get(path)), ...untracked],
    added: [...found.added, ...forced.filter((path) => !dependencyOf(path))],
    dependencies: [...new Set([...found.dependencies, ...forced.flatMap((path) => dependencyOf(path) ?? [])])],
    ignored: new Map([...found.ignored].map(([entry, files]) => [entry, files.filter((path) => !isForced.has(path))])),
  };
}

/** Tells the work from what set-up left, and from what must not land. */
async function sort(tree: WorkTree, folder: Folder, found: Survey): Promise<Sorted> {
  const sorted: Sorted = { added: [], removed: [], held: new Map() };
  const isWork = (path: string): boolean =>
    !Object.hasOwn(folder.provided, path) || folder.provided[path] !== stampOf(tree.path, path);
  const moduleOf = (path: string): string | undefined =>
    folder.submodules.find((module) => covers(`${module.path}/`, path))?.path;
  const isCopied = (path: string): boolean => Object.hasOwn(folder.copied, path);

  // A file that was only touched is no edit. Elsewhere that costs nothing, since storing it again changes nothing.
  const touched = found.changed.some(moduleOf) && (await tree.git(["diff-files", "-z", "--numstat", "--no-renames"]));
  const edited = new Set(touched ? fields(touched).map((row) => row.replace(/^\S+\t\S+\t/, "")) : []);
  for (const path of found.changed.filter(isWork)) {
    if (!moduleOf(path)) sorted.added.push(path);
    else if (edited.has(path)) sorted.held.set(`${moduleOf(path)}/`, "submodule");
  }
  for (const path of found.deleted.filter(isWork)) {
    if (path.includes("\uFFFD")) sorted.held.set(path, "misnamed");
    else if (!moduleOf(path)) sorted.removed.push(path);
    else if (sizeOf(tree.path, path) === null) sorted.held.set(`${moduleOf(path)}/`, "submodule");
  }
  for (const path of found.added.filter(isWork)) {
    const size = sizeOf(tree.path, path);
    const why = isCopied(path) ? "copied" : path.endsWith("/") ? "repository" : whyNewFileIsHeld(path, size ?? 0);
    if (moduleOf(path)) sorted.held.set(`${moduleOf(path)}/`, "submodule");
    else if (why) sorted.held.set(path, why);
    else if (size !== null) sorted.added.push(path);
    else if (path.includes("\uFFFD")) sorted.held.set(path, "misnamed");
  }
  for (const path of found.dependencies.filter(isWork)) sorted.held.set(path, "dependencies");
  for (const [entry, all] of found.ignored) {
    const files = all.filter(isWork);
    const whyHeld = (path: string): HoldReason =>
      isCopied(path) ? "copied" : (whyNewFileIsHeld(path, 0) ?? "ignored");
    for (const path of files.length > FILES_NAMED ? [entry] : files) sorted.held.set(path, whyHeld(path));
  }
  return sorted;
}

export async function stage(tree: WorkTree, added: string[], removed: string[] = []): Promise<void> {
  await rm(`${tree.index}.lock`, { force: true });
  const update = async (files: string[], ...flags: string[]): Promise<void> => {
    if (files.length > 0) await tree.git(["update-index", ...flags, "-z", "--stdin"], { input: nulTerminated(files) });
  };
  await update(removed, "--force-remove");
  await update(added, "--add", "--replace", "--remove");
}

/** The tree in the server's index of a folder, with each submodule a pointer again. */
export async function stagedTree(tree: WorkTree, { submodules }: Folder): Promise<string> {
  const outermost = submodules.filter(({ path }) => !submodules.some((other) => path.startsWith(`${other.path}/`)));
  const pointers = outermost.map(({ path, commit }) => ({ path, entry: { mode: GITLINK, blob: commit } }));
  return editTree(tree.repo, await tree.git(["write-tree"]), pointers);
}

/** Copies the stashes, branches and abandoned commits that the files do not show into Loopboard's repository. */
async function keepAsides(workspace: Workspace, card: string, folder: Folder, theirs: AgentsGit): Promise<Aside[]> {
  const repo = workspace.gitDir;
  const { objects, head, branches, stashes, left } = theirs;
  const all = [
    ...stashes.map((commit) => ({ ref: "refs/stash", commit })),
    ...[...branches].map(([ref, commit]) => ({ ref, commit })),
    ...left.map((commit) => ({ ref: `refs/heads/left-${shortCommit(commit)}`, commit })),
  ];
  const asides: Aside[] = [];
  for (const aside of all.slice(0, ASIDES_KEPT)) {
    const { commit } = aside;
    if (commit === head || (await contains(repo, folder.start, commit))) continue;
    const covered = [folder.start, head, ...asides.map((kept) => kept.commit)].flatMap((other) =>
      other ? `^${other}` : [],
    );
    const beyond = await tryGit(
      repo,
      ["rev-list", "-n1", "--ignore-missing", commit, ...covered],
      alsoReading(objects),
    );
    if (!beyond.stdout) continue;
    const isKept = folder.asides.some((old) => old.commit === commit);
    if (isKept || (await takeObjects(repo, objects, commit, keptRef(workspace, "aside", card, commit))))
      asides.push(aside);
  }
  return asides;
}

/** An agent that went back to an older commit did not mean to undo what came after it. */
async function parentFor(repo: string, start: string, theirs: AgentsGit | null): Promise<string> {
  if (!theirs?.head || theirs.head === start) return start;
  return (await tryGit(repo, ["merge-base", start, theirs.head], alsoReading(theirs.objects))).stdout || start;
}

/** Commits the work in a folder as one commit. The agent's own commits, which may hold anything, are not its parents. */
export async function snapshot(
  workspace: Workspace,
  home: string,
  card: string,
  folder: Folder,
  message: string,
): Promise<Snapshot> {
  const repo = workspace.gitDir;
  const tree = workTreeOf(workspace, home, folder);
  const [found, theirs] = await Promise.all([survey(tree), readAgentsGit(tree.path)]);
  const { added, removed, held } = await sort(tree, folder, await asAgentMeant(tree, found, theirs));
  await stage(tree, added, removed);
  const [files, parent] = await Promise.all([stagedTree(tree, folder), parentFor(repo, folder.start, theirs)]);
  const last = files === (await treeOf(repo, parent)) ? parent : await commitTree(repo, files, [parent], message);
  const asides = theirs ? await keepAsides(workspace, card, folder, theirs) : folder.asides;
  const heldBack = shortlist([
    ...[...held].map(([path, why]) => ({ path, why, folder: tree.path })),
    ...asides.map(({ ref, commit }) => ({ path: ref.replace(/^refs\/(heads\/)?/, ""), why: "aside" as const, commit })),
  ]);
  return { last, heldPaths: [...held.keys()], asides, heldBack };
}
