import { plural } from "@/lib/core/text";
import type { Fault } from "@/lib/model/agent";
import { type RunnerConfig, runnerLabel } from "@/lib/model/runners";
import type { Runner, TurnRequest, TurnResult } from "./runner";

const SILENCE_SECONDS = 600;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const OPEN_CALLS = 1000;
/** No runner can resume this. Null would leave the card with the session that it had. */
const NO_SESSION = "(none)";

export interface WatchedTurn extends TurnRequest {
  /** The client or model said something in its protocol. Stray output is no sign of life. */
  alive(): void;
  /** Ends the turn through its signal, with this fault. */
  fail(fault: Fault): void;
}

/** Adds a watchdog: a runner that is silent for too long, while none of its tools runs, has hung. */
export function watched<Config extends Exclude<RunnerConfig, { kind: "shell" }>>(
  run: (config: Config, turn: WatchedTurn) => Promise<TurnResult>,
): Runner<Config> {
  return async (config, turn) => {
    const seconds = config.silenceSeconds ?? SILENCE_SECONDS;
    const stop = new AbortController();
    const signal = AbortSignal.any([turn.signal, stop.signal]);
    const openCalls = new Set<string>();
    let fault: Fault | null = null;

    const fail = (cause: Fault): void => {
      if (signal.aborted) return;
      fault = cause;
      stop.abort();
    };
    const onSilence = (): void => {
      if (openCalls.size > 0) return;
      const advice = "Check its connection to its model, or raise silenceSeconds for a slow one.";
      const what = `${runnerLabel(config)} said nothing for ${plural(seconds, "second")} and was stopped.`;
      fail({ kind: "hang", message: `${what} ${advice}` });
    };
    const timer = setTimeout(onSilence, Math.min(seconds * 1000, LONGEST_TIMER_MS));
    const emit: TurnRequest["emit"] = (event) => {
      if (event.type === "tool_call" && openCalls.size < OPEN_CALLS) openCalls.add(event.id);
      if (event.type === "tool_result") openCalls.delete(event.id);
      if (event.type !== "output") timer.refresh();
      turn.emit(event);
    };

    try {
      const result = await run(config, { ...turn, signal, emit, fail, alive: () => void timer.refresh() });
      if (signal.aborted) return { ...result, fault };
      // The session itself may be what is broken, so the retry goes without it.
      return result.fault?.kind === "crash" && turn.session ? { ...result, session: NO_SESSION } : result;
    } finally {
      clearTimeout(timer);
      // Node keeps a combined signal that has listeners until it aborts.
      stop.abort();
    }
  };
}
