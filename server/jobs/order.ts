import { system } from "@/lib/core/actor";
import { amongGoals } from "@/lib/model/sandbox";
import type { Task, TaskResult, TaskType } from "@/lib/tasks/tasks";
import { runTask, type Ties } from "@/server/execution/tasks/run";
import type { Runtime } from "@/server/runtime";
import { againstPins } from "./pins";
import { awaitSandbox } from "./sandbox";

/** Has a task run: by a worker where there is one for it, and otherwise here. */
export async function order<Type extends TaskType>(
  runtime: Runtime,
  { type, input }: Task<Type>,
  given: Omit<Ties, "leaving">,
): Promise<TaskResult<Type>> {
  const { engine, host, workers, stopping } = runtime;
  const policy = await engine.read(system, (goals) => amongGoals(input.policy, goals.values()));
  const task = { type, input: { ...input, policy } } as Task;
  const ties = { ...given, leaving: stopping };
  const result = await againstPins(runtime, task, async () => {
    if (workers) return workers.run(task, ties);
    await awaitSandbox(runtime, task, ties.signal);
    return runTask(host, task, ties);
  });
  return result as TaskResult<Type>;
}
