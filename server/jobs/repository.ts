import { stat } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isTakingInCommits } from "@/lib/decisions/delivery/ask";
import {
  dropMootMerge,
  lostBranch,
  lostRepository,
  noticeRepositoryIsBack,
  noticeUserCommit,
  placeNamedFor,
} from "@/lib/decisions/landing/history";
import { openMergeCard } from "@/lib/decisions/landing/queue";
import { say } from "@/lib/messages/message";
import { phraseOf } from "@/lib/messages/refusal";
import type { Workspace } from "@/lib/model/settings";
import { type GoalState, type GoalSummary, isAwake } from "@/lib/model/state";
import { log } from "@/server/base/log";
import { alignBranch } from "@/server/engine/branch";
import type { Engine } from "@/server/engine/engine";
import { until } from "@/server/engine/until";
import { contains } from "@/server/execution/git/commits";
import { missingFolder, relocate } from "@/server/execution/git/open";
import { commonDir } from "@/server/execution/git/refs";
import { headOf, isGitUrl } from "@/server/execution/git/source";
import { isRepository } from "@/server/execution/git/storage";
import { firstBranchOf, userBranches, userBranchHead } from "@/server/execution/git/user-repository";
import { gather } from "@/server/upgrade/workspaces";
import type { Job, Runtime } from "./runtime";

const MISSING_POLL_MS = 500;

async function lookForRepository({ engine, host }: Runtime, goal: string): Promise<void> {
  const { workspace, known } = await engine.inspect(goal, ({ goal, tip, userHead }) => ({
    workspace: goal.workspace,
    known: [tip, userHead].flatMap((commit) => commit ?? []),
  }));
  if (!workspace) return;
  if (workspace.ungathered && (await gather(host, engine, goal, workspace))) return;
  const missing = missingFolder(workspace);
  const { asked, named } = await engine.inspect(goal, (state) => ({
    asked: lostRepository.open(state).length > 0,
    named: missing && placeNamedFor(state, missing),
  }));
  if (!missing && asked) await engine.decide(goal, noticeRepositoryIsBack);
  if (!missing || asked) return;
  const found = named
    ? await relocate(workspace, missing, named, known).catch((error) => ({ why: phraseOf(error) }))
    : null;
  const replaced = isRepository(missing) ? say("turn.repositoryReplaced") : null;
  await engine.decide(goal, function* (state) {
    if (found === null || "why" in found) yield* lostRepository.ask(state, null, missing, found?.why ?? replaced);
    else yield { type: "workspace.moved", data: { workspace: found } };
  });
}

/** While the repository is missing, the goal's other jobs wait, and one question says why. */
export function repositoryJobs(runtime: Runtime, { goal: { key, workspace, status } }: GoalState): Job[] {
  if (!workspace || status !== "active") return [];
  const run = async (signal: AbortSignal): Promise<void> => {
    for (;;) {
      await sleep(MISSING_POLL_MS, undefined, { signal });
      await lookForRepository(runtime, key);
    }
  };
  return [{ id: "repository", passive: true, run }];
}

const LOCAL_POLL_MS = 2000;
const REMOTE_POLL_MS = 60_000;
const CATCH_UP_MS = 45_000;

/** Changes when either branch may have moved. It spares an idle goal two runs of git at every poll. */
async function refStamp({ userRepo, gitDir, baseBranch, branch }: Workspace): Promise<string> {
  const gitFolder = await commonDir(userRepo ?? gitDir);
  const files = [`refs/heads/${baseBranch}`, `refs/heads/${branch}`, "packed-refs", "reftable/tables.list"];
  const stats = await Promise.all(files.map((file) => stat(join(gitFolder, file)).catch(() => null)));
  return [baseBranch, ...stats.map((facts) => `${facts?.ino}/${facts?.ctimeMs}`)].join();
}

/** A plain folder that has become a repository is followed from its first commit on. */
async function noticeFirstCommit(engine: Engine, goal: string, { baseBranch, checkout }: Workspace): Promise<void> {
  const first = !baseBranch && checkout && (await firstBranchOf(checkout));
  if (!first) return;
  await engine.decide(goal, function* (state) {
    if (!state.goal.workspace?.baseBranch)
      yield { type: "branch.followed", data: { baseBranch: first, userRepo: checkout } };
  });
}

