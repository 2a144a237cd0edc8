import { withSandboxNotes } from "@/lib/decisions/leases/sandbox";
import type { Usage } from "@/lib/model/agent";
import { notRun, type TrialResult } from "@/lib/model/loop";
import type { Task, TaskInput, TaskResult, TaskType } from "@/lib/tasks/tasks";
import type { Host } from "@/server/base/host";
import { checkChange } from "@/server/execution/checks/change";
import { causeOf, withChecker } from "@/server/execution/checks/checker";
import { withPictures } from "@/server/execution/checks/pictures";
import { compareEntries } from "@/server/execution/checks/race";
import { checkStack } from "@/server/execution/checks/stack";
import { refreshProof, verify } from "@/server/execution/checks/verify";
import { commitHeldBack } from "@/server/execution/folders/save";
import { withStorage } from "@/server/execution/git/storage";
import { treeOf } from "@/server/execution/git/trees";
import { sandboxAvailability } from "@/server/execution/sandbox/availability";
import { probeRunner } from "./agent-test";
import type { FetchAttachment } from "./attachments";
import { awaitLongCommand, probe } from "./monitors";
import { takeTurn } from "./turn";

/** A running task's ties to whoever asked for it. */
export interface Ties {
  /** Stops the task. For a turn, its reason is shown in the transcript. */
  signal: AbortSignal;
  /** Aborted too where the stop is only this process letting go, which a long command outlives. */
  leaving: AbortSignal;
  /** Where a turn's agent reaches the API, and with which token. */
  api?: { url: string; token: string };
  onUsage?(usage: Usage): void;
  progress?: Host["progress"];
  /** Where this machine is not the one that stores them. */
  fetchAttachment?: FetchAttachment;
}

const tasks: { [Type in TaskType]: (host: Host, input: TaskInput<Type>, ties: Ties) => Promise<TaskResult<Type>> } = {
  turn: takeTurn,
  async verify(host, job, { signal }) {
    // Asked first, so that a sandbox that is installed meanwhile gets no credit.
    const sandboxed = (await sandboxAvailability()).state === "on";
    const { verdict } = await verify(host, job, signal);
    const pictured = await withPictures(host, job, verdict, signal);
    return { verdict: withSandboxNotes(pictured, sandboxed, process.platform) };
  },
  change: (host, job, { signal }) => checkChange(host, job, signal),
  stack: (host, job, { signal }) => checkStack(host, job, signal),
  race: (host, job, { signal }) => compareEntries(host, job, signal),
  refresh: (host, job, { signal }) => refreshProof(host, job, signal),
  trial: (host, job, { signal }) => runTrial(host, job, signal),
  probe: (host, job, { signal }) => probe(host, job, signal),
  held: async (host, { folder, item }) => ({ commit: await commitHeldBack(host, folder, item) }),
  long: awaitLongCommand,
  test: (host, { runner, policy }, { signal }) => probeRunner(host, runner, signal, policy),
};

/** Runs a task on this machine, be it the server's or a worker's. */
export function runTask<Type extends TaskType>(host: Host, task: Task<Type>, ties: Ties): Promise<TaskResult<Type>> {
  return tasks[task.type]({ ...host, progress: ties.progress }, task.input, ties);
}

async function runTrial(host: Host, job: TaskInput<"trial">, signal: AbortSignal): Promise<TrialResult> {
  const { commit, command } = job;
  try {
    const tree = await withStorage(host, job.workspace, () => treeOf(job.workspace.gitDir, commit));
    const target = { side: "candidate", commit, tree } as const;
    const { ok, trouble, run, report } = await withChecker(host, job, signal, (checker) =>
      checker.run(target, command),
    );
    // A pipe can hide a suite's exit code, but not its report.
    const passed = ok && !report?.tests.some(({ status }) => status === "failed");
    const status = trouble ? "unusable" : passed ? "passed" : "failed";
    return { status, exitCode: run.exitCode, output: run.output, artifact: run.artifact };
  } catch (error) {
    return notRun(causeOf(host, signal, error));
  }
}
