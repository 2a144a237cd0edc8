import { existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { redactor } from "@/lib/core/redact";
import type { Workspace } from "@/lib/goal/settings";
import type { WorktreeJob } from "@/lib/lease/jobs";
import { asUser, tryGit } from "@/server/execution/git/git";
import { keptRef } from "@/server/execution/git/names";
import { changingRepository, keyedQueue } from "@/server/execution/git/queue";
import { isGitUrl } from "@/server/execution/git/source";

const PAUSES_MS = [200, 1500];
const PATIENCE_MS = 120_000;
const PATIENT_PAUSE_MS = 3000;
const pushing = keyedQueue();

/** The user's settings must not widen what is sent, or prune what only this side has. */
const PUSH = ["push", "-q", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"];
const FETCH = ["fetch", "-q", "--no-tags", "--no-prune", "--no-write-fetch-head", "--recurse-submodules=no"];

/** Where the goal's code is exchanged: the repository's origin, or a bare repository itself. */
export async function remoteOf({ checkout, repo, ...own }: Workspace): Promise<string | null> {
  const gitDir = own.userRepo ?? own.gitDir;
  const { exitCode, stdout: url } = await tryGit(gitDir, ["remote", "get-url", "origin"]);
  if (exitCode === 0) return /^[^/]+:/.test(url) ? url : resolve(gitDir, url);
  return checkout === null && !isGitUrl(repo) ? gitDir : null;
}

/** Tried again after a pause, since a network drops calls and two machines may write one ref at once. */
async function overNetwork(folder: string, args: string[]): Promise<void> {
  for (let attempt = 0; ; await sleep(PAUSES_MS[attempt++])) {
    const { exitCode, stderr } = await tryGit(folder, args, asUser);
    if (exitCode === 0) return;
    if (attempt === PAUSES_MS.length) throw new Error(redactor([])(`git ${args[0]} failed: ${stderr.trim()}`));
  }
}

/** For a turn's work, which cost too much to be given up because the remote is away for a minute. */
export async function patiently<Value>(work: () => Promise<Value>, leaving: AbortSignal): Promise<Value> {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(PATIENT_PAUSE_MS)) {
    try {
      return await work();
    } catch (error) {
      if (leaving.aborted || Date.now() > deadline) throw error;
    }
  }
}

/** A ref named after its commit never moves, so no machine can overwrite another's. */
export const sharedRef = (workspace: Workspace, commit: string): string => keptRef(workspace, "commits", commit);

/** The refs of one turn, or with "*" of all the card's turns. */
export const turnRefs = ({ workspace, card }: WorktreeJob, fence: number | "*"): string[] =>
  ["starts", "turns"].map((kind) => keptRef(workspace, kind, card, fence));

export function push({ gitDir }: Workspace, url: string, refspecs: string[]): Promise<void> {
  return pushing(gitDir, () => overNetwork(gitDir, [...PUSH, "--", url, ...refspecs]));
}

export function pushCommits(workspace: Workspace, url: string, commits: string[]): Promise<void> {
  const refspecs = commits.map((commit) => `${commit}:${sharedRef(workspace, commit)}`);
  return push(workspace, url, refspecs);
}

/** Rejects unless this machine may push. It sends nothing. */
export function tryPush(workspace: Workspace, url: string, commit: string): Promise<void> {
  return overNetwork(workspace.gitDir, [...PUSH, "--dry-run", "--", url, `${commit}:${sharedRef(workspace, commit)}`]);
}

/** Each ref keeps its name. A pattern that matches nothing is no error. */
export function fetchRefs({ gitDir }: Workspace, url: string, refs: string[]): Promise<void> {
  const refspecs = refs.map((ref) => `+${ref}:${ref}`);
  return changingRepository(gitDir, () => overNetwork(gitDir, [...FETCH, "--", url, ...refspecs]));
}

/** The clone takes its name last, so a folder of that name is a whole one. */
export function ensureClone(gitDir: string, url: string): Promise<void> {
  return changingRepository(gitDir, async () => {
    if (existsSync(gitDir)) return;
    const draft = `${gitDir}.new`;
    await rm(draft, { recursive: true, force: true });
    await mkdir(draft, { recursive: true });
    await overNetwork(draft, ["clone", "-q", "--bare", "--origin=origin", "--", url, "."]);
    await rename(draft, gitDir);
  });
}
