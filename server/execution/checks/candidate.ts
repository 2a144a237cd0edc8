import { join } from "node:path";
import { findSecret } from "@/lib/core/find-secret";
import type { Workspace } from "@/lib/goal/settings";
import type { FileChange } from "@/lib/oracle/diff";
import {
  covers,
  type HeldBack,
  inDependencies,
  isLetThrough,
  LARGEST_NEW_FILE,
  type LetThrough,
  shortlist,
  whyNewFileIsHeld,
} from "@/lib/oracle/held-back";
import type { Conflict, VerifyJob, Work } from "@/lib/oracle/jobs";
import { carryOver, commitTree, contains, mergeTrees, treeOf } from "@/server/execution/git/commits";
import { filesToCopy } from "@/server/execution/git/copy";
import { fields, git } from "@/server/execution/git/git";
import { keptRef } from "@/server/execution/git/names";
import { writeRefs } from "@/server/execution/git/refs";
import { editTree, GITLINK, listTree, readBlobs, readDiff, sizesOf } from "@/server/execution/git/trees";
import { commitAsUser } from "@/server/execution/git/user-repository";
import type { Host } from "@/server/host";

/** With `LARGEST_NEW_FILE`, this bounds what is in memory at once. */
const FILES_AT_ONCE = 8;
const SMALL_FILE = 50_000;
const SMALL_FILES_AT_ONCE = 500;

type Job = Pick<VerifyJob, "workspace" | "tip" | "card">;

export interface Candidate {
  commit: string;
  /** What was taken out of it. */
  heldBack: HeldBack[];
}

/** A turn starts with its conflicts committed, marked with commit ids, and its agent may have left them so. */
async function unresolved(repo: string, tip: string, tree: string): Promise<string[]> {
  return fields(await git(repo, ["diff-tree", "-r", "-z", "--name-only", "-G^(<{7}|>{7}) [0-9a-f]{40}", tip, tree]));
}

async function mergeOntoTip({ workspace, tip, card }: Job, work: Work): Promise<string | Conflict> {
  const repo = workspace.gitDir;
  const carried = await carryOver(repo, work.commit ?? tip, tip, work.formerTips);
  if (carried.conflicts.length > 0) return { conflict: carried.conflicts };
  let head = carried.commit;
  // Naming a commit as a parent without its changes would silently undo them.
  if (card.merges && !(await contains(repo, head, card.merges))) {
    const merged = await mergeTrees(repo, head, card.merges);
    if (merged.conflicts.length > 0) return { conflict: merged.conflicts };
    head = await commitTree(repo, merged.tree, [head, card.merges], "Merge");
  }
  const { tree, conflicts } = await mergeTrees(repo, tip, head);
  const conflict = conflicts.length > 0 ? conflicts : await unresolved(repo, tip, tree);
  return conflict.length > 0 ? { conflict } : tree;
}

interface Text {
  path: string;
  blob: string;
  bytes: number;
  /** Its earlier versions, whose secrets are not the work's doing. */
  before: string[];
}

async function secretsIn(host: Host, repo: string, files: Text[]): Promise<HeldBack[]> {
  const found: HeldBack[] = [];
  const small = files.filter(({ bytes }) => bytes <= SMALL_FILE);
  const large = files.filter(({ bytes }) => bytes > SMALL_FILE);
  while (small.length + large.length > 0) {
    const some = [...small.splice(0, SMALL_FILES_AT_ONCE), ...large.splice(0, FILES_AT_ONCE)];
    const texts = await readBlobs(
      repo,
      some.map(({ blob }) => blob),
    );
    for (const [at, { path, before }] of some.entries()) {
      const text = texts[at] ?? "";
      const secret =
        findSecret(text, host.secrets()) &&
        findSecret(text, host.secrets(), (await readBlobs(repo, before)).join("\n"));
      if (secret) found.push({ path, why: "secret", line: secret.line });
    }
  }
  return found;
}

