import { system } from "@/lib/core/actor";
import { amongGoals } from "@/lib/sandbox/policy";
import type { Task, TaskResult, TaskType } from "@/lib/workers/tasks";
import { runTask, type Ties } from "@/server/execution/tasks/run";
import type { Runtime } from "@/server/runtime";

/** Has a task run: by a worker where there is one for it, and otherwise here. */
export async function order<Type extends TaskType>(
  { engine, host, workers, stopping }: Runtime,
  { type, input }: Task<Type>,
  given: Omit<Ties, "leaving">,
): Promise<TaskResult<Type>> {
  const policy = await engine.read(system, (goals) => amongGoals(input.policy, goals.values()));
  const task = { type, input: { ...input, policy } } as Task<Type>;
  const ties = { ...given, leaving: stopping };
  return workers ? (workers.run(task as Task, ties) as Promise<TaskResult<Type>>) : runTask(host, task, ties);
}
