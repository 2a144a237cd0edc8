import { setTimeout as sleep } from "node:timers/promises";
import { log } from "./log";

/** Ends early with the signal, and does not reject. */
export const pause = (ms: number, signal: AbortSignal): Promise<void> =>
  sleep(ms, undefined, { signal }).catch(() => {});

/** Runs the step now, and again after each pause until the signal. A step that fails is logged with the warning. */
export async function every(
  ms: number,
  signal: AbortSignal,
  warning: string,
  step: () => Promise<void>,
): Promise<void> {
  while (!signal.aborted) {
    await step().catch((error) => signal.aborted || log.warn(error, warning));
    await pause(ms, signal);
  }
}