/** What in the tree must not land. A folder's snapshot leaves most of it out, but work also comes as a named commit. */
async function strain(
  host: Host,
  { workspace, tip, card }: Job,
  tree: string,
  allowed: LetThrough[],
): Promise<HeldBack[]> {
  const repo = workspace.gitDir;
  const [{ changes, renames }, base, theirs, copies] = await Promise.all([
    readDiff(repo, tip, tree, 50),
    listTree(repo, tip),
    listTree(repo, card.merges ?? tip),
    filesToCopy(workspace, tip),
  ]);
  await host.learnFiles(copies.map((path) => join(workspace.checkout ?? "", path)));
  const written = changes.flatMap(({ path, before, after }) =>
    after && after.mode !== GITLINK && after.blob !== theirs.get(path)?.blob
      ? [{ path, blob: after.blob, isNew: !before && !theirs.has(path) }]
      : [],
  );
  const sizes = await sizesOf(
    repo,
    written.map(({ blob }) => blob),
  );
  const added = written.filter(({ isNew }) => isNew).map(({ path }) => path);
  const dependencyOf = inDependencies(added, () => [...base.keys(), ...theirs.keys()]);
  const earlierName = new Map(renames.map(({ from, to }) => [to, from]));
  const held: HeldBack[] = [];
  const texts: Text[] = [];
  for (const { path, blob, isNew } of written) {
    const bytes = sizes.get(blob) ?? 0;
    const before = [base.get(earlierName.get(path) ?? path), theirs.get(path)].flatMap((entry) =>
      entry && entry.mode !== GITLINK ? entry.blob : [],
    );
    const folder = isNew && dependencyOf(path);
    const why = folder
      ? "dependencies"
      : copies.includes(path)
        ? "copied"
        : isNew && before.length === 0 && whyNewFileIsHeld(path, bytes);
    if (why && !isLetThrough(allowed, path, why)) held.push({ path: folder || path, why });
    else if (bytes <= LARGEST_NEW_FILE && !isLetThrough(allowed, path, "secret"))
      texts.push({ path, blob, bytes, before });
  }
  return [...held, ...(await secretsIn(host, repo, texts))];
}

async function changesAt(repo: string, from: string, to: string, held: HeldBack[]): Promise<FileChange[]> {
  const places = [...new Set(held.map(({ path }) => path))];
  return (await readDiff(repo, from, to)).changes.filter(({ path }) => places.some((place) => covers(place, path)));
}

async function keptCommit(workspace: Workspace, tree: string, parent: string, message: string): Promise<string> {
  const commit = await commitTree(workspace.gitDir, tree, [parent], message);
  await writeRefs(workspace.gitDir, [[keptRef(workspace, "held", commit), commit]]);
  return commit;
}

/** The card's work as one commit on the tip, less what is held back; the tip itself when that adds nothing. */
export async function makeCandidate(host: Host, job: Job, work: Work): Promise<Candidate | Conflict> {
  const { workspace, tip, card } = job;
  const repo = workspace.gitDir;
  const whole = await mergeOntoTip(job, work);
  if (typeof whole !== "string") return whole;
  const held = await strain(host, job, whole, work.letThrough);
  let [tree, heldBack] = [whole, held];
  if (held.length > 0) {
    const commit = await keptCommit(workspace, whole, tip, `${card.key}: with what was held back`);
    heldBack = shortlist(held.map((item) => ({ ...item, commit })));
    tree = await editTree(
      repo,
      whole,
      (await changesAt(repo, tip, whole, held)).map(({ path, before }) => ({ path, entry: before })),
    );
  }
  if (!card.merges && tree === (await treeOf(repo, tip))) return { commit: tip, heldBack };
  const parents = card.merges ? [tip, card.merges] : [tip];
  return { commit: await commitAsUser(workspace, { tree, parents, message: host.redact(work.message) }), heldBack };
}

/** A commit that makes just the change which was taken out of a candidate. `whole` is the one that keeps it. */
export async function commitOfStrained(workspace: Workspace, item: HeldBack, whole: string): Promise<string> {
  const repo = workspace.gitDir;
  const edits = (await changesAt(repo, `${whole}^`, whole, [item])).map(({ path, after }) => ({ path, entry: after }));
  return keptCommit(
    workspace,
    await editTree(repo, await treeOf(repo, `${whole}^`), edits),
    `${whole}^`,
    `Add ${item.path}`,
  );
}

/** The card's work, with the change that one commit makes. */
export async function withChangeOf(workspace: Workspace, work: string, commit: string): Promise<string> {
  const repo = workspace.gitDir;
  const edits = (await readDiff(repo, `${commit}^`, commit)).changes.map(({ path, after }) => ({ path, entry: after }));
  return keptCommit(workspace, await editTree(repo, await treeOf(repo, work), edits), work, `Add what ${commit} adds`);
}
