import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { shortCommit } from "@/lib/core/text";
import { say } from "@/lib/messages/message";
import { phraseOf, refuse } from "@/lib/messages/refusal";
import type { Card } from "@/lib/model/card";
import type { Workspace } from "@/lib/model/settings";
import type { OutputOf } from "@/lib/operations";
import { folderJob } from "@/lib/tasks/jobs";
import { transfersFolder } from "@/server/base/data-folder";
import { keyedQueue } from "@/server/execution/async";
import { markUsed, namesIn, removeWhole } from "@/server/execution/files";
import { IndexedFolder } from "@/server/execution/folders/indexed-folder";
import { placeOfLease } from "@/server/execution/folders/prepare";
import { cardHome, changingFolders } from "@/server/execution/folders/records";
import { tryGit } from "@/server/execution/git/git";
import { flatten } from "@/server/execution/git/submodules";
import { treeOf } from "@/server/execution/git/trees";
import type { Runtime } from "./runtime";

export const copiesFolder = (dataDir: string): string => join(dataDir, "opened");
const inTurn = keyedQueue();

/** The commit whose lines the card's diff shows, unless there has been more work since. */
function commitToShow(card: Card): string | null {
  const { column } = card.place;
  const { landedCommit, verdict, judgedWork } = card.proof;
  const { commit: work } = card.work;
  return (column === "done" && landedCommit) || (judgedWork === work && verdict?.candidate) || work;
}

/** A repository of its own, as a card's folder is. */
async function makeCopy(dataDir: string, workspace: Workspace, commit: string, path: string): Promise<void> {
  if (existsSync(path)) return markUsed(path);
  const { folder, discard } = await stagingFolder(dataDir);
  try {
    const files = new IndexedFolder(workspace.gitDir, join(folder, "files"), join(folder, "index"));
    try {
      const tree = await treeOf(files.repo, commit);
      const flat = await flatten(files.repo, tree);
      await mkdir(files.path);
      await files.git(["read-tree", "--reset", "-u", flat.tree]);
      await files.lendHistory({ commit }, tree, flat);
    } catch (error) {
      refuse("workspace_unavailable", say("request.checkoutFailed", { commit, cause: phraseOf(error) }));
    }
    await mkdir(copiesFolder(dataDir), { recursive: true });
    await rename(files.path, path);
  } finally {
    await discard();
  }
}

export async function folderOfCard({ engine, host }: Runtime, key: string): Promise<OutputOf<"openCard">> {
  const { workspace, job, commit } = await engine.inspectCard(key, (card, state) => ({
    workspace: state.goal.workspace,
    job: card.turns.lease && folderJob(state, card, card.turns.lease.fence),
    commit: commitToShow(card) ?? state.tip,
  }));
  // Its holder must not start while set-up is still running there.
  if (job?.holder) await changingFolders(cardHome(host, job.workspace, key), async () => {});
  const live = workspace ? job && (await placeOfLease(host, job)).root : join(host.dataDir, "scratch", key);
  if (live && existsSync(live)) return { path: live, commit: null };
  if (!workspace || !commit) refuse("not_found", say("request.noFiles", { key }));
  const path = join(copiesFolder(host.dataDir), `${key}-${shortCommit(commit)}`);
  await inTurn(path, () => makeCopy(host.dataDir, workspace, commit, path));
  return { path, commit };
}

/** A copy in which a person has changed, added, stashed or committed anything stays. */
export async function isUntouched(path: string): Promise<boolean> {
  const changes = await tryGit(path, ["status", "--porcelain", "--ignored"]);
  const refs = await tryGit(path, ["for-each-ref"]);
  const head = await tryGit(path, ["rev-parse", "HEAD"]);
  return changes.exitCode === 0 && !changes.stdout && !refs.stdout && path.endsWith(`-${shortCommit(head.stdout)}`);
}

export async function removeCopies(dataDir: string, lastOpenedBefore: number): Promise<void> {
  for (const name of await namesIn(copiesFolder(dataDir))) {
    const path = join(copiesFolder(dataDir), name);
    await inTurn(path, async () => {
      if ((await stat(path)).mtimeMs < lastOpenedBefore && (await isUntouched(path)))
        await rm(path, { recursive: true });
    });
  }
}

/** In the data folder, so that what is staged there is moved into place, not copied. */
export async function stagingFolder(dataDir: string): Promise<{ folder: string; discard(): Promise<void> }> {
  await mkdir(transfersFolder(dataDir), { recursive: true });
  const folder = await mkdtemp(`${transfersFolder(dataDir)}/`);
  return { folder, discard: () => removeWhole(folder) };
}
