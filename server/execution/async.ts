import type { LimitFunction } from "p-limit";
import pLimit from "p-limit";

/** Runs tasks that share a key one at a time, in the order they came. */
export function keyedQueue(): <Result>(key: string, task: () => Promise<Result>) => Promise<Result> {
  const queues = new Map<string, LimitFunction>();
  return (key, task) => {
    const queue = queues.get(key) ?? pLimit(1);
    queues.set(key, queue);
    return queue(task);
  };
}

/** Aborts with the signal or after the time. On Node 20, `any` lets an `AbortSignal.timeout` be collected unfired. */
export function withDeadline(signal: AbortSignal, ms: number): AbortSignal {
  const late = new AbortController();
  setTimeout(() => late.abort(), ms).unref();
  return AbortSignal.any([signal, late.signal]);
}

export const LONGEST_TIMER_MS = 2 ** 31 - 1;
