import { setTimeout as sleep } from "node:timers/promises";
import { system } from "@/lib/core/actor";
import { withdrawSandboxQuestion } from "@/lib/decisions/leases/sandbox";
import type { Phrase } from "@/lib/messages/message";
import { amongGoals } from "@/lib/model/sandbox";
import type { GoalState } from "@/lib/model/state";
import type { Task, TaskResult, TaskType } from "@/lib/tasks/tasks";
import { canRunHere, TaskCard } from "@/server/cluster/task-card";
import { phraseUnlessStorageFault } from "@/server/execution/git/storage";
import { sandboxAvailability } from "@/server/execution/sandbox/availability";
import { runTask, type Ties } from "@/server/execution/tasks/run";
import { againstPins } from "./pins";
import type { Job, Runtime } from "./runtime";

/** Has a task run: by a worker where there is one for it, and otherwise here. */
export async function dispatchTask<Type extends TaskType>(
  runtime: Runtime,
  { type, input }: Task<Type>,
  given: Omit<Ties, "leaving">,
): Promise<TaskResult<Type>> {
  const { engine, host, workers, stopping } = runtime;
  const policy = await engine.read(system, (goals) => amongGoals(input.policy, goals.all()));
  const task = { type, input: { ...input, policy } } as Task;
  const run = async (progress: Ties["progress"]): Promise<TaskResult> => {
    const ties = { ...given, leaving: stopping, progress };
    if (workers) return workers.run(task, ties);
    await awaitSandbox(runtime, task, ties.signal);
    return runTask(host, task, ties);
  };
  const result = await againstPins(runtime, task, () => runtime.checks.during(task, run));
  return result as TaskResult<Type>;
}

const POLL_MS = 1000;

async function awaitSandbox(runtime: Runtime, task: Task, signal: AbortSignal): Promise<void> {
  const card = new TaskCard(runtime.engine, task);
  try {
    while (!(await canRunHere(runtime.engine, task, card))) {
      await sleep(POLL_MS, undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  } finally {
    card.waits(null);
  }
}

/** Withdraws the question once it is moot, even if the work that raised it has gone. */
export function sandboxJobs({ engine }: Runtime, { goal, openGates }: GoalState): Job[] {
  if (openGates.about("sandbox").length === 0) return [];
  const run = async (signal: AbortSignal): Promise<void> => {
    while ((await sandboxAvailability()).state === "missing") await sleep(POLL_MS, undefined, { signal });
    const isOff = (await sandboxAvailability()).state === "off";
    await engine.decide(goal.key, (state) => withdrawSandboxQuestion(state, isOff));
  };
  return [{ id: "sandbox", run }];
}

/** As `dispatchTask`, with a result for a task that could not run. An outage or a stop still rejects. */
export function dispatchOr<Type extends TaskType>(
  runtime: Runtime,
  task: Task<Type>,
  signal: AbortSignal,
  otherwise: (why: Phrase) => NoInfer<TaskResult<Type>>,
): Promise<TaskResult<Type>> {
  return dispatchTask(runtime, task, { signal }).catch((error) => {
    signal.throwIfAborted();
    return otherwise(phraseUnlessStorageFault(error));
  });
}
