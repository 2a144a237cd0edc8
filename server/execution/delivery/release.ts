import { existsSync } from "node:fs";
import { join } from "node:path";
import { cutShort, SCRIPT_MINUTES } from "@/lib/decisions/delivery/ask";
import { paragraphs, say } from "@/lib/messages/message";
import type { DeliveryResult, ScriptPlan } from "@/lib/model/goal";
import type { Workspace } from "@/lib/model/settings";
import { digest } from "@/server/base/digest";
import type { Host } from "@/server/base/host";
import { removeWhole } from "@/server/execution/files";
import { copyFiles, filesToCopy } from "@/server/execution/folders/indexed-folder";
import { findCommit } from "@/server/execution/git/commits";
import { asUser, git, tryGit } from "@/server/execution/git/git";
import { changingRepository, FETCH, keptRef, locally } from "@/server/execution/git/refs";
import { handOver } from "@/server/execution/git/user-repository";
import { runShell } from "@/server/execution/process/run";

const OUTPUT_KEPT = 64_000;

/** Read at start, since serving the first page sets NODE_ENV. */
const startEnvironment = Object.entries(process.env);

/** Unlike a check, a release needs the user's credentials. Loopboard's own stay out. */
function environmentFor(commit: string): Record<string, string> {
  const own = startEnvironment.filter(
    ([name]) => !/^(LOOPBOARD_|npm_(package|lifecycle)_|npm_config_local_prefix$)/.test(name),
  );
  return { ...(Object.fromEntries(own) as Record<string, string>), LOOPBOARD_COMMIT: commit };
}

async function runIn(
  host: Host,
  cwd: string,
  { commit, script }: ScriptPlan,
  stopping: AbortSignal,
): Promise<DeliveryResult> {
  const { exitCode, aborted, timedOut, startError, output } = await runShell(script, {
    cwd,
    env: environmentFor(commit),
    launcher: null,
    tag: `${host.processTag}/deliver`,
    signal: stopping,
    timeoutMs: SCRIPT_MINUTES * 60_000,
    keep: OUTPUT_KEPT,
  });
  if (exitCode === 0 && !aborted) return { ok: true, detail: output };
  const stop = timedOut ? say("delivery.timedOut", { minutes: SCRIPT_MINUTES }) : say("delivery.stopped");
  const ending = startError ?? (aborted || exitCode === null ? cutShort(stop) : say("delivery.exited", { exitCode }));
  return { ok: false, detail: paragraphs(output.trimEnd(), ending) };
}

/** Runs it in a worktree of the approved commit, which has the repository's tags and remotes and none of the user's edits. */
export async function runScript(
  host: Host,
  workspace: Workspace,
  plan: ScriptPlan,
  signal: AbortSignal,
): Promise<DeliveryResult> {
  const { gitDir, branch } = workspace;
  const repo = workspace.userRepo ?? gitDir;
  const folder = join(host.workDir, "worktrees", `deliver-${digest(host.dataDir, branch)}`);
  const clear = async (): Promise<void> => {
    // A release may have made a commit, such as a version bump, which nothing else points to.
    const made = existsSync(join(folder, ".git")) ? await findCommit(folder, "HEAD", asUser) : null;
    if (made) await git(gitDir, [...FETCH, "--", repo, `+${made}:${keptRef(workspace, "delivered", made)}`], locally);
    await tryGit(repo, ["worktree", "remove", "--force", "--force", folder], asUser);
    await removeWhole(folder);
  };
  await changingRepository(gitDir, async () => {
    // A crash leaves the last one behind.
    await clear();
    await handOver(workspace, plan.commit, null);
    await git(repo, ["worktree", "add", "-q", "--force", "--detach", folder, plan.commit], asUser);
  });
  try {
    await copyFiles(host, workspace, await filesToCopy(workspace, plan.commit), folder);
    signal.throwIfAborted();
    return await runIn(host, join(folder, workspace.folder), plan, signal);
  } finally {
    // A folder that will not go must not make a finished release look failed.
    await changingRepository(gitDir, clear).catch(() => {});
  }
}
