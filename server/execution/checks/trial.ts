import { clipStart } from "@/lib/core/text";
import type { TrialStep } from "@/lib/model/checking";
import type { SandboxPolicy } from "@/lib/model/sandbox";
import type { Checks, WorkspaceInput } from "@/lib/model/settings";
import { judgeTrial, trialCommands } from "@/lib/oracle/trial";
import type { Host } from "@/server/base/host";
import { treeOf } from "@/server/execution/git/commits";
import { takeIn } from "@/server/execution/git/user-repository";
import type { Target } from "./checkout";
import { previewing } from "./preview";
import { inSession, type Session } from "./session";

const OUTPUT_CHARS = 8000;

async function tryEach(host: Host, session: Session, target: Target, checks: Checks): Promise<TrialStep[]> {
  const steps: TrialStep[] = [];
  for (const { name, command } of trialCommands(checks)) {
    const step = { name, command: host.redact(command) };
    if (steps.some((earlier) => earlier.name === "setup" && earlier.status !== "passed")) {
      steps.push({
        ...step,
        status: "skipped",
        detail: "Not tried, because set-up failed.",
        output: "",
        durationMs: 0,
      });
      continue;
    }
    const execution = await session.run(target, name === "setup" ? null : command, { hidden: name === "hidden" });
    const output = clipStart(execution.output, OUTPUT_CHARS);
    steps.push({ ...step, ...judgeTrial(name, execution, checks), output, durationMs: execution.run.durationMs });
  }
  return steps;
}

/** Tries a goal's commands on the base, never from the cache. The results warm it for the goal's first card. */
export function tryChecks(
  host: Host,
  { input, checks, policy }: { input: WorkspaceInput; checks: Checks; policy: SandboxPolicy },
  signal: AbortSignal,
): Promise<TrialStep[]> {
  return previewing(host, input, async (workspace, tip) => {
    await takeIn(workspace, tip);
    const target: Target = { side: "base", commit: tip, tree: await treeOf(workspace.gitDir, tip) };
    const job = { goal: null, workspace, tip, checks, policy, rerun: true };
    return inSession(host, job, signal, (session) => tryEach(host, session, target, checks));
  });
}