/** Looks at the user's branch once. False where what it saw may be out of date already. */
async function follow(runtime: Runtime, goal: string): Promise<boolean> {
  const { engine } = runtime;
  const { workspace, userHead, merging } = await engine.inspect(goal, (state) => ({
    merging: { ...openMergeCard(state) },
    workspace: state.goal.workspace,
    userHead: state.userHead,
  }));
  if (!workspace?.baseBranch) return true;
  const { baseBranch } = workspace;
  const head = await userBranchHead(workspace, userHead);
  if (head && head !== userHead) await runtime.workers?.commits.keep(workspace);
  const isMoot =
    head && merging.statement?.merges && !(await contains(workspace.gitDir, head, merging.statement.merges));
  const others = head ? [] : await userBranches(workspace);
  return engine.decide(goal, function* (state) {
    // A head that was read before a merge went through would look like a reset that undoes it.
    const isMerging = state.delivery?.status === "running" && "command" in state.delivery;
    if (isMerging || state.userHead !== userHead || state.goal.workspace?.baseBranch !== baseBranch) return false;
    if (isMoot && merging.key) yield* dropMootMerge(state, merging.key);
    if (head) yield* noticeUserCommit(state, head);
    else if (others.length > 0) yield* lostBranch.ask(state, null, baseBranch, others);
    return true;
  });
}

/** For a delivery, which must rest on the user's branch as it is this moment. */
export async function catchUpWithUser(runtime: Runtime, goal: string): Promise<void> {
  const { engine, stopping } = runtime;
  const workspace = await engine.inspect(goal, (state) => !state.held && state.goal.workspace);
  if (!workspace || missingFolder(workspace)) return;
  await noticeFirstCommit(engine, goal, workspace);
  await follow(runtime, goal);
  await until(engine, goal, (state) => !isTakingInCommits(state), { ms: CATCH_UP_MS, signal: stopping });
}

/** While a goal is active, it takes in new commits on the user's branch, and keeps its own where the log says. */
export function followJobs(runtime: Runtime, { goal: { key, workspace, status } }: GoalState): Job[] {
  if (!workspace || status !== "active") return [];
  const remote = isGitUrl(workspace.repo);
  let seen: string | undefined;

  const look = async (): Promise<void> => {
    const { tip, current } = await runtime.engine.inspect(key, (state) => ({
      tip: state.tip,
      current: state.goal.workspace ?? workspace,
    }));
    if (missingFolder(current)) return;
    await noticeFirstCommit(runtime.engine, key, current);
    // A landing that could not move the branch changes only the tip.
    const stamp = `${tip}/${await refStamp(current)}`;
    if (stamp === seen && !remote) return;
    const aligned = await alignBranch(runtime.engine, key);
    if ((await follow(runtime, key)) && aligned) seen = stamp;
  };
  const run = async (signal: AbortSignal): Promise<void> => {
    for (;;) {
      await sleep(remote ? REMOTE_POLL_MS : LOCAL_POLL_MS, undefined, { signal });
      await look().catch((error) => log.info(error, "the user's branch could not be read"));
    }
  };
  return [{ id: "follow", passive: true, run }];
}

/** Whether the goal's own jobs would find something to do, were it awake. */
async function differsFromLog({ tip, userHead }: GoalSummary, workspace: Workspace): Promise<boolean> {
  const { userRepo, gitDir, branch, baseBranch } = workspace;
  if ((await headOf(userRepo ?? gitDir, branch)) !== tip) return true;
  return baseBranch !== null && (await userBranchHead(workspace, userHead)) !== userHead;
}

/** One step of watching the repositories of the active goals that are asleep. A change wakes its goal. */
export function watchForSleepers({ engine, workers, stopping }: Runtime): () => Promise<void> {
  const seen = new WeakMap<GoalSummary, string>();

  const hasNews = async (summary: GoalSummary, workspace: Workspace): Promise<boolean> => {
    const { baseBranch, checkout, repo } = workspace;
    if (missingFolder(workspace) || (!baseBranch && checkout && (await firstBranchOf(checkout)))) return true;
    const stamp = isGitUrl(repo) ? String(Math.floor(Date.now() / REMOTE_POLL_MS)) : await refStamp(workspace);
    if (stamp === seen.get(summary)) return false;
    seen.set(summary, stamp);
    return differsFromLog(summary, workspace);
  };

  return async () => {
    const sleepers = await engine.collect((entry) => (!isAwake(entry) && entry.goal.status === "active" ? entry : []));
    for (const summary of sleepers) {
      const { key, workspace } = summary.goal;
      if (!workspace || stopping.aborted || workers?.clones.isCatchingUp(key)) continue;
      const changed = await hasNews(summary, workspace).catch((error) =>
        log.info(error, "the user's branch could not be read"),
      );
      if (changed) await engine.wake(key);
    }
  };
}
