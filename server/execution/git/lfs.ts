import { constants, existsSync } from "node:fs";
import { copyFile, mkdir, rename } from "node:fs/promises";
import { dirname, join } from "node:path";
import which from "which";
import { baseName } from "@/lib/core/paths";
import type { Workspace } from "@/lib/model/settings";
import { log } from "@/server/base/log";
import { asUser, type GitOptions, type GitResult, git, lines, tryGit } from "./git";
import { commonDir } from "./refs";
import { listTree, readBlobs, sizesOf, treeOf } from "./trees";

const LARGEST_POINTER = 1024;

let installed: boolean | undefined;

export function hasLfs(): boolean {
  installed ||= which.sync("git-lfs", { nothrow: true }) !== null;
  return installed;
}

export const lfsFilter = { clean: "git-lfs clean -- %f", process: "git-lfs filter-process", required: "true" };

/**
 * The one filter that the server's git knows. It works from Loopboard's own store alone: an agent can write
 * `.lfsconfig`, so the address is one at which nothing answers, and a file that is not there stays a pointer.
 */
export function offlineLfs(): string[] {
  const filter = Object.entries(lfsFilter).map(([name, value]) => `filter.lfs.${name}=${value}`);
  return hasLfs() ? [...filter, "lfs.url=file:///dev/null", "lfs.skipDownloadErrors=true"] : [];
}

/** From the root of a git folder. */
export const lfsPath = (id: string): string => join("lfs", "objects", id.slice(0, 2), id.slice(2, 4), id);

/** The object that a blob points to, if it is a pointer. */
export function lfsIdIn(text: string): string | undefined {
  const pointer = /^version https:\/\/git-lfs\S+\n(?:.+\n)*?oid sha256:([0-9a-f]{64})$/m;
  return text.length < LARGEST_POINTER ? pointer.exec(text)?.[1] : undefined;
}

/** The LFS objects that these revisions, as `git rev-list` takes them, point to. */
export async function lfsObjectsIn(repo: string, revisions: string[]): Promise<string[]> {
  const listing = ["rev-list", "--objects", "--no-object-names", "--missing=allow-any", "--filter=object:type=blob"];
  const sizes = await sizesOf(repo, lines(await git(repo, [...listing, "--filter-provided-objects", ...revisions])));
  const small = [...sizes].flatMap(([blob, size]) => (size < LARGEST_POINTER ? blob : []));
  return (await readBlobs(repo, small)).flatMap((text) => lfsIdIn(text) ?? []);
}

/** Returns those that neither side has. */
async function copyObjects(ids: string[], from: string | null, to: string): Promise<string[]> {
  for (const path of ids.map(lfsPath)) {
    if (!from || existsSync(join(to, path)) || !existsSync(join(from, path))) continue;
    await mkdir(dirname(join(to, path)), { recursive: true });
    await copyFile(join(from, path), join(to, `${path}.new`), constants.COPYFILE_FICLONE);
    await rename(join(to, `${path}.new`), join(to, path));
  }
  return ids.filter((id) => !existsSync(join(to, lfsPath(id))));
}

/** Whether any file of this repository has been in LFS. It spares all others the search for pointers. */
export const usesLfs = (gitDir: string): boolean => existsSync(join(gitDir, "lfs", "objects"));

/** Brings the LFS files of a commit of the user's from their own store, and the rest from its remote. */
export async function fetchLfs({ gitDir, userRepo }: Omit<Workspace, "branch">, commit: string): Promise<void> {
  // Its tree and its files are asked for again by the first card.
  const files = await listTree(gitDir, await treeOf(gitDir, commit));
  if (![...files.keys()].some((path) => baseName(path) === ".gitattributes")) return;
  const attributes = ["grep", "-q", "-F", "filter=lfs", commit, "--", ":(glob)**/.gitattributes"];
  if ((await tryGit(gitDir, attributes, { env: { GIT_LITERAL_PATHSPECS: "0" } })).exitCode !== 0) return;
  await mkdir(join(gitDir, "lfs", "objects"), { recursive: true });
  const wanted = await lfsObjectsIn(gitDir, [`${commit}^{tree}`]);
  const lacking = await copyObjects(wanted, userRepo && (await commonDir(userRepo)), gitDir);
  if (lacking.length === 0) return;
  // Only where it must be said: a remote that is a folder would be searched under that setting too.
  const options = { ...asUser, config: userRepo ? [`lfs.storage=${join(gitDir, "lfs")}`] : [] };
  const { exitCode, stderr } = await tryGit(userRepo ?? gitDir, ["lfs", "fetch", "origin", commit], options);
  if (exitCode !== 0) log.warn({ detail: stderr }, "files in Git LFS could not be fetched, and stay pointers");
}

/** Gives the user's repository the LFS files of commits that it is about to get. */
export async function handOverLfs(gitDir: string, userRepo: string, revisions: string[]): Promise<void> {
  if (usesLfs(gitDir)) await copyObjects(await lfsObjectsIn(gitDir, revisions), gitDir, await commonDir(userRepo));
}

/** Uploads what a push is about to point to. LFS's own hook would, where it is installed and nothing has replaced it. */
export async function pushLfs(
  { gitDir, userRepo }: Workspace,
  commit: string,
  options: GitOptions,
): Promise<GitResult | null> {
  if (!usesLfs(gitDir) || !hasLfs()) return null;
  const pushed = await tryGit(userRepo ?? gitDir, ["lfs", "push", "origin", commit], { ...options, withHooks: false });
  return pushed.exitCode === 0 ? null : pushed;
}
