import { checkingJob } from "@/lib/decisions/landing/queue";
import { findFinding, locateFinding, nextToLocate } from "@/lib/decisions/roles/findings";
import { finishTrial, nextTrial } from "@/lib/decisions/roles/trials";
import type { CheckingJob } from "@/lib/model/checking";
import { type FindingInput, notRun, placeOf } from "@/lib/model/loop";
import type { GoalState } from "@/lib/model/state";
import { visibleChecks } from "@/lib/model/verdict";
import { fromRoot } from "@/lib/oracle/changes/diff";
import { tryGit } from "@/server/execution/git/git";
import { withStorage } from "@/server/execution/git/storage";
import { dispatchOr } from "./dispatch";
import type { Job, Runtime } from "./runtime";

/** The finding's file at the tip; null where there is none. */
export async function readPlace(
  { workspace, tip }: CheckingJob,
  { location = "" }: FindingInput,
): Promise<string | null> {
  const path = fromRoot(workspace.folder, placeOf(location).path);
  const { exitCode, stdout } = await tryGit(workspace.gitDir, ["cat-file", "blob", `${tip}:${path}`]);
  return exitCode === 0 ? stdout : null;
}

/** Looks for the next finding's place, and runs the next approved command. */
export function trialJobs(runtime: Runtime, state: GoalState): Job[] {
  const { engine } = runtime;
  const trial = nextTrial(state);
  const finding = nextToLocate(state);
  const job = (trial ?? finding) && checkingJob(state);
  if (!job) return [];
  const jobs: Job[] = [];
  if (trial) {
    // Any worker may take it, also one that is not trusted with the hidden check.
    const input = { ...job, checks: visibleChecks(job.checks), commit: trial.commit, command: trial.command };
    const run = async (signal: AbortSignal): Promise<void> => {
      const result = await dispatchOr(runtime, { type: "trial", input }, signal, notRun);
      await engine.decide(job.goal, (current, context) => finishTrial(current, trial.id, result, context));
    };
    jobs.push({ id: `trial/${trial.id}`, run });
  }
  if (finding) {
    const run = async (): Promise<void> => {
      const content = await withStorage(runtime.host, job.workspace, () => readPlace(job, finding));
      await engine.decide(job.goal, function* (current, context) {
        if (!findFinding(current, finding.id).located) yield* locateFinding(current, finding, content, context);
      });
    };
    jobs.push({ id: `locate/${finding.id}`, run });
  }
  return jobs;
}
