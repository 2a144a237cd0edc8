import type { CandidateInput, Conflict, VerifyJob } from "@/lib/model/checking";
import { covers, type HeldBack, type LetThrough, shortlist } from "@/lib/model/held-back";
import type { Workspace } from "@/lib/model/settings";
import type { FileChange } from "@/lib/oracle/changes/diff";
import type { Host } from "@/server/base/host";
import { carryOver, commitTree, contains, mergeTrees } from "@/server/execution/git/commits";
import { fields, git } from "@/server/execution/git/git";
import { keptRef, writeRefs } from "@/server/execution/git/refs";
import { editTree, readDiff, treeOf } from "@/server/execution/git/trees";
import { commitAsUser } from "@/server/execution/git/user-repository";
import { findHeldBack, type HoldTerms } from "./held-back";

type Job = Pick<VerifyJob, "workspace" | "tip"> & { card: Pick<VerifyJob["card"], "merges"> };

export interface Candidate {
  commit: string;
  /** What was taken out of it. */
  heldBack: HeldBack[];
}

/** A turn starts with its conflicts committed, marked with commit ids, and its agent may have left them so. */
async function unresolved(repo: string, tip: string, tree: string): Promise<string[]> {
  return fields(await git(repo, ["diff-tree", "-r", "-z", "--name-only", "-G^(<{7}|>{7}) [0-9a-f]{40}", tip, tree]));
}

async function mergeOntoTip({ workspace, tip, card }: Job, work: CandidateInput): Promise<string | Conflict> {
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

async function changesAt(repo: string, from: string, to: string, held: HeldBack[]): Promise<FileChange[]> {
  const places = [...new Set(held.map(({ path }) => path))];
  return (await readDiff(repo, from, to)).changes.filter(({ path }) => places.some((place) => covers(place, path)));
}

async function keptCommit(workspace: Workspace, tree: string, parent: string, message: string): Promise<string> {
  const commit = await commitTree(workspace.gitDir, tree, [parent], message);
  await writeRefs(workspace.gitDir, [[keptRef(workspace, "held", commit), commit]]);
  return commit;
}

/** The tree less what must not land, and each such thing with a commit that keeps it. */
async function withoutHeldBack(
  host: Host,
  terms: HoldTerms,
  whole: string,
): Promise<{ tree: string; heldBack: HeldBack[] }> {
  const { workspace, tip } = terms;
  const held = await findHeldBack(host, terms, whole);
  if (held.length === 0) return { tree: whole, heldBack: [] };
  const commit = await keptCommit(workspace, whole, tip, "With what was held back");
  const changes = await changesAt(workspace.gitDir, tip, whole, held);
  const undone = changes.map(({ path, before }) => ({ path, entry: before }));
  const heldBack = shortlist(held.map((item) => ({ ...item, commit })));
  return { tree: await editTree(workspace.gitDir, whole, undone), heldBack };
}

/** A commit that is to land as it is, less what the person who let it through was not told of. */
export async function holdBackFrom(
  host: Host,
  workspace: Workspace,
  commit: string,
  allowed: LetThrough[],
): Promise<Candidate> {
  const tip = await git(workspace.gitDir, ["rev-parse", `${commit}^`]);
  const terms = { workspace, tip, merges: null, allowed };
  const { tree, heldBack } = await withoutHeldBack(host, terms, await treeOf(workspace.gitDir, commit));
  return {
    commit: heldBack.length > 0 ? await keptCommit(workspace, tree, tip, `Add part of ${commit}`) : commit,
    heldBack,
  };
}

/** The card's work as one commit on the tip, less what is held back; the tip itself when that adds nothing. */
export async function makeCandidate(host: Host, job: Job, work: CandidateInput): Promise<Candidate | Conflict> {
  const { workspace, tip, card } = job;
  const repo = workspace.gitDir;
  const whole = await mergeOntoTip(job, work);
  if (typeof whole !== "string") return whole;
  const terms = { workspace, tip, merges: card.merges, allowed: work.letThrough };
  const { tree, heldBack } = await withoutHeldBack(host, terms, whole);
  if (!card.merges && tree === (await treeOf(repo, tip))) return { commit: tip, heldBack };
  const parents = card.merges ? [tip, card.merges] : [tip];
  return { commit: await commitAsUser(workspace, { tree, parents, message: host.redact(work.message) }), heldBack };
}

/** A commit that makes just the change which was taken out of a candidate. `whole` is the one that keeps it. */
export async function commitOfHeldPart(workspace: Workspace, item: HeldBack, whole: string): Promise<string> {
  const repo = workspace.gitDir;
  const edits = (await changesAt(repo, `${whole}^`, whole, [item])).map(({ path, after }) => ({ path, entry: after }));
  const tree = await editTree(repo, await treeOf(repo, `${whole}^`), edits);
  return keptCommit(workspace, tree, `${whole}^`, `Add ${item.path}`);
}

/** The card's work, with the change that one commit makes. */
export async function withChangeOf(workspace: Workspace, work: string, commit: string): Promise<string> {
  const repo = workspace.gitDir;
  const edits = (await readDiff(repo, `${commit}^`, commit)).changes.map(({ path, after }) => ({ path, entry: after }));
  return keptCommit(workspace, await editTree(repo, await treeOf(repo, work), edits), work, `Add what ${commit} adds`);
}
