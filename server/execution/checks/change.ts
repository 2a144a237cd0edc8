import { shortCommit } from "@/lib/core/text";
import type { ChangeJob, ChangeResult, Conflict } from "@/lib/oracle/jobs";
import { judgeHealth } from "@/lib/oracle/judge";
import type { Row } from "@/lib/oracle/verdict";
import { commitTree, contains, mergeTrees, treeOf } from "@/server/execution/git/commits";
import { fields, git } from "@/server/execution/git/git";
import { unlessOutage } from "@/server/execution/git/outage";
import type { Host } from "@/server/host";
import { keptCommit } from "./candidate";
import { compare } from "./comparison";
import { causeOf, inSession } from "./session";

async function sync({ workspace, tip }: ChangeJob, commit: string): Promise<string | Conflict> {
  const repo = workspace.gitDir;
  if (await contains(repo, tip, commit)) return tip;
  if (await contains(repo, commit, tip)) return commit;
  const { tree, conflicts } = await mergeTrees(repo, tip, commit);
  if (conflicts.length > 0) return { conflict: conflicts };
  return keptCommit(workspace, tree, [tip, commit], `Merge ${workspace.baseBranch ?? shortCommit(commit)}`);
}

async function revert({ workspace, tip }: ChangeJob, commit: string, card: string): Promise<string | Conflict> {
  const repo = workspace.gitDir;
  if (!(await contains(repo, tip, commit))) return tip;
  // A child of the commit that undoes it makes the commit the merge base, which is what a revert needs.
  const undone = await commitTree(repo, await treeOf(repo, `${commit}^`), [commit], "Undo");
  const { tree, conflicts } = await mergeTrees(repo, tip, undone);
  if (conflicts.length > 0) return { conflict: conflicts };
  if (tree === (await treeOf(repo, tip))) return tip;
  return keptCommit(workspace, tree, [tip], `Revert ${card}\n\nThis reverts commit ${commit}.`);
}

/** The rows inform: a person asked for this change, so it is prepared even where they cannot run. */
export async function prepareChange(host: Host, job: ChangeJob, signal: AbortSignal): Promise<ChangeResult> {
  const { change, tip } = job;
  const candidate = await unlessOutage(host, job.workspace, () =>
    change.type === "sync" ? sync(job, change.commit) : revert(job, change.commit, change.card),
  );
  if (typeof candidate !== "string") return candidate;
  if (candidate === tip) return { candidate, files: [], rows: [] };

  const listing = ["diff-tree", "-r", "-z", "--name-only", tip, candidate];
  const files = fields(await unlessOutage(host, job.workspace, () => git(job.workspace.gitDir, listing)));
  const rows = await inSession(host, job, signal, async (session) =>
    judgeHealth(await compare(session, job, { base: tip, candidate, cardKey: null, ownCheck: null })),
  ).catch((error): Row[] => {
    signal.throwIfAborted();
    return [
      { name: "run", status: "inconclusive", detail: `The checks could not run: ${causeOf(host, error)}`, runs: [] },
    ];
  });
  return { candidate, files, rows };
}
