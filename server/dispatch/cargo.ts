import { messageOf } from "@/lib/core/text";
import { commitsOf, workspaceOf } from "@/lib/workers/code";
import type { CopiedFile } from "@/lib/workers/protocol";
import type { Task, TaskResult } from "@/lib/workers/tasks";
import { log } from "@/server/log";
import { COPIED_MEGABYTES, packCopiedFiles } from "./copied-files";
import { patiently, remoteOf } from "./remote";
import type { Workers } from "./workers";

/** The code and files that one task takes to a worker, and the commits that it brings back. */
export class Cargo {
  remote: string | null = null;
  files: CopiedFile[] = [];
  /** Why no worker could get them. */
  obstacle: string | null = null;
  private inspected = false;

  constructor(
    private readonly workers: Workers,
    private readonly task: Task,
  ) {}

  async inspect(): Promise<void> {
    if (this.inspected) return;
    this.inspected = true;
    this.obstacle = await this.findObstacle();
  }

  forget(): void {
    this.inspected = false;
  }

  /** False where the remote would not take it, which is then the obstacle. */
  async send(): Promise<boolean> {
    const { clones, runtime } = this.workers;
    const workspace = workspaceOf(this.task);
    try {
      if (workspace && this.remote) await clones.share(workspace, this.remote, commitsOf(this.task));
      return true;
    } catch (error) {
      log.warn(error, "a task's code could not be pushed for a worker");
      this.obstacle = runtime.host.redact(`Waits until its code can be pushed to the remote. ${messageOf(error)}`);
      return false;
    }
  }

  /** Nothing is recorded about a commit that the server does not have. */
  async collect(result: TaskResult): Promise<void> {
    const { task } = this;
    const workspace = workspaceOf(task);
    if (!workspace) return;
    const mayLackWork = "mishap" in result && result.mishap;
    const hasWork = await patiently(() => this.fetchTurn(), this.workers.runtime.stopping);
    if (!hasWork && !mayLackWork) throw new Error("The goal's remote does not have the turn's work.");
  }

  /** Whether a lost worker had pushed the turn's work. */
  salvage(): Promise<boolean> {
    return this.fetchTurn().catch(() => false);
  }

  private async fetchTurn(): Promise<boolean> {
    const { type, input } = this.task;
    return type !== "turn" || !input.worktree || this.workers.clones.fetchTurn(input.worktree, await this.url());
  }

  /** A turn that was taken over has not been inspected. */
  private async url(): Promise<string> {
    const workspace = workspaceOf(this.task);
    const url = this.remote ?? (workspace && (await remoteOf(workspace)));
    if (!url) throw new Error("The goal's repository has no remote named origin.");
    return url;
  }

  private async findObstacle(): Promise<string | null> {
    const workspace = workspaceOf(this.task);
    const [tip] = commitsOf(this.task);
    // With no workspace, a card's files would stay behind on whichever worker had it last.
    if (!workspace || !tip) return this.workers.serverRunsTasks && this.task.type !== "test" ? "No workspace" : null;
    this.remote = await remoteOf(workspace);
    if (!this.remote) return "Waits for a git remote: workers need the goal's repository to have an origin";
    const files = await packCopiedFiles(workspace, tip);
    this.files = files ?? [];
    return files ? null : `Waits for smaller copy files: a worker is sent ${COPIED_MEGABYTES} MB of them at most`;
  }
}
