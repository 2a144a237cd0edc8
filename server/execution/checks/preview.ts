import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { clipStart } from "@/lib/core/text";
import { say } from "@/lib/messages/message";
import type { TrialStep } from "@/lib/model/checking";
import type { SandboxPolicy } from "@/lib/model/sandbox";
import type { Checks, Workspace, WorkspaceInput } from "@/lib/model/settings";
import type { ReplyOf } from "@/lib/operations";
import { judgeTrial, trialCommands } from "@/lib/oracle/trial";
import type { Host } from "@/server/base/host";
import { removeWhole } from "@/server/execution/files";
import { asUser } from "@/server/execution/git/git";
import { readWorkspace } from "@/server/execution/git/open";
import { treeOf } from "@/server/execution/git/trees";
import { takeIn } from "@/server/execution/git/user-repository";
import { type Checker, checksPath, withChecker } from "./checker";
import type { Target } from "./checkout";
import { setupAt } from "./project-setup";

/** Looks at a workspace that has no goal yet. A folder or URL gets a repository that lasts as long as the task. */
async function previewing<Value>(
  host: Host,
  input: WorkspaceInput,
  task: (workspace: Workspace, tip: string) => Promise<Value>,
): Promise<Value> {
  const temporary = join(host.dataDir, "previews", `${randomUUID()}.git`);
  const { tip, ...opened } = await readWorkspace(host, input, temporary);
  const workspace = { ...opened, repo: input.repo, branch: "", copy: input.copy ?? [] };
  try {
    return await task(workspace, tip);
  } finally {
    if (workspace.gitDir === temporary)
      await Promise.all([removeWhole(temporary), removeWhole(checksPath(host, workspace))]);
  }
}

/** Works out commands from the files on the base. Nothing is run. */
export function suggestSetup(host: Host, input: WorkspaceInput): Promise<ReplyOf<"suggestSetup">> {
  return previewing(host, input, async ({ gitDir, userRepo, folder, baseBranch }, tip) => {
    // It reads the user's repository where it is, since copying a large one takes time.
    const [repo, options] = userRepo ? [userRepo, asUser] : [gitDir];
    return { baseBranch, ...(await setupAt(repo, tip, folder, options)) };
  });
}

const OUTPUT_CHARS = 8000;

async function tryEach(host: Host, checker: Checker, target: Target, checks: Checks): Promise<TrialStep[]> {
  const steps: TrialStep[] = [];
  for (const { name, command } of trialCommands(checks)) {
    const step = { name, command: host.redact(command) };
    if (steps.some((earlier) => earlier.name === "setup" && earlier.status !== "passed")) {
      steps.push({ ...step, status: "skipped", detail: say("check.notTried"), output: "", durationMs: 0 });
      continue;
    }
    const execution = await checker.run(target, name === "setup" ? null : command, { hidden: name === "hidden" });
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
    return withChecker(host, job, signal, (checker) => tryEach(host, checker, target, checks));
  });
}
