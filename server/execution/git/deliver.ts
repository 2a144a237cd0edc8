import { listed } from "@/lib/core/text";
import type { DeliveryResult } from "@/lib/deliver/delivery";
import type { BasePlace } from "@/lib/deliver/merge";
import type { Workspace } from "@/lib/goal/settings";
import { TAG_VARIABLE } from "@/server/execution/process/tree";
import { contains, findCommit } from "./commits";
import { fields, type GitResult, git, tryGit } from "./git";
import { isGitUrl } from "./source";

export async function placeOfBase({ repo, checkout, baseBranch }: Workspace): Promise<BasePlace> {
  if (isGitUrl(repo)) return "remote";
  return checkout && (await tryGit(checkout, ["branch", "--show-current"])).stdout === baseBranch
    ? "checked out"
    : "local";
}

const resultOf = ({ exitCode, stderr }: GitResult): DeliveryResult => ({
  ok: exitCode === 0,
  detail: exitCode === 0 ? "" : stderr,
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

/** Runs the git command that a person approved. */
export async function merge(
  workspace: Workspace,
  { commit, command }: { commit: string; command: string[] },
): Promise<DeliveryResult> {
  const { gitDir, checkout, baseBranch } = workspace;
  if (command[0] === "merge" && (await placeOfBase(workspace)) !== "checked out") {
    return { ok: false, detail: `${baseBranch} is no longer the branch that is checked out. Ask to merge again.` };
  }
  const theirs = baseBranch && (await findCommit(gitDir, `refs/heads/${baseBranch}`));
  if (theirs && !(await contains(gitDir, commit, theirs)) && !(await contains(gitDir, theirs, commit))) {
    return {
      ok: false,
      detail: `${baseBranch} has commits that the goal has not taken in. An active goal does so by itself. Ask to merge again then.`,
    };
  }
  // With no tag, a restart lets it finish, and leaves no half of it in a person's files.
  const untagged = { [TAG_VARIABLE]: "" };
  if (baseBranch || !checkout) return resultOf(await tryGit(gitDir, command, { env: untagged }));
  const env = { ...untagged, GIT_DIR: gitDir, GIT_WORK_TREE: checkout };
  // Git takes a file that was only touched for one that was edited, until it has looked again.
  await tryGit(checkout, ["update-index", "-q", "--refresh"], { env });
  const inTheWay = await untrackedInTheWay(checkout, env, command.slice(-2));
  if (inTheWay.length > 0)
    return { ok: false, detail: `The work would overwrite your own ${listed(inTheWay)}. Move that away first.` };
  return resultOf(await tryGit(checkout, command, { env }));
}
