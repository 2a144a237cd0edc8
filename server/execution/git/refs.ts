import { existsSync } from "node:fs";
import { readdir, readFile, rm, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { git, tryGit } from "./git";
import { Memo } from "./memo";
import { isLeaseFolder } from "./names";

const commonDirs = new Memo<string>(1000);

/** The `.git` folder that all of a repository's worktrees share. */
export async function commonDir(repo: string): Promise<string> {
  const known = commonDirs.get([repo]);
  if (known && existsSync(join(known, "objects"))) return known;
  return commonDirs.set([repo], await git(repo, ["rev-parse", "--path-format=absolute", "--git-common-dir"]));
}

/** Git's own folder for a lease's worktree. It is found without the `.git` file, which an agent may have changed. */
export async function adminDir(repo: string, worktree: string): Promise<string> {
  return join(await commonDir(repo), "worktrees", basename(worktree));
}

/** Git's own folders for the worktrees of all leases. */
export async function leaseAdmins(repo: string): Promise<{ name: string; path: string }[]> {
  const parent = join(await commonDir(repo), "worktrees");
  const names = await readdir(parent).catch(() => []);
  return names.filter(isLeaseFolder).map((name) => ({ name, path: join(parent, name) }));
}

/** A git killed between making this file and writing it leaves a repository in which no worktree can be listed. */
async function removeUnreadableLeases(repo: string): Promise<void> {
  for (const { path } of await leaseAdmins(repo)) {
    const facts = await stat(join(path, "commondir")).catch(() => null);
    if (facts?.size === 0) await rm(path, { recursive: true, force: true });
  }
}

export async function detach(admin: string, commit: string): Promise<void> {
  if ((await readFile(join(admin, "HEAD"), "utf8")) === `${commit}\n`) return;
  await rm(join(admin, "HEAD.lock"), { force: true });
  await git(admin, ["update-ref", "--no-deref", "HEAD", commit], { env: { GIT_DIR: admin } });
}

export interface Ref {
  commit: string;
  /** A worktree that has this branch checked out; empty where none has. */
  checkout: string;
}

/** The refs that have these names, or lie below them. */
export async function readRefs(repo: string, names: string[]): Promise<Map<string, Ref>> {
  const list = ["for-each-ref", "--format=%(refname)%00%(objectname)%00%(worktreepath)%00", ...names];
  const listing = await git(repo, list).catch(async () => {
    await removeUnreadableLeases(repo);
    return git(repo, list);
  });
  const rows = listing ? listing.split("\0\n").map((row) => row.split("\0")) : [];
  return new Map(rows.map(([name = "", commit = "", checkout = ""]) => [name, { commit, checkout }]));
}

/** Sets refs of Loopboard's own, in one call. */
export async function writeRefs(repo: string, refs: Map<string, string>): Promise<void> {
  const update = ["update-ref", "--no-deref", "--stdin"];
  const input = [...refs].map(([ref, commit]) => `update ${ref} ${commit}\n`).join("");
  if ((await tryGit(repo, update, { input })).exitCode === 0) return;
  // Git has waited for the lock, so it is one that a killed process left.
  for (const ref of refs.keys()) await rm(join(await commonDir(repo), `${ref}.lock`), { force: true });
  await git(repo, update, { input });
}
