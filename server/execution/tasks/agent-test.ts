import { randomUUID } from "node:crypto";
import { mkdir, mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { redactDeep, redactor } from "@/lib/core/redact";
import { say, shortened } from "@/lib/messages/message";
import { type RunnerConfig, runnerLabel } from "@/lib/model/runners";
import { type SandboxPolicy, sandboxPolicy } from "@/lib/model/sandbox";
import type { Host } from "@/server/base/host";
import { withDeadline } from "@/server/execution/async";
import type { ProbeResult, TurnRequest } from "@/server/execution/runners/common/runner";
import { clientsRunBy, commandOf, runnerOf, runnerTurn, runTurn, secretsOf } from "@/server/execution/runners/registry";
import { inSandbox, removeScratch, scratchRoot } from "@/server/execution/sandbox/sandbox";

const PROBE_SECONDS = 90;
const PROMPT = "This is a connection test. Use no tools, and reply with the one word: ready";

/** A cheap test of a runner in a scratch folder: one short exchange with its model, or a look at its command. */
export async function probeRunner(
  host: Omit<Host, "artifacts">,
  config: RunnerConfig,
  signal: AbortSignal,
  policy: SandboxPolicy = sandboxPolicy(),
): Promise<ProbeResult> {
  await mkdir(scratchRoot(host), { recursive: true, mode: 0o700 });
  const sessionDir = await mkdtemp(join(scratchRoot(host), "test-"));
  try {
    const cwd = join(sessionDir, "work");
    await mkdir(cwd);
    const clients = { own: clientsRunBy(config) };
    const confinement = { purpose: "turn", root: cwd, workspace: null, policy, clients } as const;
    const { ok, detail } = await inSandbox(host, confinement, commandOf(config), (sandbox) => {
      const turn: TurnRequest = {
        ...{ cwd, sessionDir, sandbox, prompt: PROMPT, env: {}, mcp: null, secrets: [] },
        ...{ session: null, moved: false, budget: {}, emit() {} },
        tag: `${host.processTag}/probe-${randomUUID()}`,
        signal: withDeadline(signal, PROBE_SECONDS * 1000),
      };
      return runnerOf(config).probe?.(config, runnerTurn(config, turn)) ?? exchange(config, turn);
    });
    if (signal.aborted) return { ok: false, detail: say("runner.test.stopped") };
    return { ok, detail: shortened(redactDeep(redactDeep(detail, redactor(secretsOf(config))), host.redact), 2000) };
  } finally {
    await removeScratch(sessionDir);
  }
}

async function exchange(config: RunnerConfig, turn: TurnRequest): Promise<ProbeResult> {
  const { fault, lastMessage } = await runTurn(config, turn);
  const label = runnerLabel(config);
  if (fault) return { ok: false, detail: fault.message };
  if (lastMessage) return { ok: true, detail: say("runner.test.answered", { label, lastMessage }) };
  if (turn.signal.aborted) return { ok: false, detail: say("runner.test.timedOut", { label, seconds: PROBE_SECONDS }) };
  return { ok: false, detail: say("runner.test.noAnswer", { label }) };
}
