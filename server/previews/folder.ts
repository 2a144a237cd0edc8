import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Phrase } from "@/lib/messages/message";
import type { SandboxPolicy } from "@/lib/model/sandbox";
import type { FolderJob } from "@/lib/tasks/tasks";
import type { Host } from "@/server/base/host";
import { removeWhole } from "@/server/execution/files";
import { cardHome, changingFolders, foldersIn, isWhole, rootOf } from "@/server/execution/folders/records";
import { keptRef, writeRefs } from "@/server/execution/git/refs";
import { readyFolder, type TaskFolder } from "@/server/execution/tasks/folder";
import { withCopyOf } from "./copy";

/** Copies and stand-ins lie apart from cards' own folders, as those of a goal with this branch would. */
const STAND_INS = "loopboard/previews";
const POLL_MS = 200;
const POLLS = 50;

export const removeStandIns = (host: Host): Promise<void> =>
  removeWhole(cardHome(host, { branch: STAND_INS }, "")).catch(() => {});

export interface PreviewFolder extends Pick<TaskFolder, "root" | "path" | "setupFailure"> {
  /** Where it is a copy: the card's own folder, and why the copy stopped following that, once it has. */
  copy?: { of: string; ended: Promise<Phrase> };
}

export interface FolderTerms {
  /** For the card's latest lease. */
  folder: FolderJob;
  policy: SandboxPolicy;
  /** That lease's turn runs on this machine, so its folder is here or about to be. */
  isLocalTurn: boolean;
}

async function ownFolder(
  host: Host,
  terms: FolderTerms,
  signal: AbortSignal,
): Promise<Omit<PreviewFolder, "path"> | null> {
  const { workspace, card, fence } = terms.folder;
  const home = cardHome(host, workspace, card);
  for (let polls = 0; ; polls++) {
    signal.throwIfAborted();
    // In the queue, it waits for a set-up that is under way.
    const folders = await changingFolders(home, () => foldersIn(home));
    const own = folders.find((one) => one.fence === fence && one.state !== "kept" && isWhole(home, one));
    const root = own && rootOf(home, own);
    if (root) return { root, setupFailure: own.setupFailure };
    if (!terms.isLocalTurn || polls === POLLS) return null;
    await sleep(POLL_MS, undefined, { signal });
  }
}

/**
 * A copy that follows the card's own folder, so that nothing an app writes is taken for work. A card that has no folder
 * on this machine gets a stand-in with its saved work. Either lasts for the task.
 */
export async function inCardFolder<Value>(
  host: Host,
  terms: FolderTerms,
  signal: AbortSignal,
  task: (folder: PreviewFolder) => Promise<Value>,
): Promise<Value> {
  const own = await ownFolder(host, terms, signal);
  const { card, fence } = terms.folder;
  const workspace = { ...terms.folder.workspace, branch: STAND_INS };
  try {
    if (own) {
      const root = join(cardHome(host, workspace, card), card);
      await mkdir(root, { recursive: true });
      const confinement = { purpose: "turn", root, workspace, policy: terms.policy } as const;
      return await withCopyOf(host, { original: own.root, confinement, signal }, (ended) =>
        task({ ...own, root, path: join(root, workspace.folder), copy: { of: own.root, ended } }),
      );
    }
    const job = { ...terms.folder, workspace, holder: null, inTurn: false };
    const folder = await readyFolder(host, job, terms.policy, signal);
    await writeRefs(workspace.gitDir, [[keptRef(workspace, "starts", card, fence), null]]);
    return await task(folder);
  } finally {
    await removeWhole(cardHome(host, workspace, card));
  }
}
