import { existsSync } from "node:fs";
import { readdir, rm, rmdir } from "node:fs/promises";
import { join } from "node:path";
import type { Left } from "@/lib/events/turn";
import { say } from "@/lib/messages/message";
import { refuse, refuseField } from "@/lib/messages/refusal";
import type { HeldBack } from "@/lib/model/held-back";
import type { Workspace } from "@/lib/model/settings";
import type { Host } from "@/server/base/host";
import { leadsThroughLink, namesIn, removeWhole } from "@/server/execution/files";
import { commitTree, contains, findCommit } from "@/server/execution/git/commits";
import { alsoReading, commonDir, keptRef, readRefs, takeObjects, writeRefs } from "@/server/execution/git/refs";
import { withStorage } from "@/server/execution/git/storage";
import { submoduleRef } from "@/server/execution/git/submodules";
import { buildTree, editTree, GITLINK, treeOf } from "@/server/execution/git/trees";
import { readAgentsGit } from "./agent-git";
import { filesAt, stampOf } from "./changes";
import { IndexedFolder } from "./indexed-folder";
import {
  cardHome,
  changingFolders,
  clearRemains,
  discard,
  type Folder,
  foldersIn,
  indexedFolderOf,
  isWhole,
  record,
  rootOf,
} from "./records";
import { snapshot, stage } from "./snapshot";

export interface SavedWork {
  commit: string | null;
  /** Whether this turn changed any file. */
  changed: boolean;
  left?: Left;
  /** Its folder was deleted, and the turn's edits with it. */
  lost?: true;
}

interface OfCard {
  workspace: Workspace;
  card: string;
}

interface Lease extends OfCard {
  fence: number;
}

export const FOLDER_DELETED = say("git.folderDeleted");

export async function wasDeleted(host: Host, { workspace, card, fence }: Lease): Promise<boolean> {
  const home = cardHome(host, workspace, card);
  return !(await foldersIn(home)).some((folder) => folder.fence === fence && isWhole(home, folder));
}

/** Finds a commit that an agent made, in the card's folders or in the user's repository, and copies it in. */
export async function findNamedCommit(host: Host, { workspace, card }: OfCard, name: string): Promise<string | null> {
  const { gitDir, userRepo } = workspace;
  const known = await findCommit(gitDir, name);
  if (known) return known;
  const home = cardHome(host, workspace, card);
  const theirs = await Promise.all((await foldersIn(home)).map((folder) => readAgentsGit(rootOf(home, folder))));
  const places = [
    ...theirs.flatMap((found) => found?.objects ?? []),
    ...(userRepo ? [`${await commonDir(userRepo)}/objects`] : []),
  ];
  for (const objects of places) {
    const commit = await findCommit(gitDir, name, alsoReading(objects));
    if (commit && (await takeObjects(gitDir, objects, commit, keptRef(workspace, "named", commit)))) return commit;
  }
  return null;
}

export async function namedCommit(host: Host, ofCard: OfCard, name: string): Promise<string> {
  const advice = say("git.commitAdvice");
  return (
    (await findNamedCommit(host, ofCard, name)) ?? refuseField("commit", say("git.noSuchCommit", { name, advice }))
  );
}

interface Turn extends Lease {
  message: string;
  /** The commit that the writeback named, which is the work whatever the folder holds. */
  commit?: string;
  /** Its holder may still be writing there, so the folder goes to nobody else. */
  lingers?: boolean;
}

/** The first save of a lease stands: what a late agent writes afterwards is not part of its turn. */
async function saveFolder(home: string, { workspace, card, fence, message, lingers }: Turn): Promise<Folder | null> {
  const folder = (await foldersIn(home)).find((one) => one.fence === fence && one.state !== "kept");
  if (!folder || folder.saved) return folder ?? null;
  if (!isWhole(home, folder)) return clearRemains(home, folder).then(() => null);
  const { heldBack, ...taken } = await snapshot(workspace, home, card, folder, message);
  const saved = { commit: taken.last, left: { folder: rootOf(home, folder), heldBack } };
  await writeRefs(workspace.gitDir, [[keptRef(workspace, "turns", card, fence), saved.commit]]);
  return record(home, { ...folder, ...taken, saved, state: lingers ? "held" : "free" });
}

export function saveWork(host: Host, turn: Turn): Promise<SavedWork> {
  const { workspace, card, fence } = turn;
  const repo = workspace.gitDir;
  const home = cardHome(host, workspace, card);
  const [startRef, turnRef] = [keptRef(workspace, "starts", card, fence), keptRef(workspace, "turns", card, fence)];
  const save = async (): Promise<SavedWork> => {
    const named = turn.commit && (await namedCommit(host, turn, turn.commit));
    const folder = await saveFolder(home, turn);
    const saved = folder?.saved;
    // Without its folder, as after a worker's turn, the refs say what became of the lease.
    const refs = saved ? new Map([[startRef, folder.start]]) : await readRefs(repo, [startRef, turnRef]);
    const start = refs.get(startRef);
    const commit = named || (saved?.commit ?? refs.get(turnRef));
    // It gets no turn's ref, so that a second try at saving also finds it lost.
    if (!commit) return start ? { commit: start, changed: false, lost: true } : { commit: null, changed: false };
    if (named)
      await writeRefs(repo, [
        [turnRef, commit],
        [keptRef(workspace, "late", card, fence), saved?.commit ?? commit],
      ]);
    const changed = start
      ? (await treeOf(repo, start)) !== (await treeOf(repo, commit))
      : !(await contains(repo, `refs/heads/${workspace.branch}`, commit));
    return { commit, changed, left: saved?.left };
  };
  return changingFolders(home, () => withStorage(host, workspace, save));
}

