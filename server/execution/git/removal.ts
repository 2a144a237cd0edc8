import { existsSync } from "node:fs";
import { readdir, rm, rmdir } from "node:fs/promises";
import { join } from "node:path";
import type { Workspace } from "@/lib/model/settings";
import type { Host } from "@/server/base/host";
import {
  changingFolders,
  clearRemains,
  discard,
  type Folder,
  foldersIn,
  isWhole,
  record,
  removeWhole,
  rootOf,
} from "./folders";
import { cardHome, keptRef } from "./names";
import { writeRefs } from "./refs";
import { snapshot } from "./snapshot";

/** Deletes all in the folder but these paths. */
async function prune(root: string, kept: string[], below = ""): Promise<void> {
  for (const entry of await readdir(join(root, below), { withFileTypes: true }).catch(() => [])) {
    const path = below + entry.name;
    if (kept.includes(path) || kept.includes(`${path}/`)) continue;
    const inside = entry.isDirectory() ? kept.filter((one) => one.startsWith(`${path}/`)) : [];
    await (inside.length > 0 ? prune(root, inside, `${path}/`) : removeWhole(join(root, path)));
  }
}

async function close(workspace: Workspace, home: string, card: string, folder: Folder): Promise<void> {
  if (folder.forRole) return discard(home, folder);
  const index = join(home, `${folder.name}.index`);
  let closed = folder;
  if (folder.state !== "kept") {
    if (!isWhole(home, folder)) return clearRemains(home, folder);
    const { heldBack: _, ...taken } = await snapshot(workspace, home, card, folder, `${card}: late edits`);
    await writeRefs(workspace.gitDir, [
      [keptRef(workspace, "late", card, `${folder.name}-${folder.fence}`), taken.last],
    ]);
    if (taken.heldPaths.length === 0) return discard(home, folder);
    closed = await record(home, { ...folder, ...taken, provided: {}, state: "kept" });
  }
  // The index goes last, so it says whether a crash cut this short.
  if (!existsSync(index)) return;
  await prune(rootOf(home, closed), closed.heldPaths);
  await rm(index);
}

/** Removes a closed card's folders. Late edits are committed first, and what was held back stays where it is. */
export function removeWorktrees(host: Host, workspace: Workspace, card: string): Promise<void> {
  const home = cardHome(host, workspace, card);
  return changingFolders(home, async () => {
    const folders = await foldersIn(home);
    for (const folder of folders) await close(workspace, home, card, folder);
    for (const name of await readdir(home).catch(() => [])) {
      const isHalfMade =
        new RegExp(`^${card}(\\.\\d+)?$`).test(name) && !folders.some((folder) => folder.name === name);
      if (isHalfMade) await discard(home, { name });
    }
    await rmdir(home).catch(() => {});
  });
}
