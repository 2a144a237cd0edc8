import pLimit, { type LimitFunction } from "p-limit";

/** Runs tasks that share a key one at a time, in the order they came. */
export function keyedQueue(): <Result>(key: string, task: () => Promise<Result>) => Promise<Result> {
  const queues = new Map<string, LimitFunction>();
  return (key, task) => {
    const queue = queues.get(key) ?? pLimit(1);
    queues.set(key, queue);
    return queue(task);
  };
}

/** Git fails on a worktree that another call has half made or half removed. */
export const changingRepository = keyedQueue();
