import type { Left } from "@/lib/events/turn";
import { refuse, refuseField } from "@/lib/messages/refusal";
import type { HeldBack } from "@/lib/model/held-back";
import type { Workspace } from "@/lib/model/settings";
import type { Host } from "@/server/base/host";
import { commitTree, contains, findCommit, treeOf } from "./commits";
import { leadsThroughLink } from "./copy";
import { changingFolders, clearRemains, foldersIn, isWhole, record, rootOf, workTreeOf } from "./folders";
import { cardHome, keptRef } from "./names";
import { unlessOutage } from "./outage";
import { alsoReading, commonDir, readRefs, takeObjects, writeRefs } from "./refs";
import { snapshot, stage } from "./snapshot";
import { submoduleRef } from "./submodules";
import { filesAt, readAgentsGit, stampOf } from "./survey";
import { buildTree, editTree, GITLINK } from "./trees";
import { WorkTree } from "./work-tree";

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

export const WORKTREE_DELETED = "The card's folder was deleted in mid-turn, and that turn's edits with it.";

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
  const advice = "Commit in the card's worktree, or push the commit to that repository, then write back again.";
  return (
    (await findNamedCommit(host, ofCard, name)) ??
    refuseField("commit", `The goal's repository has no commit ${name}. ${advice}`)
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
async function saveFolder(
  home: string,
  { workspace, card, fence, message, lingers }: Turn,
): Promise<{ commit: string; left: Left } | null> {
  const folder = (await foldersIn(home)).find((one) => one.fence === fence && one.state !== "kept");
  if (!folder || folder.saved) return folder?.saved ?? null;
  if (!isWhole(home, folder)) return clearRemains(home, folder).then(() => null);
  const { heldBack, ...taken } = await snapshot(workspace, home, card, folder, message);
  const saved = { commit: taken.last, left: { folder: rootOf(home, folder), heldBack } };
  await writeRefs(workspace.gitDir, [[keptRef(workspace, "turns", card, fence), saved.commit]]);
  await record(home, { ...folder, ...taken, saved, state: lingers ? "held" : "free" });
  return saved;
}

export function saveWork(host: Host, turn: Turn): Promise<SavedWork> {
  const { workspace, card, fence } = turn;
  const repo = workspace.gitDir;
  const home = cardHome(host, workspace, card);
  const [startRef, turnRef] = [keptRef(workspace, "starts", card, fence), keptRef(workspace, "turns", card, fence)];
  const save = async (): Promise<SavedWork> => {
    const named = turn.commit && (await namedCommit(host, turn, turn.commit));
    const saved = await saveFolder(home, turn);
    const refs = await readRefs(repo, [startRef, turnRef]);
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
  return changingFolders(home, () => unlessOutage(host, workspace, save));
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
    refuse("illegal_move", `Only a commit can be let through for ${path}. Commit and push there first, in ${root}.`);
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
      !root || (await leadsThroughLink(root, `${path}.`)) || (why !== "submodule" && stampOf(root, path) === "gone");
    if (!folder || isGone) refuse("not_found", `${path} is no longer in the card's folder.`);
    const base = await treeOf(repo, folder.last);
    const files = why === "submodule" ? [] : await filesAt(root, path, why === "dependencies");
    const tree = await (why === "submodule"
      ? withPointer(repo, root, base, path, folder.submodules.find((module) => `${module.path}/` === path)?.commit)
      : buildTree(repo, base, ({ env }) => stage(new WorkTree(repo, root, env?.GIT_INDEX_FILE ?? ""), files)));
    const commit = await commitTree(repo, tree, [folder.last], `${card}: add ${path}`);
    await writeRefs(repo, [[keptRef(workspace, "late", card, commit), commit]]);
    if (why === "submodule") return commit;
    if (isWhole(home, folder)) await stage(workTreeOf(workspace, home, folder), files);
    await record(home, { ...folder, heldPaths: folder.heldPaths.filter((held) => held !== path) });
    return commit;
  });
}
