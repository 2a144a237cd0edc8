import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { system } from "@/lib/core/actor";
import type { Workspace } from "@/lib/goal/settings";
import type { WorktreeJob } from "@/lib/lease/jobs";
import { findCommit } from "@/server/execution/git/commits";
import { keptRef } from "@/server/execution/git/names";
import { findSource, isGitUrl } from "@/server/execution/git/source";
import { userBranchHead } from "@/server/execution/git/user-repository";
import { alignBranch } from "@/server/jobs/landing";
import { log } from "@/server/log";
import type { Runtime } from "@/server/runtime";
import { ensureClone, fetchRefs, pushCommits, remoteOf, sharedRef, turnRefs } from "./remote";

const RETRY_MS = 10_000;
const COMMITS_REMEMBERED = 10_000;

/** Keeps the server's repositories and the goals' remotes in step. */
export class Clones {
  /** The refs that are known to be on a remote, each with its URL. */
  private readonly shared = new Set<string>();
  private readonly catchingUp = new Set<string>();
  private readonly fewAtOnce = pLimit(4);

  constructor(private readonly runtime: Runtime) {}

  /** Another server may have been active since this one was, so each URL's clone is made or brought up to date. */
  async takeOver(): Promise<void> {
    const { engine, host } = this.runtime;
    const cloned = await engine.read(system, (goals) =>
      [...goals.values()].flatMap(({ goal: { key, workspace } }) =>
        workspace && isGitUrl(workspace.repo) ? [{ key, workspace }] : [],
      ),
    );
    const adopt = async ({ key, workspace }: { key: string; workspace: Workspace }): Promise<void> => {
      const gitDir = join(host.dataDir, "repositories", basename(workspace.gitDir));
      if (gitDir !== workspace.gitDir) {
        await engine.decide(key, function* () {
          yield { type: "workspace.cloned", data: { gitDir } };
        });
      }
      this.catchingUp.add(key);
      void this.catchUp(key, { ...workspace, gitDir });
    };
    await Promise.all(cloned.reverse().map(adopt));
  }

  /** The goal's jobs wait for this. They wait for one attempt only, so that a remote which is down raises a gate. */
  isCatchingUp(goal: string): boolean {
    return this.catchingUp.has(goal);
  }

  async share(workspace: Workspace, url: string, commits: string[]): Promise<void> {
    const keyOf = (commit: string): string => `${url} ${sharedRef(workspace, commit)}`;
    const unsent = commits.filter((commit) => !this.shared.has(keyOf(commit)));
    if (unsent.length > 0) await pushCommits(workspace, url, unsent);
    for (const commit of unsent) this.remember(keyOf(commit));
  }

  /** Someone may have deleted refs on a remote. */
  forgetShared(): void {
    this.shared.clear();
  }

  /** What the log is about to name has to be where a standby can find it. */
  async backUp(workspace: Workspace, commit: string): Promise<void> {
    const url = isGitUrl(workspace.repo) && (await remoteOf(workspace));
    if (!url) return;
    await this.share(workspace, url, [commit]).catch((error) =>
      log.warn(error, "a commit could not be pushed, so a standby on another machine would lack it"),
    );
  }

  async fetchCommit(workspace: Workspace, url: string, commit: string): Promise<void> {
    await fetchRefs(workspace, url, [sharedRef(workspace, commit)]);
    this.remember(`${url} ${sharedRef(workspace, commit)}`);
  }

  /** Returns whether this turn's work has come. Work that a lost worker pushed late comes along. */
  async fetchTurn(job: WorktreeJob, url: string): Promise<boolean> {
    const { workspace, card, fence } = job;
    await fetchRefs(workspace, url, turnRefs(job, "*"));
    return (await findCommit(workspace.gitDir, keptRef(workspace, "turns", card, fence))) !== null;
  }

  private remember(key: string): void {
    if (this.shared.size >= COMMITS_REMEMBERED) this.shared.clear();
    this.shared.add(key);
  }

  private async catchUp(goal: string, workspace: Workspace): Promise<void> {
    const attempt = async (): Promise<void> => {
      const source = await findSource(workspace.repo);
      if (source.kind !== "url") return;
      await ensureClone(workspace.gitDir, source.url);
      await fetchRefs(workspace, source.url, [keptRef(workspace, "*")]);
      await userBranchHead(workspace);
      await alignBranch(this.runtime, goal);
    };
    while (!this.runtime.stopping.aborted) {
      try {
        return await this.fewAtOnce(attempt);
      } catch (error) {
        log.warn({ err: error, goal }, "the goal's clone could not be brought up to date, and will be tried again");
      } finally {
        this.catchingUp.delete(goal);
      }
      await sleep(RETRY_MS, undefined, { ref: false });
    }
  }
}
