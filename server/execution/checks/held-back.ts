import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { findSecret } from "@/lib/core/find-secret";
import { type HeldBack, isLetThrough, type LetThrough, whyNewFileIsHeld } from "@/lib/model/held-back";
import type { Workspace } from "@/lib/model/settings";
import { inDependencies } from "@/lib/oracle/changes/dependencies";
import type { Host } from "@/server/base/host";
import { filesToCopy } from "@/server/execution/folders/indexed-folder";
import { lfsIdIn, lfsPath } from "@/server/execution/git/lfs";
import { GITLINK, listTree, readBlobs, readDiff, sizesOf } from "@/server/execution/git/trees";
import { filteredByUser } from "@/server/execution/git/user-repository";

const LARGEST_SEARCHED = 20_000_000;
/** Any larger file is read alone, which bounds what is in memory at once. */
const SMALL_FILE = 50_000;
const SMALL_FILES_AT_ONCE = 500;

interface Text {
  path: string;
  blob: string;
  bytes: number;
  /** Its earlier versions, whose secrets are not the work's doing. */
  before: string[];
}

/** What a blob stands for: itself, or its file in Git LFS. */
async function contentOf(repo: string, text: string): Promise<string> {
  const id = lfsIdIn(text);
  const file = id && join(repo, lfsPath(id));
  const facts = file && (await stat(file).catch(() => null));
  return file && facts && facts.size <= LARGEST_SEARCHED ? readFile(file, "utf8") : text;
}

async function filesWithSecrets(host: Host, repo: string, files: Text[]): Promise<HeldBack[]> {
  const found: HeldBack[] = [];
  const small = files.filter(({ bytes }) => bytes <= SMALL_FILE);
  const large = files.filter(({ bytes }) => bytes > SMALL_FILE);
  while (small.length + large.length > 0) {
    const some = [...small.splice(0, SMALL_FILES_AT_ONCE), ...large.splice(0, 1)];
    const blobs = await readBlobs(
      repo,
      some.map(({ blob }) => blob),
    );
    for (const [at, { path, before }] of some.entries()) {
      const text = await contentOf(repo, blobs[at] ?? "");
      if (!findSecret(text, host.secrets())) continue;
      const earlier = await Promise.all((await readBlobs(repo, before)).map((old) => contentOf(repo, old)));
      const secret = findSecret(text, host.secrets(), earlier.join("\n"));
      if (secret) found.push({ path, why: "secret", line: secret.line });
    }
  }
  return found;
}

export interface HoldTerms {
  workspace: Workspace;
  tip: string;
  /** A commit of the user's that the work merges in. What comes from there is theirs. */
  merges: string | null;
  allowed: LetThrough[];
}

/** What in the tree must not land. A folder's snapshot leaves most of it out, but work also comes as a named commit. */
export async function findHeldBack(
  host: Host,
  { workspace, tip, merges, allowed }: HoldTerms,
  tree: string,
): Promise<HeldBack[]> {
  const repo = workspace.gitDir;
  const [{ changes, renames }, base, theirs, copies] = await Promise.all([
    readDiff(repo, tip, tree, 50),
    listTree(repo, tip),
    listTree(repo, merges ?? tip),
    filesToCopy(workspace, tip),
  ]);
  await host.learnFiles(copies.map((path) => join(workspace.checkout ?? "", path)));
  const written = changes.flatMap(({ path, before, after }) =>
    after && after.mode !== GITLINK && after.blob !== theirs.get(path)?.blob
      ? [{ path, blob: after.blob, isNew: !before && !theirs.has(path) }]
      : [],
  );
  const [blobs, paths] = [written.map(({ blob }) => blob), written.map(({ path }) => path)];
  const [sizes, filtered] = await Promise.all([sizesOf(repo, blobs), filteredByUser(workspace, tree, paths)]);
  const added = written.filter(({ isNew }) => isNew).map(({ path }) => path);
  const removed = changes.flatMap(({ path, after }) => (after ? [] : path));
  const dependencyOf = inDependencies(added, () => [...base.keys(), ...theirs.keys()], removed);
  const earlierName = new Map(renames.map(({ from, to }) => [to, from]));
  const held: HeldBack[] = [];
  const texts: Text[] = [];
  for (const { path, blob, isNew } of written) {
    const bytes = sizes.get(blob) ?? 0;
    const before = [base.get(earlierName.get(path) ?? path), theirs.get(path)].flatMap((entry) =>
      entry && entry.mode !== GITLINK ? entry.blob : [],
    );
    const folder = isNew && dependencyOf(path);
    const reasons = [
      folder && "dependencies",
      copies.includes(path) && "copied",
      filtered.has(path) && !before.includes(blob) && "filtered",
      isNew && before.length === 0 && whyNewFileIsHeld(path, bytes),
    ] as const;
    const why = reasons.find((reason) => reason && !isLetThrough(allowed, path, reason));
    if (why) held.push({ path: why === "dependencies" && folder ? folder : path, why });
    else if (bytes <= LARGEST_SEARCHED && !isLetThrough(allowed, path, "secret"))
      texts.push({ path, blob, bytes, before });
  }
  return [...held, ...(await filesWithSecrets(host, repo, texts))];
}
