import { join } from "node:path";
import { commitsOf } from "@/lib/decisions/board/load";
import type { Workspace } from "@/lib/model/settings";
import type { Host } from "@/server/base/host";
import { log } from "@/server/base/log";
import type { Engine } from "@/server/engine/engine";
import { findCommit } from "@/server/execution/git/commits";
import { asUser, git, lines } from "@/server/execution/git/git";
import { FETCH, keptRef, LOCALLY, writeRefs } from "@/server/execution/git/refs";
import { isGitUrl } from "@/server/execution/git/source";
import { fetchFromUser, ownRepositoryFor, takeIn } from "@/server/execution/git/user-repository";
import { adoptWorktrees } from "./worktrees";

/** 0.1.0 kept a goal's commits in the user's repository. This is the same workspace, with a repository of Loopboard's own where it had none. */
export function upgraded(dataDir: string, { oldLayout, ...workspace }: Workspace, tip: string): Workspace {
  if (!oldLayout) return workspace;
  const { repo, gitDir, baseBranch } = workspace;
  const wasOwn = isGitUrl(repo) || baseBranch === null || gitDir.startsWith(join(dataDir, "repositories", "/"));
  if (wasOwn) return workspace;
  return {
    ...workspace,
    gitDir: ownRepositoryFor(dataDir, gitDir, tip),
    userRepo: gitDir,
    ungathered: true,
  };
}

/** The user's repository keeps its copies, since backups from before hold none. */
async function copyCommits(workspace: Workspace, userRepo: string, tip: string, named: string[]): Promise<void> {
  const { gitDir, branch } = workspace;
  const kept = keptRef(workspace, "*");
  await fetchFromUser(workspace, userRepo, tip, [
    `+${tip}:refs/heads/${branch}`,
    `+${kept}:${kept}`,
    `+refs/heads/${branch}-*:${keptRef(workspace, "branches", "*")}`,
  ]);
  const present = async (repo: string): Promise<Set<string>> =>
    new Set(
      lines(
        await git(repo, ["cat-file", "--batch-check=%(objectname)"], { ...asUser, input: `${named.join("\n")}\n` }),
      ),
    );
  const [ours, theirs] = [await present(gitDir), await present(userRepo)];
  const loose = named.filter((commit) => theirs.has(commit) && !ours.has(commit));
  if (loose.length === 0) return;
  await git(gitDir, [...FETCH, "--stdin", "--", userRepo], {
    ...asUser,
    config: LOCALLY,
    input: `${loose.join("\n")}\n`,
  });
  await writeRefs(
    gitDir,
    loose.map((commit) => [keptRef(workspace, "named", commit), commit]),
  );
}

/** Copies a goal's commits and takes over its worktrees. Returns null while the user's repository does not have them. */
export async function gathered(
  host: Host,
  engine: Engine,
  goal: string,
  { ungathered, ...workspace }: Workspace,
): Promise<Workspace | null> {
  const { tip, userHead, named, isOpen } = await engine.inspect(goal, (state) => ({
    tip: state.tip ?? "",
    userHead: state.userHead,
    named: commitsOf(state),
    isOpen: state.goal.status === "active" || state.goal.status === "paused",
  }));
  const { userRepo } = workspace;
  if (ungathered && userRepo) {
    if (!(await findCommit(userRepo, tip, asUser))) return null;
    await copyCommits(workspace, userRepo, tip, named);
  }
  if (isOpen && userHead)
    await takeIn(workspace, userHead).catch((error) => log.info(error, "submodules and LFS files were not fetched"));
  await adoptWorktrees(host, workspace, tip);
  return workspace;
}

/** For a goal whose repository was missing at the first start. Returns whether it is whole now. */
export async function gather(host: Host, engine: Engine, goal: string, workspace: Workspace): Promise<boolean> {
  const whole = await gathered(host, engine, goal, workspace);
  if (whole) await engine.record(goal, { type: "workspace.upgraded", data: { workspace: whole } });
  return whole !== null;
}

/** Before any job or request. Every step can be taken again, so a crash in here costs nothing. */
export async function upgradeWorkspaces(host: Host, engine: Engine): Promise<void> {
  const goals = await engine.collect(({ goal: { key, workspace }, tip }) => ({ key, workspace, tip }));
  for (const { key, workspace, tip } of goals) {
    if (!workspace?.oldLayout || !tip) continue;
    const next = upgraded(host.dataDir, workspace, tip);
    const whole = await gathered(host, engine, key, next).catch((error) =>
      log.warn({ err: error, goal: key }, "a goal's commits could not be copied"),
    );
    await engine.record(key, { type: "workspace.upgraded", data: { workspace: whole ?? next } });
  }
}
