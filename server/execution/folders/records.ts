import { existsSync, lstatSync } from "node:fs";
import { readdir, readFile, rename, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Left } from "@/lib/events/turn";
import type { Workspace } from "@/lib/model/settings";
import type { Host } from "@/server/base/host";
import { keyedQueue } from "@/server/execution/async";
import { namesIn, removeWhole, replaceFile } from "@/server/execution/files";
import type { Submodule } from "@/server/execution/git/trees";
import { IndexedFolder } from "./indexed-folder";

/** A stash or a branch that an agent left behind. */
export interface Aside {
  ref: string;
  commit: string;
}

/** What the server knows of one of a card's folders. It lies beside the folder, out of its agent's reach. */
export interface Folder {
  name: string;
  /** Only where an earlier version made it in another place. */
  path?: string;
  /** Only there too: the git settings with which its files were checked out. */
  settings?: string[];
  identity: string;
  /** The latest lease that had it. */
  fence: number;
  holder: string | null;
  forRole: boolean;
  /** `held`: someone may still be writing there. `kept`: its card has closed, and only what was held back is left. */
  state: "held" | "free" | "kept";
  /** The goal's tip when the lease began, and the card's work with that in it. */
  tip: string;
  start: string;
  conflicts: string[];
  submodules: Submodule[];
  /** What set-up and the `copy` files put there, each with its stamp. It is no work while that stays the same. */
  provided: Record<string, string>;
  /** Each `copy` file, with its original's stamp. */
  copied: Record<string, string>;
  /** Stands for what set-up last succeeded with. */
  setUpFor: string | null;
  /** The files and folders that it left then. */
  installed: string[];
  setupFailure: string | null;
  /** As of the last snapshot: its commit, and what it left out. */
  last: string;
  heldPaths: string[];
  asides: Aside[];
  /** The lease's first snapshot, which stands. */
  saved: { commit: string; left: Left } | null;
}

/** One thing at a time happens to a card's folders. The key is their home. */
export const changingFolders = keyedQueue();

export const rootOf = (home: string, { name, path }: Pick<Folder, "name" | "path">): string => path ?? join(home, name);

export const excludesOf = (home: string, name: string): string => join(home, `${name}.exclude`);

export function indexedFolderOf(
  { gitDir }: Workspace,
  home: string,
  folder: Pick<Folder, "name" | "path" | "settings">,
): IndexedFolder {
  const settings = [`core.excludesFile=${excludesOf(home, folder.name)}`, ...(folder.settings ?? [])];
  return new IndexedFolder(gitDir, rootOf(home, folder), join(home, `${folder.name}.index`), settings);
}

export function identityOf(path: string): string | null {
  const facts = lstatSync(path, { throwIfNoEntry: false });
  return facts?.isDirectory() ? `${facts.ino}/${facts.birthtimeMs}` : null;
}

/** A folder that was deleted and made again would read as work that deletes the whole project. */
export function isWhole(home: string, folder: Folder): boolean {
  const root = rootOf(home, folder);
  const identity = identityOf(root);
  if (!identity || !existsSync(join(home, `${folder.name}.index`))) return false;
  return identity === folder.identity || existsSync(join(root, ".git", "objects", "info", "alternates"));
}

/** The latest first. */
export async function foldersIn(home: string): Promise<Folder[]> {
  const names = (await namesIn(home)).filter((name) => name.endsWith(".json"));
  const folders: Folder[] = await Promise.all(
    names.map(async (name) => JSON.parse(await readFile(join(home, name), "utf8"))),
  );
  return folders.sort((a, b) => b.fence - a.fence);
}

/** A folder with no record was cut short while it was being made, and holds nobody's work. */
export async function record(home: string, folder: Folder): Promise<Folder> {
  await replaceFile(join(home, `${folder.name}.json`), JSON.stringify(folder), { flush: true });
  return folder;
}

/** From its first step to its last, what is left reads as half made. */
export async function discard(home: string, folder: Pick<Folder, "name" | "path">): Promise<void> {
  await rm(join(home, `${folder.name}.json`), { force: true });
  await removeWhole(rootOf(home, folder));
  for (const end of ["index", "index.lock", "exclude"]) await rm(join(home, `${folder.name}.${end}`), { force: true });
}

/** Clears away a folder that is not whole. Files in it may be someone's work, and are moved aside. */
export async function clearRemains(home: string, folder: Pick<Folder, "name" | "path">): Promise<void> {
  const root = rootOf(home, folder);
  const files = identityOf(root) ? await readdir(root) : [];
  if (files.length > 0) await rename(root, join(home, `${basename(root)}-kept-${Date.now()}`));
  await discard(home, folder);
}

/** The branch that a card's folder is on. It exists nowhere else. */
export const cardBranch = (workspace: Workspace, card: string): string => `${workspace.branch}-${card}`;

/** Holds a card's folders, each with the server's records of it beside it. */
export function cardHome(
  { workDir }: Pick<Host, "workDir">,
  workspace: Pick<Workspace, "branch">,
  card: string,
): string {
  return join(workDir, "worktrees", basename(workspace.branch), card);
}
