import { existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import type { Workspace } from "@/lib/model/settings";
import { keyedQueue } from "@/server/execution/async";
import { textOrEmpty } from "@/server/execution/files";
import { asUser, type GitOptions, git, lines, tryGit } from "./git";

/** Commits by the full name of their ref. */
export type Refs = Map<string, string>;

const commonDirs = new LRUCache<string, string>({ max: 1000 });

/** The `.git` folder that all of a repository's worktrees share. */
export async function commonDir(repo: string): Promise<string> {
  const known = commonDirs.get(repo);
  if (known && existsSync(join(known, "objects"))) return known;
  const found = await git(repo, ["rev-parse", "--path-format=absolute", "--git-common-dir"], asUser);
  commonDirs.set(repo, found);
  return found;
}

/** An empty repository for commits like `commit`, whose history ends at `shallow`. It may be there already. */
export async function initRepository(gitDir: string, commit: string, shallow: string[] = []): Promise<void> {
  await mkdir(gitDir, { recursive: true });
  const format = commit.length === 64 ? "sha256" : "sha1";
  const env = { GIT_DEFAULT_REF_FORMAT: "files" };
  await git(gitDir, ["init", "-q", "--bare", "--template=", `--object-format=${format}`], { env });
  if (shallow.length > 0) await writeFile(join(gitDir, "shallow"), `${shallow.join("\n")}\n`);
}

/** Where a shallow repository's history ends. */
export async function shallowEnds(gitDir: string): Promise<string[]> {
  return lines(await textOrEmpty(join(gitDir, "shallow")));
}

export const parseRefs = (listing: string): Refs =>
  new Map(lines(listing).map((line) => line.split(" ", 2).reverse() as [string, string]));

/** The refs that have these names, or lie below them. */
export async function readRefs(repo: string, names: string[], options?: GitOptions): Promise<Refs> {
  return parseRefs(await git(repo, ["for-each-ref", "--format=%(objectname) %(refname)", ...names], options));
}

/** Sets refs of Loopboard's own, in one call. A null commit deletes the ref. */
export async function writeRefs(
  repo: string,
  refs: Iterable<[string, string | null]>,
  options?: GitOptions,
): Promise<void> {
  const update = ["update-ref", "--no-deref", "--stdin"];
  const input = [...refs]
    .map(([ref, commit]) => (commit === null ? `delete ${ref}\n` : `update ${ref} ${commit}\n`))
    .join("");
  if ((await tryGit(repo, update, { ...options, input })).exitCode === 0) return;
  // Git has waited for the lock, so it is one that a killed process left.
  for (const [ref] of refs) await rm(join(await commonDir(repo), `${ref}.lock`), { force: true });
  await git(repo, update, { ...options, input });
}

/** The user's settings must not widen what a fetch does, or have it write anything but objects and the refs named. */
export const FETCH = [
  ...["fetch", "-q", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-write-commit-graph"],
  ...["--recurse-submodules=no", "--no-auto-gc", "--refmap="],
];

/** For a fetch from a folder that Loopboard names. Any commit may be asked for, and not only a ref's. */
export const LOCALLY = ["protocol.file.allow=always", "protocol.version=2"];
export const locally: GitOptions = { ...asUser, config: LOCALLY };

/**
 * Copies a commit out of an object folder that an agent wrote. Git reads that folder through a repository of
 * Loopboard's own, so no setting beside it is seen, and it checks each object's hash as it arrives.
 */
export async function takeObjects(repo: string, objects: string, commit: string, ref: string): Promise<boolean> {
  const reader = 'GIT_ALTERNATE_OBJECT_DIRECTORIES="$OBJECTS" git upload-pack';
  const options = { config: LOCALLY, env: { OBJECTS: JSON.stringify(objects) } };
  const args = [...FETCH, `--upload-pack=${reader}`, ".", `+${commit}:${ref}`];
  return (await changingRepository(repo, () => tryGit(repo, args, options))).exitCode === 0;
}

/** Has git read an agent's object folder too, for a question whose answer is not stored. */
export const alsoReading = (objects: string): GitOptions => ({
  env: { GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(objects) },
});

/** Two fetches into one repository, or two moves of one branch, would fail on each other's locks. */
export const changingRepository = keyedQueue();

/** A ref that keeps one of the goal's commits reachable in Loopboard's own repository. */
export function keptRef(workspace: Pick<Workspace, "branch">, ...parts: (string | number)[]): string {
  return ["refs/loopboard", workspace.branch.replace(/^loopboard\//, ""), ...parts].join("/");
}
