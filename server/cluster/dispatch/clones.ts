import { existsSync } from "node:fs";
import { mkdir, rename } from "node:fs/promises";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import pRetry from "p-retry";
import { system } from "@/lib/core/actor";
import { redactor } from "@/lib/core/redact";
import { say } from "@/lib/messages/message";
import { Explained } from "@/lib/messages/refusal";
import type { Workspace } from "@/lib/model/settings";
import { log } from "@/server/base/log";
import type { ActiveServer } from "@/server/cluster/active";
import { alignBranch } from "@/server/engine/branch";
import { removeWhole } from "@/server/execution/files";
import { asUser, tryGit } from "@/server/execution/git/git";
import { fetchLfs } from "@/server/execution/git/lfs";
import { changingRepository, FETCH, initRepository, keptRef, writeRefs } from "@/server/execution/git/refs";
import { findSource, headOf, isGitUrl } from "@/server/execution/git/source";
import { isRepository } from "@/server/execution/git/storage";
import { fetchSubmodules } from "@/server/execution/git/submodules";
import { fetchFromUser, userBranchHead } from "@/server/execution/git/user-repository";
import type { CommitStore } from "./commit-store";

const RETRY_MS = 10_000;
/** How long a request that wakes a goal waits for its repository. */
const WAKE_MS = 10_000;

/** Tried again after a pause, since a network drops calls. */
function overNetwork(folder: string, args: string[]): Promise<void> {
  const attempt = async (): Promise<void> => {
    const { exitCode, stderr } = await tryGit(folder, args, asUser);
    if (exitCode !== 0)
      throw new Explained(say("git.failed", { args: args[0] ?? "", stderr: redactor([])(stderr.trim()) }));
  };
  return pRetry(attempt, { retries: 2, minTimeout: 200, factor: 7.5 });
}

/** A clone takes its name last, so a folder of that name is a whole one. */
function ensureRepository({ repo, gitDir }: Workspace, tip: string): Promise<void> {
  return changingRepository(gitDir, async () => {
    if (existsSync(gitDir)) return;
    const source = isGitUrl(repo) ? await findSource(repo) : null;
    if (source?.kind !== "url") return initRepository(gitDir, tip);
    const draft = `${gitDir}.new`;
    await removeWhole(draft);
    await mkdir(draft, { recursive: true });
    await overNetwork(draft, ["clone", "-q", "--bare", "--template=", "--origin=origin", "--", source.url, "."]);
    await rename(draft, gitDir);
  });
}

/** The user's history and tags. It only reads there. */
async function fetchTheirs(workspace: Workspace, tip: string): Promise<void> {
  const { gitDir, userRepo, repo, branch } = workspace;
  if (isGitUrl(repo)) {
    // 0.1.0 kept a goal's commits on its remote, and nowhere else.
    const kept = keptRef(workspace, "*");
    await changingRepository(gitDir, () => overNetwork(gitDir, [...FETCH, "origin", `+${kept}:${kept}`]));
  } else if (userRepo && (await headOf(userRepo, branch))) {
    await fetchFromUser(workspace, userRepo, tip, [`refs/heads/${branch}`]);
  }
  await userBranchHead(workspace);
}

/** Another server may have been active since this one was, so each goal's repository is made or brought up to date. */
export class Clones {
  private readonly catchingUp = new Set<string>();
  private readonly untaken = new Map<string, Workspace>();
  private readonly fewAtOnce = pLimit(4);

  constructor(
    private readonly server: ActiveServer,
    private readonly commits: CommitStore,
  ) {}

  /** A goal that is asleep has its turn after the start, or as soon as it is asked for. */
  async takeOver(): Promise<void> {
    const { engine } = this.server;
    for (const { key, workspace } of (await engine.collect(({ goal }) => goal)).reverse())
      if (workspace) this.untaken.set(key, workspace);
    engine.afterWake = async (key) => {
      const taken = await this.adopt(key);
      if (taken) await Promise.race([taken.caughtUp, sleep(WAKE_MS, undefined, { ref: false })]);
    };
    await Promise.all([...this.untaken.keys()].map((key) => engine.isAsleep(key) || this.adopt(key)));
    void this.takeOverSleepers();
  }

  /** The goal's jobs wait for this. They wait for one attempt only, so that a remote which is down raises a gate. */
  isCatchingUp(goal: string): boolean {
    return this.catchingUp.has(goal) || this.untaken.has(goal);
  }

  private async takeOverSleepers(): Promise<void> {
    for (const key of this.untaken.keys()) {
      if (this.server.stopping.aborted) return;
      const taken = await this.adopt(key);
      await Promise.race([taken?.caughtUp, sleep(RETRY_MS, undefined, { ref: false })]);
    }
  }

  /** Points the goal at this server's repository, and starts to bring that up to date. */
  private async adopt(key: string): Promise<{ caughtUp: Promise<void> } | undefined> {
    const { engine, host } = this.server;
    const workspace = this.untaken.get(key);
    if (!workspace) return;
    this.untaken.delete(key);
    this.catchingUp.add(key);
    const gitDir = join(host.dataDir, "repositories", basename(workspace.gitDir));
    try {
      if (gitDir !== workspace.gitDir) {
        // It may have commits from before they were kept in PostgreSQL.
        if (isRepository(workspace.gitDir)) await this.fewAtOnce(() => this.commits.keep(workspace));
        await engine.record(key, { type: "workspace.cloned", data: { gitDir } });
      }
      // If its commits are still only in the user's repository, the goal's own job waits for them.
      if (!workspace.ungathered) return { caughtUp: this.catchUp(key) };
    } catch (error) {
      log.warn(error, "a goal goes on in the last server's repository");
    }
    this.catchingUp.delete(key);
  }

  private async catchUp(goal: string): Promise<void> {
    while (!this.server.stopping.aborted) {
      try {
        return await this.fewAtOnce(() => this.bringUpToDate(goal));
      } catch (error) {
        if (!(await this.server.engine.read(system, (goals) => goals.has(goal)))) return;
        log.warn({ err: error, goal }, "the goal's clone could not be brought up to date, and will be tried again");
      } finally {
        this.catchingUp.delete(goal);
      }
      await sleep(RETRY_MS, undefined, { ref: false });
    }
  }

  private async bringUpToDate(goal: string): Promise<void> {
    const { engine, stopping } = this.server;
    const { workspace, tip, userHead } = await engine.peek(goal, ({ goal: { workspace }, tip, userHead }) => ({
      ...{ workspace, tip, userHead },
    }));
    if (!workspace || !tip || stopping.aborted) return;
    const { gitDir, userRepo, repo, branch } = workspace;
    await ensureRepository(workspace, tip);
    const isBehind = (await headOf(gitDir, branch)) !== tip;
    try {
      if (isBehind || isGitUrl(repo)) await fetchTheirs(workspace, tip);
    } finally {
      await this.commits.restore(workspace);
    }
    if (isBehind) {
      // In the user's repository, only an active goal's own job moves the branch.
      await (userRepo ? writeRefs(gitDir, [[`refs/heads/${branch}`, tip]]) : alignBranch(engine, goal));
      if (userHead) await fetchSubmodules(workspace, userHead).then(() => fetchLfs(workspace, userHead));
    }
    await this.commits.keep(workspace);
  }
}
