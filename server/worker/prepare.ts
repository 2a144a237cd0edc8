import { basename, isAbsolute, join } from "node:path";
import which from "which";
import { commitsOf, withWorkspace, workspaceOf } from "@/lib/workers/code";
import type { ReplyOf } from "@/lib/workers/protocol";
import type { Task, TaskInput } from "@/lib/workers/tasks";
import { unpackCopiedFiles } from "@/server/dispatch/copied-files";
import { ensureClone, fetchRefs, sharedRef, tryPush } from "@/server/dispatch/remote";
import { git } from "@/server/execution/git/git";
import { digest } from "@/server/execution/git/names";
import { apiKeyVariable } from "@/server/execution/runners/environment";
import { probeRunner } from "@/server/execution/runners/probe";
import { programOf } from "@/server/execution/runners/programs";
import type { Host } from "@/server/host";

const writableRemotes = new Set<string>();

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

/** Brings the task's commits and `copy` files to this machine, and returns the task with this machine's paths. */
export async function fetchCode({ dataDir }: Host, { task, remote, files }: ReplyOf<"start">): Promise<Task> {
  const theirs = workspaceOf(task);
  if (!theirs || !remote) return task;
  const copies = join(dataDir, "copies", basename(theirs.branch));
  const workspace = {
    ...theirs,
    gitDir: join(dataDir, "repositories", `${digest(remote)}.git`),
    userRepo: null,
    checkout: files.length > 0 ? await unpackCopiedFiles(copies, files) : null,
  };
  await ensureClone(workspace.gitDir, remote);
  // A commit is whole once it has its ref. One that a killed fetch left may lack its files.
  const refs = commitsOf(task).map((commit) => sharedRef(workspace, commit));
  const here = (await git(workspace.gitDir, ["for-each-ref", "--format=%(refname)", ...refs])).split("\n");
  const missing = refs.filter((ref) => !here.includes(ref));
  if (missing.length > 0) await fetchRefs(workspace, remote, missing);
  // Better to learn this before a turn has been paid for.
  const [tip] = commitsOf(task);
  if (tip && !writableRemotes.has(remote)) await tryPush(workspace, remote, tip);
  writableRemotes.add(remote);
  return withWorkspace(task, workspace);
}
