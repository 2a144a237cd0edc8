import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { SandboxPolicy } from "@/lib/model/sandbox";
import type { FolderJob } from "@/lib/tasks/tasks";
import type { Host } from "@/server/base/host";
import { removeWhole } from "@/server/execution/files";
import { cardHome, changingFolders, foldersIn, isWhole, rootOf } from "@/server/execution/folders/records";
import { keptRef, writeRefs } from "@/server/execution/git/refs";
import { readyFolder, type TaskFolder } from "@/server/execution/tasks/folder";

/** Stand-ins lie apart from cards' own folders, as those of a goal with this branch would, so none is taken for work. */
const STAND_INS = "loopboard/previews";
const POLL_MS = 200;
const POLLS = 50;

export const removeStandIns = (host: Host): Promise<void> =>
  removeWhole(cardHome(host, { branch: STAND_INS }, "")).catch(() => {});

export interface PreviewFolder extends Pick<TaskFolder, "root" | "path" | "setupFailure"> {
  isStandIn: boolean;
}

export interface FolderTerms {
  /** For the card's latest lease. */
  folder: FolderJob;
  policy: SandboxPolicy;
  /** That lease's turn runs on this machine, so its folder is here or about to be. */
  isLocalTurn: boolean;
}

async function ownFolder(host: Host, terms: FolderTerms, signal: AbortSignal): Promise<PreviewFolder | null> {
  const { workspace, card, fence } = terms.folder;
  const home = cardHome(host, workspace, card);
  for (let polls = 0; ; polls++) {
    signal.throwIfAborted();
    // In the queue, it waits for a set-up that is under way.
    const folders = await changingFolders(home, () => foldersIn(home));
    const own = folders.find((one) => one.fence === fence && one.state !== "kept" && isWhole(home, one));
    const root = own && rootOf(home, own);
    if (root) return { root, path: join(root, workspace.folder), setupFailure: own.setupFailure, isStandIn: false };
    if (!terms.isLocalTurn || polls === POLLS) return null;
    await sleep(POLL_MS, undefined, { signal });
  }
}

/** The card's own folder. A card that has none on this machine gets a stand-in with its saved work, for the task. */
export async function inCardFolder<Value>(
  host: Host,
  terms: FolderTerms,
  signal: AbortSignal,
  task: (folder: PreviewFolder) => Promise<Value>,
): Promise<Value> {
  const own = await ownFolder(host, terms, signal);
  if (own) return task(own);
  const { card, fence } = terms.folder;
  const workspace = { ...terms.folder.workspace, branch: STAND_INS };
  try {
    const job = { ...terms.folder, workspace, holder: null, inTurn: false };
    const folder = await readyFolder(host, job, terms.policy, signal);
    await writeRefs(workspace.gitDir, [[keptRef(workspace, "starts", card, fence), null]]);
    return await task({ ...folder, isStandIn: true });
  } finally {
    await removeWhole(cardHome(host, workspace, card));
  }
}
