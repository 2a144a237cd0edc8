import { cp, lstat, mkdir, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { glob } from "tinyglobby";
import type { Workspace } from "@/lib/model/settings";
import { fromRoot } from "@/lib/oracle/project-folder";
import type { Host } from "@/server/base/host";
import { listTree } from "./trees";

/** The `copy` files in the user's checkout, from its root. One that the commit tracks comes from git instead. */
export async function filesToCopy({ checkout, folder, copy, gitDir }: Workspace, commit: string): Promise<string[]> {
  if (!checkout || copy.length === 0) return [];
  const found = await glob(copy, { cwd: join(checkout, folder), dot: true, ignore: ["**/.git/**"] });
  const tracked = await listTree(gitDir, commit);
  const inside = found.filter((file) => !file.startsWith("../")).map((file) => fromRoot(folder, file));
  return inside.filter((file) => !tracked.has(file)).sort();
}

/** Whether a path below the root leads through a link, which an agent may have pointed anywhere. */
export async function leadsThroughLink(root: string, path: string): Promise<boolean> {
  for (let parent = dirname(path); parent !== "."; parent = dirname(parent)) {
    if ((await lstat(join(root, parent)).catch(() => null))?.isDirectory() === false) return true;
  }
  return false;
}

/** From here on, the secrets in them are redacted from whatever a command prints. */
export async function copyFiles(host: Host, { checkout }: Workspace, files: string[], root: string): Promise<void> {
  if (!checkout) return;
  await host.learnFiles(files.map((file) => join(checkout, file)));
  for (const file of files) {
    if (await leadsThroughLink(root, file)) continue;
    await mkdir(dirname(join(root, file)), { recursive: true });
    await rm(join(root, file), { recursive: true, force: true });
    await cp(join(checkout, file), join(root, file), { dereference: true });
  }
}
