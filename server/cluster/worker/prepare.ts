import { isAbsolute } from "node:path";
import which from "which";
import type { TaskInput } from "@/lib/tasks/tasks";
import type { Host } from "@/server/base/host";
import { apiKeyVariable } from "@/server/execution/runners/environment";
import { probeRunner } from "@/server/execution/runners/probe";
import { programOf } from "@/server/execution/runners/programs";

/** What this machine lacks for the runner. Running it all the same would mark the agent down for every machine. */
export async function lackFor(
  host: Host,
  { runner, policy }: TaskInput<"test">,
  signal: AbortSignal,
): Promise<string | null> {
  if (runner.kind === "shell") {
    const { ok, detail } = await probeRunner(host, runner, signal, policy);
    return ok ? null : detail;
  }
  if (runner.kind === "llm") {
    const variable = apiKeyVariable(runner);
    return variable && !process.env[variable]?.trim() ? `${variable} is not set. Set it for the worker.` : null;
  }
  const program = programOf(runner);
  const livesInWorktree = program.includes("/") && !isAbsolute(program);
  return livesInWorktree || (await which(program, { nothrow: true })) ? null : `${program} was not found. Install it.`;
}
