import { type Outgoing, openIn, type Wanted } from "@/lib/decisions/delivery/pull-request";
import { listed, say } from "@/lib/messages/message";
import { refuse } from "@/lib/messages/refusal";
import { isSameRepository, type PullRequest, repositoryFor } from "@/lib/model/forge";
import type { DeliveryResult, PullRequestPlan } from "@/lib/model/goal";
import type { Workspace } from "@/lib/model/settings";
import type { Host } from "@/server/base/host";
import { signInVariables } from "@/server/execution/forge/gh";
import { forgeOf, originOf, remoteNamed } from "@/server/execution/forge/remotes";
import { contains, findCommit, mergeTrees, transplant } from "@/server/execution/git/commits";
import { asUser, type GitOptions, git, lines, tryGit } from "@/server/execution/git/git";
import { fetchLfs, pushLfs } from "@/server/execution/git/lfs";
import { changingRepository, FETCH, keptRef, writeRefs } from "@/server/execution/git/refs";
import { fetchSubmodules } from "@/server/execution/git/submodules";
import { treeOf } from "@/server/execution/git/trees";
import { commitAsUser, fetchFromUser, handOver } from "@/server/execution/git/user-repository";
import { allowedEnvironment } from "@/server/execution/process/environment";

/** Git may ask gh for the password. */
const signedIn = (): GitOptions => ({ ...asUser, env: allowedEnvironment(signInVariables) });

/** Where a branch is on the forge this moment, with its commits in Loopboard's repository. No ref of the user's changes. */
async function fetchBranch(host: Host, workspace: Workspace, url: string, branch: string): Promise<string | null> {
  const { gitDir, userRepo } = workspace;
  const overNetwork = async (args: string[]): Promise<string> => {
    const { exitCode, stdout, stderr } = await tryGit(userRepo ?? gitDir, args, signedIn());
    if (exitCode !== 0)
      refuse("workspace_unavailable", say("git.fetchFailed", { baseBranch: branch, said: host.redact(stderr) }));
    return stdout;
  };
  const ref = `refs/heads/${branch}`;
  const listing = lines(await overNetwork(["ls-remote", "--", url, ref]));
  const commit = listing.find((row) => row.endsWith(`\t${ref}`))?.split("\t")[0];
  if (!commit) return null;
  const kept = keptRef(workspace, "forge", commit);
  if (!(await findCommit(gitDir, commit))) {
    await changingRepository(gitDir, () => overNetwork([...FETCH, "--", url, commit]));
    if (userRepo) await fetchFromUser(workspace, userRepo, commit, [`+${commit}:${kept}`]);
  }
  await writeRefs(gitDir, [[kept, commit]]);
  return commit;
}

/** Copies of the commits, as a cherry-pick makes them. One that is in place already stays itself. */
async function copiesOn({ job: { workspace }, own, base }: Wanted, commits: string[], onto: string): Promise<string> {
  const repo = workspace.gitDir;
  let head = onto;
  for (const commit of commits) {
    if (await contains(repo, head, commit)) continue;
    const [parent = "", date = "", message = ""] = (
      await git(repo, ["log", "-1", "--format=%P%x00%aI%x00%B", commit])
    ).split("\0");
    if (parent === head) {
      head = commit;
      continue;
    }
    const { tree, conflicts } = await transplant(repo, parent, commit, head);
    if (conflicts.length > 0)
      refuse(
        "illegal_move",
        say("forge.conflictsAlone", { card: own?.card.key ?? "", base, files: listed(conflicts) }),
      );
    if (tree === (await treeOf(repo, head))) continue;
    head = await commitAsUser(workspace, {
      tree,
      parents: [head],
      message: message.trim(),
      author: { GIT_AUTHOR_DATE: date },
    });
  }
  return head;
}

/** An open pull request gains commits on top of whatever anyone has pushed to it, unless its own have been rewritten. */
async function commitToPush(wanted: Wanted, base: string, remote: string | null, pull?: PullRequest): Promise<string> {
  const { own, source, branch } = wanted;
  const { workspace } = wanted.job;
  const repo = workspace.gitDir;
  if (own) {
    const grows = remote && pull?.carried.every((commit, at) => commit === own.commits[at]);
    return grows
      ? copiesOn(wanted, own.commits.slice(pull?.carried.length), remote)
      : copiesOn(wanted, own.commits, base);
  }
  const earlier = pull && (await findCommit(repo, pull.source));
  if (!remote || !earlier || (await contains(repo, source, remote)) || !(await contains(repo, source, earlier)))
    return source;
  if (await contains(repo, remote, source)) return remote;
  const { tree, conflicts } = await mergeTrees(repo, remote, source);
  if (conflicts.length > 0)
    refuse("illegal_move", say("forge.conflictsWithTheirs", { branch, files: listed(conflicts) }));
  return commitAsUser(workspace, { tree, parents: [remote, source], message: `Merge ${branch}` });
}

/** Makes the commit that a pull request is to have. It reads from the forge's git, and publishes nothing. */
export async function findOutgoing(
  host: Host,
  wanted: Wanted,
  signal: AbortSignal,
): Promise<Omit<Outgoing, "verdict">> {
  const { workspace } = wanted.job;
  const { gitDir } = workspace;
  const { url, ...from } = await originOf(workspace);
  const repo = repositoryFor(wanted.repo, from);
  if (repo.host !== from.host) refuse("illegal_move", say("forge.otherHost", { host: repo.host, origin: from.host }));
  await forgeOf(host, repo, signal);
  const other = await remoteNamed(workspace, "upstream");
  const upstream = other && !isSameRepository(other, from) ? { host: other.host, name: other.name } : null;
  const at = url.lastIndexOf(from.name);
  const repoUrl =
    other && isSameRepository(other, repo)
      ? other.url
      : url.slice(0, at) + repo.name + url.slice(at + from.name.length);

  const theirs =
    (await fetchBranch(host, workspace, repoUrl, wanted.base)) ??
    refuse("illegal_move", say("forge.noBase", { repo: repo.name, base: wanted.base }));
  const remote = await fetchBranch(host, workspace, url, wanted.branch);
  const commit = await commitToPush(wanted, theirs, remote, openIn(wanted, repo));
  const replaces = remote !== null && !(await contains(gitDir, commit, remote));
  if (replaces && remote !== wanted.pushed)
    refuse("illegal_move", say("forge.branchIsTheirs", { branch: wanted.branch }));
  if (commit !== wanted.source) {
    await fetchLfs(workspace, commit);
    await fetchSubmodules(workspace, commit);
  }
  const commits = lines(await git(gitDir, ["rev-list", "--reverse", commit, `^${theirs}`]));
  const base = (await tryGit(gitDir, ["merge-base", theirs, commit])).stdout || null;
  return { commit, repo, from, upstream, remote, replaces, commits, base };
}

export async function pushBranch(workspace: Workspace, { commit, push }: PullRequestPlan): Promise<DeliveryResult> {
  await handOver(workspace, commit, null);
  // The hooks are those of the user's own checkout, such as a scanner for secrets.
  const options = { ...signedIn(), withHooks: true };
  const pushed =
    (await pushLfs(workspace, commit, options)) ??
    (await tryGit(workspace.userRepo ?? workspace.gitDir, push, options));
  const said = `${pushed.stdout}\n${pushed.stderr}`.trim();
  return { ok: pushed.exitCode === 0, detail: say("delivery.pushFailed", { said }) };
}
