import { mkdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { glob } from "tinyglobby";
import type { WorktreeJob } from "@/lib/lease/jobs";
import { digest } from "@/server/execution/git/names";
import { prepareWorktree } from "@/server/execution/git/worktree";
import type { Host } from "@/server/host";

/** The card's worktree, or where its goal has no workspace a folder that lasts from turn to turn. */
export async function folderFor(
  host: Host,
  { card, worktree }: { card: string; worktree: WorktreeJob | null },
): Promise<{ root: string; path: string; conflicts: string[] }> {
  if (worktree) return prepareWorktree(host, worktree).then((made) => ({ ...made, root: made.path }));
  const path = join(host.dataDir, "scratch", card);
  await mkdir(path, { recursive: true });
  return { root: path, path, conflicts: [] };
}

/** Changes when any file in the folder does. */
export async function fingerprint(folder: string): Promise<string> {
  const files = (await glob("**", { cwd: folder, dot: true, followSymbolicLinks: false })).sort();
  const stats = await Promise.all(files.map((file) => stat(join(folder, file)).catch(() => null)));
  return digest(
    files,
    stats.map((facts) => [facts?.size, facts?.mtimeMs]),
  );
}
