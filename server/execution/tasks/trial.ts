import { clipStart } from "@/lib/core/text";
import { notRun, type TrialResult } from "@/lib/model/loop";
import type { TaskInput } from "@/lib/tasks/tasks";
import type { Host } from "@/server/base/host";
import { causeOf, inSession } from "@/server/execution/checks/session";
import { treeOf } from "@/server/execution/git/commits";
import { unlessOutage } from "@/server/execution/git/outage";

export async function runTrial(host: Host, job: TaskInput<"trial">, signal: AbortSignal): Promise<TrialResult> {
  const { commit, command } = job;
  try {
    const tree = await unlessOutage(host, job.workspace, () => treeOf(job.workspace.gitDir, commit));
    const target = { side: "candidate", commit, tree } as const;
    const { ok, trouble, run } = await inSession(host, job, signal, (session) => session.run(target, command));
    const status = trouble ? "unusable" : ok ? "passed" : "failed";
    return { status, exitCode: run.exitCode, output: clipStart(run.output, 2000), artifact: run.artifact };
  } catch (error) {
    signal.throwIfAborted();
    return notRun(causeOf(host, error));
  }
}
