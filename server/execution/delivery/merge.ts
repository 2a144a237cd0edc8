import type { BasePlace } from "@/lib/decisions/delivery/ask";
import { listed, type Phrase, say } from "@/lib/messages/message";
import type { DeliveryResult } from "@/lib/model/goal";
import type { Workspace } from "@/lib/model/settings";
import type { OwnCommit } from "@/lib/model/state";
import { commitsBeyond, contains } from "@/server/execution/git/commits";
import { asUser, fields, type GitOptions, type GitResult, git, tryGit } from "@/server/execution/git/git";
import { pushLfs } from "@/server/execution/git/lfs";
import { isGitUrl } from "@/server/execution/git/source";
import { handOver, userBranches, userBranchHead } from "@/server/execution/git/user-repository";
import { TAG_VARIABLE } from "@/server/execution/process/tags";

export async function placeOfBase({ repo, checkout, baseBranch }: Workspace): Promise<BasePlace> {
  if (isGitUrl(repo)) return "remote";
  return checkout && (await tryGit(checkout, ["branch", "--show-current"], asUser)).stdout === baseBranch
    ? "checked out"
    : "local";
}

const resultOf = ({ exitCode, stdout, stderr }: GitResult): DeliveryResult => ({
  ok: exitCode === 0,
  // A hook that refuses may say why on either.
  detail: exitCode === 0 ? "" : `${stdout}\n${stderr}`,
});

/** `read-tree` spares an untracked file, but not an ignored one such as .env. */
async function untrackedInTheWay(folder: string, env: Record<string, string>, commits: string[]): Promise<string[]> {
  const added = fields(
    await git(folder, ["diff-tree", "-r", "-z", "--name-only", "--diff-filter=A", ...commits], { env }),
  );
  const untracked = fields(await git(folder, ["ls-files", "-z", "--others"], { env }));
  const withParents = (path: string): string[] =>
    path.split("/").map((_, depth, parts) => parts.slice(0, depth + 1).join("/"));
  const [files, places] = [new Set(added), new Set(added.flatMap(withParents))];
  return untracked.filter((path) => places.has(path) || withParents(path).some((parent) => files.has(parent)));
}

/** Why the approved commit must not be merged as things are now; null where it may. */
async function whyNot(
  workspace: Workspace,
  commit: string,
  theirs: string | null,
  own: OwnCommit[],
): Promise<Phrase | null> {
  const { gitDir, baseBranch } = workspace;
  if (!theirs) {
    const isGone = baseBranch && (await userBranches(workspace)).length > 0;
    return isGone ? say("delivery.baseGone", { baseBranch }) : null;
  }
  if (await contains(gitDir, theirs, commit)) return null;
  const isOwn = new Set(own.map((one) => one.commit));
  const bringsBack = [...(await commitsBeyond(gitDir, commit, theirs)).keys()].some((beyond) => !isOwn.has(beyond));
  return bringsBack || !(await contains(gitDir, commit, theirs))
    ? say("delivery.baseChanged", { baseBranch: baseBranch ?? "" })
    : null;
}

/** Runs the git command that a person approved. `own` are the commits that it may bring. */
export async function merge(
  workspace: Workspace,
  { commit, command }: { commit: string; command: string[] },
  own: OwnCommit[],
): Promise<DeliveryResult> {
  const { repo, gitDir, userRepo, checkout, baseBranch } = workspace;
  if (command[0] === "merge" && (await placeOfBase(workspace)) !== "checked out") {
    return { ok: false, detail: say("delivery.baseNotCheckedOut", { baseBranch: baseBranch ?? "" }) };
  }
  const theirs = await userBranchHead(workspace);
  const detail = await whyNot(workspace, commit, theirs, own);
  if (detail) return { ok: false, detail };
  // With no tag, a restart lets it finish, and leaves no half of it in a person's files.
  const untagged = { [TAG_VARIABLE]: "" };
  if (baseBranch || !checkout) {
    const options: GitOptions = { ...asUser, env: untagged, withHooks: isGitUrl(repo) };
    await handOver(workspace, commit, theirs);
    const failure = isGitUrl(repo) && (await pushLfs(workspace, commit, options));
    return resultOf(failure || (await tryGit(userRepo ?? gitDir, command, options)));
  }
  const env = { ...untagged, GIT_DIR: gitDir, GIT_WORK_TREE: checkout };
  // Git takes a file that was only touched for one that was edited, until it has looked again.
  await tryGit(checkout, ["update-index", "-q", "--refresh"], { ...asUser, env });
  const inTheWay = await untrackedInTheWay(checkout, env, command.slice(-2));
  if (inTheWay.length > 0) return { ok: false, detail: say("delivery.wouldOverwrite", { what: listed(inTheWay) }) };
  return resultOf(await tryGit(checkout, command, { ...asUser, env }));
}
