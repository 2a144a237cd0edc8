import { rm } from "node:fs/promises";
import { baseName } from "@/lib/core/paths";
import { covers, type HeldBack, type HoldReason, shortlist, whyNewFileIsHeld } from "@/lib/model/held-back";
import type { Workspace } from "@/lib/model/settings";
import { inDependencies } from "@/lib/oracle/changes/dependencies";
import { leadsThroughLink } from "@/server/execution/files";
import { fields, nulTerminated } from "@/server/execution/git/git";
import { editTree, GITLINK } from "@/server/execution/git/trees";
import { type AgentsGit, commitWork, keepAsides, readAgentsGit, readAgentsIndex } from "./agent-git";
import { blobsOf, type Changes, isAsStamped, listChanges, sizeOf } from "./changes";
import type { IndexedFolder } from "./indexed-folder";
import { type Folder, indexedFolderOf } from "./records";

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
async function asAgentMeant(tree: IndexedFolder, found: Changes, theirs: AgentsGit | null): Promise<Changes> {
  const index = theirs?.isLent && (await readAgentsIndex(tree, theirs));
  if (!index) return found;
  const known = new Set([...found.tracked, ...found.added]);
  const isNew = (path: string): boolean =>
    !known.has(path) && !path.split("/").includes("..") && sizeOf(tree.path, path) !== null;
  const isDependency = (path: string): boolean => found.dependencies.some((folder) => covers(folder, path));
  const forced = [...index.keys()].filter(
    (path) => isNew(path) && !isDependency(path) && !leadsThroughLink(tree.path, path),
  );
  const untracked = found.tracked.some((path) => !index.has(path))
    ? (await tree.list("--cached", "--ignored", "--exclude-standard")).filter((path) => !index.has(path))
    : [];
  const dependencyOf = inDependencies(forced, () => found.tracked, found.deleted);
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

/** Tracked files under new names, among those that would be held back as new. Holding one would land only its deletion. */
async function movedFiles(tree: IndexedFolder, { deleted, indexed, added, ignored }: Changes): Promise<Set<string>> {
  if (deleted.length === 0) return new Set();
  const [names, gone] = [new Set(deleted.map(baseName)), new Set(deleted.map((path) => indexed.get(path)))];
  const hasOldName = (path: string): boolean => names.has(baseName(path));
  const held = added.filter((path) => whyNewFileIsHeld(path, sizeOf(tree.path, path) ?? 0));
  const blobs = await blobsOf(tree, [...held, ...[...ignored.values()].flat().filter(hasOldName)]);
  // One that was also edited is judged with the candidate, where git finds renames.
  return new Set([...held.filter(hasOldName), ...[...blobs].flatMap(([path, blob]) => (gone.has(blob) ? path : []))]);
}

/** Tells the work from what set-up left, and from what must not land. */
async function sort(tree: IndexedFolder, folder: Folder, found: Changes): Promise<Sorted> {
  const sorted: Sorted = { added: [], removed: [], held: new Map() };
  const isWork = (path: string): boolean => !isAsStamped(tree.path, path, folder.provided);
  const moved = await movedFiles(tree, found);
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
    else if (why && (why === "copied" || !moved.has(path))) sorted.held.set(path, why);
    else if (size !== null) sorted.added.push(path);
    else if (path.includes("\uFFFD")) sorted.held.set(path, "misnamed");
  }
  for (const path of found.dependencies.filter(isWork)) sorted.held.set(path, "dependencies");
  for (const [entry, all] of found.ignored) {
    const isMoved = (path: string): boolean => moved.has(path) && !isCopied(path) && !moduleOf(path);
    sorted.added.push(...all.filter((path) => isWork(path) && isMoved(path)));
    const files = all.filter((path) => isWork(path) && !isMoved(path));
    const whyHeld = (path: string): HoldReason =>
      isCopied(path) ? "copied" : (whyNewFileIsHeld(path, 0) ?? "ignored");
    for (const path of files.length > FILES_NAMED ? [entry] : files) sorted.held.set(path, whyHeld(path));
  }
  return sorted;
}

export async function stage(tree: IndexedFolder, added: string[], removed: string[] = []): Promise<void> {
  await rm(`${tree.index}.lock`, { force: true });
  const update = async (files: string[], ...flags: string[]): Promise<void> => {
    if (files.length > 0) await tree.git(["update-index", ...flags, "-z", "--stdin"], { input: nulTerminated(files) });
  };
  await update(removed, "--force-remove");
  await update(added, "--add", "--replace", "--remove");
}

/** The tree in the server's index of a folder, with each submodule a pointer again. */
export async function stagedTree(tree: IndexedFolder, { submodules }: Folder): Promise<string> {
  const outermost = submodules.filter(({ path }) => !submodules.some((other) => path.startsWith(`${other.path}/`)));
  const pointers = outermost.map(({ path, commit }) => ({ path, entry: { mode: GITLINK, blob: commit } }));
  return editTree(tree.repo, await tree.git(["write-tree"]), pointers);
}

/** Puts a folder's work in the index, and says what it leaves out. */
export async function stageWork(
  tree: IndexedFolder,
  folder: Folder,
): Promise<Pick<Sorted, "held"> & { theirs: AgentsGit | null }> {
  const [found, theirs] = await Promise.all([listChanges(tree), readAgentsGit(tree.path)]);
  const { added, removed, held } = await sort(tree, folder, await asAgentMeant(tree, found, theirs));
  await stage(tree, added, removed);
  return { held, theirs };
}

/** Commits the work in a folder, and lists what it leaves out. */
export async function snapshot(
  workspace: Workspace,
  home: string,
  card: string,
  folder: Folder,
  message: string,
): Promise<Snapshot> {
  const tree = indexedFolderOf(workspace, home, folder);
  const { held, theirs } = await stageWork(tree, folder);
  const turn = { workspace, card, folder, theirs };
  const last = await commitWork(turn, await stagedTree(tree, folder), message);
  const asides = await keepAsides(turn, last);
  const heldBack = shortlist([
    ...[...held].map(([path, why]) => ({ path, why, folder: tree.path })),
    ...asides.map(({ ref, commit }) => ({ path: ref.replace(/^refs\/(heads\/)?/, ""), why: "aside" as const, commit })),
  ]);
  return { last, heldPaths: [...held.keys()], asides, heldBack };
}
