import type { Phrase } from "@/lib/messages/message";
import { BEAT_MS } from "@/lib/tasks/protocol";
import { type Address, type LiveWorker, laneOf, stateOf, type WorkerView } from "@/lib/tasks/route";
import type { Task, TaskResult } from "@/lib/tasks/tasks";
import { log } from "@/server/base/log";
import type { ActiveServer } from "@/server/cluster/active";
import { type ListedWorker, Queue } from "@/server/cluster/queue";
import { cardOfTask, goalOfTask } from "@/server/cluster/task-card";
import type { Ties } from "@/server/execution/tasks/run";
import { Clones } from "./clones";
import { CommitStore } from "./commit-store";
import { type RemoteJob, refuseWhileChanging } from "./remote-job";
import { RemoteTask } from "./remote-task";
import { jobRoutes } from "./routes";

/** Just after a takeover, workers have not yet seen that there is a server, or a database, again. */
const SETTLING_MS = 5000;
const RECENT_SECONDS = 120;

/** The active server's side of the queue: its workers, and their jobs. Only a server on PostgreSQL loads it. */
export class Workers {
  readonly jobs = new Map<string, RemoteJob>();
  readonly clones: Clones;
  readonly routes = jobRoutes(this);
  /** By goal: the worker whose cache has the results for its tip. */
  readonly lastCheckers = new Map<string, string>();
  /** By worker: why it last handed a task back. */
  readonly lastRefusals = new Map<string, Phrase>();
  /** Where each task is on offer, until a worker takes it. */
  readonly promised = new Map<RemoteTask, Address>();
  private listed: ListedWorker[] = [];
  private listing: Promise<ListedWorker[]> | null = null;
  private readonly settledAt = Date.now() + SETTLING_MS;

  private constructor(
    readonly server: ActiveServer,
    readonly queue: Queue,
    readonly commits: CommitStore,
    /** False: a task waits for a worker, where the server would otherwise run it itself. */
    readonly serverRunsTasks: boolean,
    /** The jobs that the log says are running, and that the scheduler has not yet asked for again. */
    readonly inherited: Set<string>,
  ) {
    this.clones = new Clones(server, commits);
    const timer = setInterval(() => {
      for (const job of this.jobs.values()) job.tick();
    }, BEAT_MS);
    server.stopping.addEventListener("abort", () => {
      clearInterval(timer);
      for (const job of this.jobs.values()) job.end({ type: "withdrawn" });
    });
  }

  /** Call it before the scheduler starts. */
  static async open(server: ActiveServer, databaseUrl: string, serverRunsTasks: boolean): Promise<Workers> {
    const [queue, commits] = [await Queue.open(databaseUrl, "server"), await CommitStore.open(databaseUrl)];
    const running = await server.engine.collectAwake(({ cards }) =>
      cards.group("inTurn").flatMap(({ turns }) => turns.current?.job ?? []),
    );
    const workers = new Workers(server, queue, commits, serverRunsTasks, new Set(running));
    await workers.clones.takeOver();
    return workers;
  }

  run(task: Task, ties: Ties): Promise<TaskResult> {
    return new RemoteTask(this, task, ties).run();
  }

  findOpen(id: string): RemoteJob | undefined {
    if (this.server.stopping.aborted || (this.inherited.has(id) && !this.jobs.has(id))) refuseWhileChanging();
    return this.jobs.get(id);
  }

  async live(): Promise<LiveWorker[]> {
    const expected = (worker: ListedWorker): boolean =>
      Date.now() < this.settledAt && !worker.stopped && worker.silentSeconds < RECENT_SECONDS;
    return (await this.list())
      .filter((worker) => stateOf(worker, worker.silentSeconds) === "up" || expected(worker))
      .map((worker) => ({ ...worker, running: this.jobsOf(worker).map(({ task }) => laneOf(task.type)) }));
  }

  async views(): Promise<WorkerView[]> {
    return (await this.list()).map((worker) => {
      const { home: _, stopped: __, seenAt, silentSeconds, ...presence } = worker;
      return {
        ...presence,
        state: stateOf(worker, silentSeconds),
        lastSeenAt: seenAt.toISOString(),
        running: this.jobsOf(worker).map(({ task, since }) => ({
          task: task.type,
          goal: goalOfTask(task),
          card: cardOfTask(task),
          since: since.toISOString(),
        })),
        lastRefusal: this.lastRefusals.get(worker.name) ?? null,
      };
    });
  }

  async close(): Promise<void> {
    await Promise.all([this.queue.close(), this.commits.close()]);
  }

  /** Callers at one time share one query. Where the database does not answer, what was last read stands. */
  private async list(): Promise<ListedWorker[]> {
    this.listing ??= this.queue.workers().catch((error) => {
      log.warn(error, "the workers could not be listed");
      return this.listed;
    });
    this.listed = await this.listing;
    this.listing = null;
    return this.listed;
  }

  private jobsOf({ name }: ListedWorker): RemoteJob[] {
    return [...this.jobs.values()].filter(({ worker }) => worker === name);
  }
}
