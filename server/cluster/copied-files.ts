import { existsSync } from "node:fs";
import { mkdir, readFile, rename, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Workspace } from "@/lib/model/settings";
import type { CopiedFile } from "@/lib/tasks/protocol";
import { digest } from "@/server/base/digest";
import { keyedQueue } from "@/server/execution/async";
import { keepNewest, markUsed, removeWhole } from "@/server/execution/files";
import { filesToCopy } from "@/server/execution/folders/indexed-folder";

export const COPIED_MEGABYTES = 10;
const VERSIONS_KEPT = 3;

/** The `copy` files must never be committed, so they travel with the task. Null where they are too large for that. */
export async function packCopiedFiles(workspace: Workspace, tip: string): Promise<CopiedFile[] | null> {
  const files: CopiedFile[] = [];
  let bytes = 0;
  for (const path of await filesToCopy(workspace, tip)) {
    const source = join(workspace.checkout ?? "", path);
    const { size, mode } = await stat(source);
    bytes += size;
    if (bytes > COPIED_MEGABYTES * 1_000_000) return null;
    files.push({ path, base64: await readFile(source, "base64"), executable: (mode & 0o100) !== 0 });
  }
  return files;
}

const oneAtATime = keyedQueue();

/** Returns a folder that stands for the user's checkout. The same files give the same folder, so cached results hold. */
export function unpackCopiedFiles(parent: string, files: CopiedFile[]): Promise<string> {
  const folder = join(parent, digest(files));
  return oneAtATime(parent, async () => {
    if (!existsSync(folder)) {
      const draft = `${folder}.new`;
      await removeWhole(draft);
      for (const { path, base64, executable } of files) {
        await mkdir(dirname(join(draft, path)), { recursive: true });
        await writeFile(join(draft, path), base64, { encoding: "base64", mode: executable ? 0o700 : 0o600 });
      }
      await rename(draft, folder);
    }
    await markUsed(folder);
    await keepNewest(parent, VERSIONS_KEPT);
    return folder;
  });
}
