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

/** Two fetches into one repository, or two moves of one branch, would fail on each other's locks. */
export const changingRepository = keyedQueue();
