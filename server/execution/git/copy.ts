import { cp } from "node:fs/promises";
import { join } from "node:path";
import { glob } from "tinyglobby";
import type { Workspace } from "@/lib/goal/settings";
import { filesIn } from "./commits";

/** The `copy` files in the user's checkout. One that the commit tracks comes from git instead. */
export async function filesToCopy(workspace: Workspace, commit: string): Promise<string[]> {
  if (!workspace.checkout || workspace.copy.length === 0) return [];
  const found = await glob(workspace.copy, { cwd: workspace.checkout, dot: true, ignore: ["**/.git/**"] });
  const tracked = new Set(await filesIn(workspace.gitDir, commit));
  return found.filter((file) => !tracked.has(file) && !file.startsWith("../")).sort();
}

export async function copyFiles({ checkout }: Workspace, files: string[], folder: string): Promise<void> {
  if (!checkout) return;
  for (const file of files) await cp(join(checkout, file), join(folder, file), { dereference: true });
}

/** What tools leave behind in any project, and is not work even where nothing ignores it. */
export const litter = ["node_modules", "__pycache__/", ".pytest_cache/", ".venv/", ".DS_Store"];
