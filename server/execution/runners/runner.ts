import type { Fault, TurnEvent } from "@/lib/model/agent";
import type { RunnerConfig } from "@/lib/model/runners";
import type { Sandbox } from "@/server/execution/sandbox/sandbox";

export interface TurnRequest {
  /** The card's worktree, or a scratch folder. */
  cwd: string;
  /** Every process of the turn starts through its launcher. */
  sandbox: Pick<Sandbox, "confined" | "launcher" | "variables">;
  /** A folder that lasts from turn to turn of this card, for a runner that keeps its own sessions. */
  sessionDir: string;
  prompt: string;
  /** LOOPBOARD_URL, LOOPBOARD_TOKEN, LOOPBOARD_CARD and the rest. The runner adds the allow-listed environment. */
  env: Record<string, string>;
  /** Loopboard's MCP endpoint with the turn's token; null when the runner is only being tested. */
  mcp: { url: string; token: string } | null;
  /** To hide in whatever the runner saves. */
  secrets: readonly string[];
  /** What this runner returned as `session` on the card's last turn. */
  session: string | null;
  /** That turn had another folder. */
  moved: boolean;
  /** What is left of the quota. The caller also stops the turn when a `usage` event crosses it. */
  budget: { tokens?: number; costUsd?: number };
  tag: string;
  signal: AbortSignal;
  emit(event: TurnEvent): void;
}

export interface TurnResult {
  /** Null when the runner ended normally or was stopped through the signal. */
  fault: Fault | null;
  session: string | null;
  /** The agent's last words, used as the summary when it wrote nothing back. */
  lastMessage: string | null;
}

/** Resolves once all its processes are gone. A fault is a result, not an exception. */
export type Runner<Config extends RunnerConfig> = (config: Config, turn: TurnRequest) => Promise<TurnResult>;
