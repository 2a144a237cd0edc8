import type { VerifyJob } from "@/lib/model/checking";
import type { Verdict } from "@/lib/model/verdict";
import { commitTree, without } from "@/server/execution/git/commits";
import { git } from "@/server/execution/git/git";
import { keptRef, writeRefs } from "@/server/execution/git/refs";

/** The rows that guard what is on the branch already. */
const guards = ["run", "kept"];

/** The tip without those commits or, where later work is built on them, the branch as it was before the first. */
async function baseBefore({ workspace, tip, card }: VerifyJob, landed: string[]): Promise<string> {
  const repo = workspace.gitDir;
  const { tree, conflicts } = await without(repo, tip, landed);
  if (conflicts.length > 0) return git(repo, ["rev-parse", `${landed[0]}^`]);
  const base = await commitTree(repo, tree, [tip], `Without ${card.key}`);
  await writeRefs(repo, [[keptRef(workspace, "former", base), base]]);
  return base;
}

/**
 * What a reopened card has landed makes its own check green on the tip, so its whole work is judged, against the code
 * without it. That base lacks the tests that it landed, so the new part is first held to them on the tip. So it is
 * too for the answer to a review, such as a new name, which no test could tell from the tip.
 */
export async function jobIfReopened(
  job: VerifyJob,
  landed: string[],
  judgeIt: (job: VerifyJob) => Promise<{ verdict: Verdict }>,
): Promise<VerifyJob> {
  const { card } = job;
  const isJudgedWhole = (card.check || card.mending) && card.kind !== "experiment" && card.kind !== "chore";
  if (landed.length === 0 || job.since || !isJudgedWhole) return job;
  if (job.candidate !== job.tip) {
    // A fix that proves nothing fails there and then. A task goes on to the later rows.
    const newPart: VerifyJob = { ...job, card: { ...card, kind: "task" } };
    const { rows } = (await judgeIt(newPart)).verdict;
    if (rows.some(({ name, status }) => name === "red" && status === "passed")) return job;
    if (rows.some(({ name, status }) => guards.includes(name) && status !== "passed" && status !== "skipped"))
      return newPart;
  }
  return { ...job, since: await baseBefore(job, landed) };
}
