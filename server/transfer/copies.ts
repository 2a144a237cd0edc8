import { existsSync } from "node:fs";
import { mkdir, readdir, rename, rm, stat, utimes } from "node:fs/promises";
import { join } from "node:path";
import type { Card } from "@/lib/card/card";
import { system } from "@/lib/core/actor";
import { refuse } from "@/lib/core/refusal";
import { shortCommit } from "@/lib/core/text";
import type { Workspace } from "@/lib/goal/settings";
import { findCard } from "@/lib/goal/state";
import { goalOf } from "@/lib/goal/world";
import type { OutputOf } from "@/lib/operations";
import { git, tryGit } from "@/server/execution/git/git";
import { leaseFolder } from "@/server/execution/git/names";
import { keyedQueue } from "@/server/execution/git/queue";
import type { Runtime } from "@/server/runtime";
import { borrowObjects } from "./borrow";
import { stagingFolder } from "./format";

const copiesFolder = (dataDir: string): string => join(dataDir, "opened");
const inTurn = keyedQueue();

/** The commit whose lines the card's diff shows, unless there has been more work since. */
function commitToShow({ column, landedCommit, verdict, work, judgedWork }: Card): string | null {
  return (column === "done" && landedCommit) || (judgedWork === work && verdict?.candidate) || work;
}

/** A repository of its own and not a worktree, so that the user's has no record of it to clean up. */
async function makeCopy(dataDir: string, workspace: Workspace, commit: string, path: string): Promise<void> {
  if (existsSync(path)) return utimes(path, new Date(), new Date());
  const { folder, discard } = await stagingFolder(dataDir);
  try {
    await borrowObjects(workspace, join(folder, ".git"), commit);
    await git(folder, ["config", "core.bare", "false"]);
    const { exitCode, stderr } = await tryGit(folder, ["checkout", "-q", "--detach", commit]);
    if (exitCode !== 0)
      refuse("workspace_unavailable", `Git could not check out ${commit}. Git said: ${stderr.trim()}`);
    await mkdir(copiesFolder(dataDir), { recursive: true });
    await rename(folder, path);
  } finally {
    await discard();
  }
}

export async function folderOfCard({ engine, host }: Runtime, key: string): Promise<OutputOf<"openCard">> {
  const { workspace, fence, commit } = await engine.read(system, (goals) => {
    const state = goalOf(goals, { card: key });
    const card = findCard(state, key);
    return { workspace: state.goal.workspace, fence: card.lease?.fence, commit: commitToShow(card) ?? state.tip };
  });
  const live = workspace ? fence && leaseFolder(host, workspace, key, fence) : join(host.dataDir, "scratch", key);
  if (live && existsSync(live)) return { path: live, commit: null };
  if (!workspace || !commit) refuse("not_found", `${key} has no files, since its goal has no workspace.`);
  const path = join(copiesFolder(host.dataDir), `${key}-${shortCommit(commit)}`);
  await inTurn(path, () => makeCopy(host.dataDir, workspace, commit, path));
  return { path, commit };
}

/** A copy in which a person has changed, added, stashed or committed anything stays. */
async function isUntouched(path: string): Promise<boolean> {
  const changes = await tryGit(path, ["status", "--porcelain", "--ignored"]);
  const refs = await tryGit(path, ["for-each-ref"]);
  const head = await tryGit(path, ["rev-parse", "HEAD"]);
  return changes.exitCode === 0 && !changes.stdout && !refs.stdout && path.endsWith(`-${shortCommit(head.stdout)}`);
}

export async function removeCopies(dataDir: string, lastOpenedBefore: number): Promise<void> {
  for (const name of await readdir(copiesFolder(dataDir)).catch(() => [])) {
    const path = join(copiesFolder(dataDir), name);
    await inTurn(path, async () => {
      if ((await stat(path)).mtimeMs < lastOpenedBefore && (await isUntouched(path)))
        await rm(path, { recursive: true });
    });
  }
}
