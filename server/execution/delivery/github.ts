import which from "which";
import { limits } from "@/lib/core/limits";
import { redactDeep } from "@/lib/core/redact";
import type { Outgoing } from "@/lib/decisions/delivery/pull-request";
import { say, word } from "@/lib/messages/message";
import { refuse } from "@/lib/messages/refusal";
import { english } from "@/lib/messages/render";
import type { DeliveryResult, PullRequestPlan } from "@/lib/model/goal";
import type { Workspace } from "@/lib/model/settings";
import type { Host } from "@/server/base/host";
import { findCommit } from "@/server/execution/git/commits";
import { asUser, git, lines, tryGit } from "@/server/execution/git/git";
import { pushLfs } from "@/server/execution/git/lfs";
import { isGitUrl } from "@/server/execution/git/source";
import { handOver } from "@/server/execution/git/user-repository";
import { capture } from "@/server/execution/process/capture";
import { allowedEnvironment } from "@/server/execution/process/environment";

const TIMEOUT_MS = 4 * 60_000;
const signIn = [
  ..."GH_TOKEN GITHUB_TOKEN GH_ENTERPRISE_TOKEN GITHUB_ENTERPRISE_TOKEN GH_HOST GH_CONFIG_DIR".split(" "),
  // The keyring, on Linux.
  "DBUS_SESSION_BUS_ADDRESS",
];

async function requireGh(): Promise<void> {
  if (await which("gh", { nothrow: true })) return;
  refuse("workspace_unavailable", say("delivery.noGh"));
}

async function gh(cwd: string, args: string[], signal: AbortSignal, input = ""): Promise<DeliveryResult> {
  const { exitCode, stdout, stderr } = await capture("gh", args, {
    cwd,
    input,
    env: { ...allowedEnvironment(signIn), GH_PROMPT_DISABLED: "1", GH_NO_UPDATE_NOTIFIER: "1", NO_COLOR: "1" },

    timeout: TIMEOUT_MS,
    signal,
  });
  signal.throwIfAborted();
  return {
    ok: exitCode === 0,
    detail: exitCode === 0 ? stdout : stderr || say("delivery.exited", { exitCode: exitCode ?? word("unknown") }),
  };
}

/** It asks no remote: the base is where origin's branch was last seen. */
export async function findOutgoing(host: Host, workspace: Workspace, commit: string): Promise<Outgoing> {
  await requireGh();
  const { repo, baseBranch } = workspace;
  const gitDir = workspace.userRepo ?? workspace.gitDir;
  await handOver(workspace, commit, null);
  const origin = await tryGit(gitDir, ["remote", "get-url", "--push", "origin"], asUser);
  if (origin.exitCode !== 0) {
    refuse("workspace_unavailable", say("delivery.noOrigin"));
  }
  // In Loopboard's own clone of a URL, origin's branch is a local one.
  const base = await findCommit(gitDir, `refs/${isGitUrl(repo) ? "heads" : "remotes/origin"}/${baseBranch}`, asUser);
  const known = base ? [`^${base}`] : ["--not", "--exclude=origin/loopboard/*", "--remotes=origin"];
  const commits = lines(await git(gitDir, ["rev-list", "--reverse", commit, ...known], asUser));
  // Loopboard's own repository, where the diff is read, may lack origin's newest commits.
  const fork = base && (await tryGit(gitDir, ["merge-base", base, commit], asUser)).stdout;
  const builtOn = fork || (await findCommit(gitDir, `${commits[0] ?? commit}^`, asUser));
  return { commit, origin: host.redact(origin.stdout), commits, base: builtOn };
}

export async function openPullRequest(
  workspace: Workspace,
  { commit, push, create, update, body }: PullRequestPlan,
  signal: AbortSignal,
): Promise<DeliveryResult> {
  const gitDir = workspace.userRepo ?? workspace.gitDir;
  // Git may ask gh for the password. The hooks are those of the user's own checkout, such as a scanner for secrets.
  const options = { ...asUser, env: allowedEnvironment(signIn), withHooks: true };
  const pushed = (await pushLfs(workspace, commit, options)) ?? (await tryGit(gitDir, push, options));
  const said = `${pushed.stdout}\n${pushed.stderr}`.trim();
  if (pushed.exitCode !== 0) return { ok: false, detail: say("delivery.pushFailed", { said }) };
  let result = await gh(gitDir, create, signal, body);
  if (!result.ok && english(result.detail).includes("already exists")) result = await gh(gitDir, update, signal, body);
  return result.ok ? result : { ok: false, detail: say("delivery.ghFailed", { detail: result.detail }) };
}

/** The open issues, as gh's JSON. With no `repo`, gh takes the one that the folder's remotes name. */
export async function listIssues(
  host: Host,
  folder: string,
  { repo, label }: { repo?: string; label?: string },
  signal: AbortSignal,
): Promise<string> {
  await requireGh();
  const filters = Object.entries({ repo, label }).flatMap(([name, value]) => (value ? `--${name}=${value}` : []));
  // One more than an import takes, so that too many are refused and none is silently left out.
  const wanted = ["--state=open", `--limit=${limits.importRows + 1}`, "--json=number,title,body,url,labels"];
  const { ok, detail } = await gh(folder, ["issue", "list", ...wanted, ...filters], signal);
  return ok
    ? english(detail)
    : refuse("workspace_unavailable", redactDeep(say("delivery.noIssuesListed", { detail }), host.redact));
}
