import type { Task, TaskResult, TaskType } from "@/lib/workers/tasks";
import { runTask, type Ties } from "@/server/execution/tasks/run";
import type { Runtime } from "@/server/runtime";

/** Has a task run: by a worker where there is one for it, and otherwise here. */
export function order<Type extends TaskType>(
  { host, workers, stopping }: Runtime,
  task: Task<Type>,
  given: Omit<Ties, "leaving">,
): Promise<TaskResult<Type>> {
  const ties = { ...given, leaving: stopping };
  return workers ? (workers.run(task as Task, ties) as Promise<TaskResult<Type>>) : runTask(host, task, ties);
}