/** The submodule's pointer moves to the commit that it is on. Whoever lets that through sees that it is published. */
async function withPointer(
  repo: string,
  root: string,
  tree: string,
  path: string,
  old: string | undefined,
): Promise<string> {
  const bare = path.slice(0, -1);
  if (stampOf(root, path) === "gone") return editTree(repo, tree, [{ path: bare, entry: null }]);
  const { objects = "", head = null } = (await readAgentsGit(root, path)) ?? {};
  if (!head || head === old || !(await takeObjects(repo, objects, head, submoduleRef(head)))) {
    refuse("illegal_move", say("git.onlyCommitsLetThrough", { path, root }));
  }
  return editTree(repo, tree, [{ path: bare, entry: { mode: GITLINK, blob: head } }]);
}

/** Commits one thing that a folder held back, and nothing else, on top of that folder's last snapshot. */
export function commitHeldBack(
  host: Host,
  { workspace, card }: OfCard,
  { path, why, folder: root }: HeldBack,
): Promise<string> {
  const repo = workspace.gitDir;
  const home = cardHome(host, workspace, card);
  return changingFolders(home, async () => {
    const folder = (await foldersIn(home)).find((one) => rootOf(home, one) === root);
    const isGone =
      !root || leadsThroughLink(root, `${path}.`) || (why !== "submodule" && stampOf(root, path) === "gone");
    if (!folder || isGone) refuse("not_found", say("git.goneFromFolder", { path }));
    const base = await treeOf(repo, folder.last);
    const files = why === "submodule" ? [] : await filesAt(root, path, why === "dependencies");
    const tree = await (why === "submodule"
      ? withPointer(repo, root, base, path, folder.submodules.find((module) => `${module.path}/` === path)?.commit)
      : buildTree(repo, base, ({ env }) => stage(new IndexedFolder(repo, root, env?.GIT_INDEX_FILE ?? ""), files)));
    const commit = await commitTree(repo, tree, [folder.last], `${card}: add ${path}`);
    await writeRefs(repo, [[keptRef(workspace, "late", card, commit), commit]]);
    if (why === "submodule") return commit;
    if (isWhole(home, folder)) await stage(indexedFolderOf(workspace, home, folder), files);
    await record(home, { ...folder, heldPaths: folder.heldPaths.filter((held) => held !== path) });
    return commit;
  });
}

/** Deletes all in the folder but these paths. */
async function prune(root: string, kept: string[], below = ""): Promise<void> {
  for (const entry of await readdir(join(root, below), { withFileTypes: true }).catch(() => [])) {
    const path = below + entry.name;
    if (kept.includes(path) || kept.includes(`${path}/`)) continue;
    const inside = entry.isDirectory() ? kept.filter((one) => one.startsWith(`${path}/`)) : [];
    await (inside.length > 0 ? prune(root, inside, `${path}/`) : removeWhole(join(root, path)));
  }
}

async function closeFolder(workspace: Workspace, home: string, card: string, folder: Folder): Promise<void> {
  if (folder.forRole) return discard(home, folder);
  const index = join(home, `${folder.name}.index`);
  let closed = folder;
  if (folder.state !== "kept") {
    if (!isWhole(home, folder)) return clearRemains(home, folder);
    const { heldBack: _, ...taken } = await snapshot(workspace, home, card, folder, `${card}: late edits`);
    const lateRef = keptRef(workspace, "late", card, `${folder.name}-${folder.fence}`);
    if (taken.last !== folder.saved?.commit) await writeRefs(workspace.gitDir, [[lateRef, taken.last]]);
    if (taken.heldPaths.length === 0) return discard(home, folder);
    closed = await record(home, { ...folder, ...taken, provided: {}, state: "kept" });
  }
  // The index goes last, so it says whether a crash cut this short.
  if (!existsSync(index)) return;
  await prune(rootOf(home, closed), closed.heldPaths);
  await rm(index);
}

/** Removes a closed card's folders. Late edits are committed first, and what was held back stays where it is. */
export function removeFolders(host: Host, workspace: Workspace, card: string): Promise<void> {
  const home = cardHome(host, workspace, card);
  return changingFolders(home, async () => {
    const folders = await foldersIn(home);
    for (const folder of folders) await closeFolder(workspace, home, card, folder);
    // A crash can leave any part of a folder that was being made or discarded, or the draft of its record.
    const part = new RegExp(`^(${card}(?:\\.\\d+)?)(?:\\.index|\\.index\\.lock|\\.exclude|(\\.json\\..+))?$`);
    for (const entry of await namesIn(home)) {
      const [, name, draft] = part.exec(entry) ?? [];
      if (draft) await rm(join(home, entry), { force: true });
      else if (name && !folders.some((folder) => folder.name === name)) await discard(home, { name });
    }
    await rmdir(home).catch(() => {});
  });
}
