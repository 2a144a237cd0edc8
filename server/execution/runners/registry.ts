import { type ConfigOf, type RunnerConfig, type RunnerKind, runnerLabel } from "@/lib/model/runners";
import type { Runner, TurnRequest, TurnResult } from "./runner";

export { secretsOf } from "./environment";

/** Loaded on first use, so that a server pays only for the libraries of the runners that it has. */
const runners: { [Kind in RunnerKind]: () => Promise<{ run: Runner<ConfigOf<Kind>> }> } = {
  shell: () => import("./shell"),
  "claude-code": () => import("./claude-code/run"),
  codex: () => import("./codex/run"),
  acp: () => import("./acp/run"),
  llm: () => import("./llm/run"),
};

/** Never rejects: whatever goes wrong in a runner is a fault. */
export async function runTurn(config: RunnerConfig, turn: TurnRequest): Promise<TurnResult> {
  try {
    const runner = await runners[config.kind]();
    return await (runner.run as Runner<RunnerConfig>)(config, turn);
  } catch (error) {
    const message = `${runnerLabel(config)} could not run: ${error instanceof Error ? error.message : error}`;
    return { fault: turn.signal.aborted ? null : { kind: "crash", message }, session: null, lastMessage: null };
  }
}
