import type { IncomingMessage, RequestListener } from "node:http";
import { refuse } from "@/lib/messages/refusal";
import { BEAT_MS, JOBS_PATH } from "@/lib/tasks/protocol";
import type { WorkerView } from "@/lib/tasks/route";
import type { Task, TaskResult } from "@/lib/tasks/tasks";
import type { Ties } from "@/server/execution/tasks/run";
import { log } from "@/server/log";
import type { Runtime } from "@/server/runtime";
import { Archive } from "./archive";
import { Clones } from "./clones";
import { jobDoor } from "./door";
import { Errand } from "./errand";
import type { RemoteJob } from "./job";
import { Queue } from "./queue";
import { Roster } from "./roster";

export interface WorkerSettings {
  databaseUrl: string;
  /** False: a task waits for a worker, where the server would otherwise run it itself. */
  serverRunsTasks: boolean;
}

/** The active server's side of the queue. Only a server on PostgreSQL loads it. */
export class Workers {
  readonly jobs = new Map<string, RemoteJob>();
  readonly roster: Roster;
  readonly clones: Clones;
  readonly door: RequestListener = jobDoor(this);
  /** By goal: the worker whose cache has the results for its tip. */
  readonly lastCheckers = new Map<string, string>();
  /** The jobs that the log says are running, and that the scheduler has not yet asked for again. */
  readonly inherited = new Set<string>();
  private readonly timer: NodeJS.Timeout;
  private sweeping = false;

  private constructor(
    readonly runtime: Runtime,
    readonly queue: Queue,
    readonly archive: Archive,
    readonly serverRunsTasks: boolean,
  ) {
    this.roster = new Roster(queue, this.jobs);
    this.clones = new Clones(runtime, archive);
    this.timer = setInterval(() => void this.sweep(), BEAT_MS);
    runtime.stopping.addEventListener("abort", () => {
      for (const job of this.jobs.values()) job.end({ type: "withdrawn" });
    });
  }

  /** Call it before the scheduler starts. */
  static async open(runtime: Runtime, { databaseUrl, serverRunsTasks }: WorkerSettings): Promise<Workers> {
    const queue = await Queue.open(databaseUrl, "server");
    const workers = new Workers(runtime, queue, await Archive.open(databaseUrl), serverRunsTasks);
    await runtime.engine.write((batch) => {
      for (const state of batch.goals.values()) {
        for (const { turn } of state.cards.group("inTurn")) if (turn?.job) workers.inherited.add(turn.job);
      }
    });
    await workers.clones.takeOver();
    return workers;
  }

  answers({ url }: IncomingMessage): boolean {
    return url?.startsWith(`${JOBS_PATH}/`) ?? false;
  }

  run(task: Task, ties: Ties): Promise<TaskResult> {
    return new Errand(this, task, ties).run();
  }

  async list(): Promise<WorkerView[]> {
    await this.roster.refresh();
    return this.roster.views();
  }

  async close(): Promise<void> {
    clearInterval(this.timer);
    await Promise.all([this.queue.close(), this.archive.close()]);
  }

  findOpen(id: string): RemoteJob | undefined {
    const changingHands = this.runtime.stopping.aborted || (this.inherited.has(id) && !this.jobs.has(id));
    if (changingHands) refuse("unavailable", "The server is starting or stopping. Try again in a moment.");
    return this.jobs.get(id);
  }

  private async sweep(): Promise<void> {
    if (this.sweeping || this.jobs.size === 0) return;
    this.sweeping = true;
    try {
      const untaken = await this.queue.untaken();
      for (const job of this.jobs.values()) job.tick(untaken.has(job.id));
    } catch (error) {
      log.warn(error, "the queue could not be read");
    } finally {
      this.sweeping = false;
    }
  }
}
