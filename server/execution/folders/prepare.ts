import { existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { shortCommit } from "@/lib/core/text";
import { covers } from "@/lib/model/held-back";
import { isLockFile, litter } from "@/lib/oracle/changes/dependencies";
import type { FolderJob } from "@/lib/tasks/tasks";
import type { Host } from "@/server/base/host";
import { leadsThroughLink } from "@/server/execution/files";
import { carryOver, changedPaths, commitTree, contains, mergeTrees } from "@/server/execution/git/commits";
import { nulTerminated } from "@/server/execution/git/git";
import { keptRef, readRefs, writeRefs } from "@/server/execution/git/refs";
import { withStorage } from "@/server/execution/git/storage";
import { type FlatTree, flatten } from "@/server/execution/git/submodules";
import { treeOf } from "@/server/execution/git/trees";
import { userExcludes } from "@/server/execution/git/user-repository";
import { isAsStamped, lastingStampOf, listChanges, stampOf, stampsOf } from "./changes";
import { copyFiles, filesToCopy, type IndexedFolder } from "./indexed-folder";
import {
  cardBranch,
  cardHome,
  changingFolders,
  clearRemains,
  discard,
  excludesOf,
  type Folder,
  foldersIn,
  identityOf,
  indexedFolderOf,
  isWhole,
  record,
  rootOf,
} from "./records";

export interface FolderPlace {
  /** The repository's root. */
  root: string;
  /** Where work starts: the root, or the goal's folder in it. */
  path: string;
  branch: string;
}

export interface PreparedFolder extends FolderPlace {
  /** The commit that the turn starts from. */
  start: string;
  /** Files that the agent has to resolve. Their conflict markers are part of `start`. */
  conflicts: string[];
  setupFailure: string | null;
}

/** The goal's set-up, which runs where its result would differ from the last one's. */
export interface SetUp {
  /** Stands for all that the result depends on. */
  keyFor(start: string): Promise<string>;
  /**
   * Returns the end of its output, where it failed. `pristine`: nothing in the folder is an agent's. `outputs` lists
   * what such a folder has gained or changed.
   */
  run(
    place: FolderPlace,
    key: string,
    folder: { pristine: boolean; outputs(): Promise<string[]> },
  ): Promise<string | null>;
}

function placeOf({ workspace, card }: FolderJob, root: string): FolderPlace {
  return { root, path: join(root, workspace.folder), branch: cardBranch(workspace, card) };
}

/** An outside agent's processes cannot be seen, so only that agent gets its folder again, and only if it let go itself. */
function reusable(home: string, folders: Folder[], { holder, forRole }: FolderJob): Folder | undefined {
  const isFree = (folder: Folder): boolean => folder.state === "free" && [null, holder].includes(folder.holder);
  return folders.find((folder) => isFree(folder) && folder.forRole === forRole && isWhole(home, folder));
}

/** A planning turn's folder goes whole when the work starts, ignored files too. The work then has the same path. */
const isSpent = (folder: Folder, job: FolderJob): boolean => folder.forRole && !job.forRole && folder.state === "free";

function newName(all: Folder[], job: FolderJob): string {
  const { card, fence } = job;
  const folders = all.filter((folder) => !isSpent(folder, job));
  const names = [card, ...folders.map((_, more) => `${card}.${fence + more}`)];
  return names.find((name) => !folders.some((folder) => folder.name === name)) ?? card;
}

/** The folder that a lease has, or is about to get. */
export async function placeOfLease(host: Host, job: FolderJob): Promise<FolderPlace> {
  const home = cardHome(host, job.workspace, job.card);
  const folders = await foldersIn(home).catch(() => []);
  const folder =
    folders.find(({ fence, state }) => fence === job.fence && state !== "kept") ?? reusable(home, folders, job);
  return placeOf(job, rootOf(home, folder ?? { name: newName(folders, job) }));
}

/** The card's work so far, with what has landed since. */
async function catchUp(job: FolderJob): Promise<Pick<Folder, "start" | "conflicts">> {
  const { workspace, tip, work, merges, formerTips } = job;
  const repo = workspace.gitDir;
  const carried = await carryOver(repo, work ?? tip, tip, formerTips);
  const conflicts = new Set(carried.conflicts);
  let start = carried.commit;
  for (const commit of merges ? [tip, merges] : [tip]) {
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

/** Writes only the files that differ. False where that would overwrite something that is in no commit. */
async function bringUpToDate(tree: IndexedFolder, folder: Folder, flat: FlatTree): Promise<boolean> {
  await rm(`${tree.index}.lock`, { force: true });
  const old = await tree.git(["write-tree"]);
  const differing = await changedPaths(tree.repo, old, flat.tree);
  const isHeld = (path: string): boolean =>
    folder.heldPaths.some((held) => covers(held, path) || held.startsWith(`${path}/`));
  if (differing.some(isHeld)) return false;
  for (const path of differing.filter((changed) => isAsStamped(tree.path, changed, folder.provided))) {
    if (!leadsThroughLink(tree.path, path)) await rm(join(tree.path, path), { force: true });
  }
  if (differing.length > 0) {
    await tree.git(["update-index", "-q", "--refresh"]).catch(() => {});
    if ((await tree.git(["read-tree", "-m", "-u", old, flat.tree]).catch(() => null)) === null) return false;
  }
  // A sparse checkout of the agent's ends with its turn.
  const missing = (await tree.list("--deleted")).filter((path) => !isHeld(path));
  if (missing.length > 0)
    await tree.git(["checkout-index", "-q", "-u", "-z", "--stdin"], { input: nulTerminated(missing) });
  return true;
}

type TurnStart = Pick<Folder, "tip" | "start" | "last" | "conflicts" | "submodules" | "setupFailure">;

/** The last turn's folder, with its build caches and its client's session, or else a new one. */
async function checkOut(home: string, job: FolderJob, flat: FlatTree): Promise<Omit<Folder, keyof TurnStart>> {
  const folders = await foldersIn(home);
  for (const folder of folders) if (isSpent(folder, job)) await discard(home, folder);
  const old = reusable(home, folders, job);
  if (old) {
    // If the server dies in here, what is half done must not pass for the next turn's work.
    await record(home, { ...old, state: "held" });
    if (await bringUpToDate(indexedFolderOf(job.workspace, home, old), old, flat)) return old;
  }
  const name = newName(folders, job);
  await discard(home, { name });
  await mkdir(rootOf(home, { name }), { recursive: true });
  await indexedFolderOf(job.workspace, home, { name }).git(["read-tree", "--reset", "-u", flat.tree]);
  const identity = identityOf(rootOf(home, { name })) ?? "";
  const lease = { fence: -1, holder: null, forRole: false, state: "held", saved: null } as const;
  return {
    name,
    identity,
    ...lease,
    provided: {},
    copied: {},
    setUpFor: null,
    installed: [],
    heldPaths: [],
    asides: [],
  };
}

/** A copy that the agent has changed is left as it is. */
async function renewCopies(host: Host, { workspace }: FolderJob, root: string, folder: Folder): Promise<void> {
  const files = await filesToCopy(workspace, folder.start);
  const original = (path: string): string => stampOf(workspace.checkout ?? "", path);
  const isDue = (path: string): boolean =>
    stampOf(root, path) === "gone" ||
    (folder.copied[path] !== original(path) && isAsStamped(root, path, folder.provided));
  const due = files.filter(isDue);
  await host.learnFiles(files.map((path) => join(workspace.checkout ?? "", path)));
  await copyFiles(host, workspace, due, root);
  for (const path of due) folder.provided[path] = lastingStampOf(root, path);
  for (const path of files) folder.copied[path] = original(path);
}

/** Gives the folder a new `.git`, with the project's history and tags, and what the last turn had put aside. */
export async function renewGit(
  job: Pick<FolderJob, "workspace" | "card" | "tip">,
  home: string,
  folder: Folder,
  flat: FlatTree,
): Promise<void> {
  const { workspace, card, tip } = job;
  const [refs, theirs] = await Promise.all([readRefs(workspace.gitDir, ["refs/tags"]), userExcludes(workspace)]);
  const branch = cardBranch(workspace, card);
  for (const name of [workspace.baseBranch ?? "main", workspace.branch, branch]) refs.set(`refs/heads/${name}`, tip);
  const stashes = folder.asides.flatMap(({ ref, commit }) => (ref === "refs/stash" ? commit : []));
  for (const { ref, commit } of folder.asides) {
    if (ref !== "refs/stash") refs.set(refs.has(ref) ? `${ref}-kept-${shortCommit(commit)}` : ref, commit);
  }
  const copies = Object.keys(folder.copied).map((path) => `/${path.replace(/[*?[\\\n]/g, "\\$&")}`);
  const excludes = [theirs, ...litter, ...copies, ""].join("\n");
  await writeFile(excludesOf(home, folder.name), theirs);
  const history = { commit: folder.start, branch, refs, stashes, excludes };
  const tree = await treeOf(workspace.gitDir, folder.start);
  await indexedFolderOf(workspace, home, folder).lendHistory(history, tree, flat, folder.heldPaths);
}

/** What set-up adds or changes is noted, so that it is not taken for the agent's work. */
async function runSetUp(job: FolderJob, tree: IndexedFolder, folder: Folder, setUp: SetUp): Promise<void> {
  const key = await setUp.keyFor(folder.start);
  if (key === folder.setUpFor && folder.installed.every((path) => stampOf(tree.path, path) !== "gone")) return;
  const isNew = folder.fence < 0;
  const before = isNew ? new Map() : stampsOf(tree.path, await listChanges(tree));
  const outputs = async (): Promise<string[]> => {
    const paths = await tree.list("--others", "--modified", "--directory", "--no-empty-directory");
    return paths.map((path) => path.replace(/\/$/, "")).filter((path) => !Object.hasOwn(folder.copied, path));
  };
  try {
    folder.setupFailure = await setUp.run(placeOf(job, tree.path), key, {
      pristine: isNew && folder.start === job.tip,
      outputs,
    });
    folder.setUpFor = folder.setupFailure === null ? key : null;
    folder.installed = (await outputs()).filter((path) => stampOf(tree.path, path) !== "gone");
  } finally {
    const found = await listChanges(tree);
    const visible = new Set([...found.changed, ...found.added]);
    // Where the card has changed a manifest, the lockfile that follows from that is part of its work.
    const locks = key === (await setUp.keyFor(job.tip)) ? [] : found.changed.filter(isLockFile);
    for (const [path, stamp] of stampsOf(tree.path, found)) {
      if (locks.includes(path)) delete folder.provided[path];
      else if (before.get(path) !== stamp)
        folder.provided[path] = visible.has(path) ? lastingStampOf(tree.path, path) : stamp;
    }
  }
}

async function prepare(host: Host, home: string, job: FolderJob, setUp?: SetUp): Promise<Folder> {
  const { workspace, card, fence, holder, forRole } = job;
  const repo = workspace.gitDir;
  const own = (await foldersIn(home)).find((folder) => folder.fence === fence && folder.state !== "kept");
  if (own && isWhole(home, own)) return own;
  if (own) await clearRemains(home, own);

  const { start, conflicts } = await catchUp(job);
  const flat = await flatten(repo, await treeOf(repo, start));
  const submodules = [...flat.present, ...flat.absent];
  const turnStart: TurnStart = { tip: job.tip, start, last: start, conflicts, submodules, setupFailure: null };
  const folder: Folder = { ...(await checkOut(home, job, flat)), ...turnStart };
  const tree = indexedFolderOf(workspace, home, folder);
  await renewCopies(host, job, tree.path, folder);
  await renewGit(job, home, folder, flat);
  // The work may have deleted it.
  if (!existsSync(join(tree.path, workspace.folder)))
    await mkdir(join(tree.path, workspace.folder), { recursive: true });
  try {
    if (setUp) await runSetUp(job, tree, folder, setUp);
  } catch (error) {
    await record(home, { ...folder, fence: Math.max(0, folder.fence), state: "free" });
    throw error;
  }
  // Set-up may have needed it.
  for (const { path } of job.blind ? [{ path: "" }, ...flat.present] : []) {
    if (!leadsThroughLink(tree.path, join(path, ".git")))
      await rm(join(tree.path, path, ".git"), { recursive: true, force: true });
  }
  await record(home, { ...folder, fence, holder, forRole, state: job.inTurn ? "held" : "free", saved: null });
  await writeRefs(repo, [[keptRef(workspace, "starts", card, fence), start]]);
  return folder;
}

/** Makes a lease's folder ready to work in, unless it is already. */
export function prepareFolder(host: Host, job: FolderJob, setUp?: SetUp): Promise<PreparedFolder> {
  const home = cardHome(host, job.workspace, job.card);
  return changingFolders(home, async () => {
    const folder = await withStorage(host, job.workspace, () => prepare(host, home, job, setUp));
    const { start, conflicts, setupFailure } = folder;
    return { ...placeOf(job, rootOf(home, folder)), start, conflicts, setupFailure };
  });
}
