import { stat } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Workspace } from "@/lib/goal/settings";
import type { GoalState } from "@/lib/goal/state";
import { noticeUserCommit } from "@/lib/landing/queue";
import { commonDir, userBranchHead } from "@/server/execution/git/branch";
import { isGitUrl } from "@/server/execution/git/source";
import { log } from "@/server/log";
import type { Runtime } from "@/server/runtime";
import type { Job } from "./job";
import { alignBranch } from "./landing";

const LOCAL_POLL_MS = 2000;
const REMOTE_POLL_MS = 60_000;

/** Changes when either branch may have moved. It spares an idle goal two runs of git at every poll. */
async function refStamp(gitFolder: string, { baseBranch, branch }: Workspace): Promise<string> {
  const files = [`refs/heads/${baseBranch}`, `refs/heads/${branch}`, "packed-refs", "reftable/tables.list"];
  const stats = await Promise.all(files.map((file) => stat(join(gitFolder, file)).catch(() => null)));
  return stats.map((facts) => `${facts?.ino}/${facts?.ctimeMs}`).join();
}

/** While a goal is active, it takes in new commits on the user's branch, and keeps its own where the log says. */
export function followJobs(runtime: Runtime, { goal: { key, workspace, status }, tip: first }: GoalState): Job[] {
  if (!workspace || status !== "active") return [];
  const remote = isGitUrl(workspace.repo);
  let gitFolder: string | undefined;
  let seen: string | undefined;

  const look = async (): Promise<void> => {
    gitFolder ??= await commonDir(workspace.gitDir);
    // A landing that could not move the branch changes only the tip.
    const tip = await runtime.engine.inspect(key, (state) => state.tip);
    const stamp = `${tip}/${await refStamp(gitFolder, workspace)}`;
    if (stamp === seen && !remote) return;
    const aligned = await alignBranch(runtime, key);
    const head = await userBranchHead(workspace);
    if (head) await runtime.engine.decide(key, (state) => noticeUserCommit(state, head));
    if (aligned) seen = stamp;
  };
  const run = async (signal: AbortSignal): Promise<void> => {
    // The first commit of a goal on an empty remote is nowhere else yet.
    if (first) void runtime.workers?.clones.backUp(workspace, first);
    for (;;) {
      await sleep(remote ? REMOTE_POLL_MS : LOCAL_POLL_MS, undefined, { signal });
      await look().catch((error) => log.info(error, "the user's branch could not be read"));
    }
  };
  return [{ id: `follow/${workspace.gitDir}`, run }];
}
