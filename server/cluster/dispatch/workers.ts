import type { IncomingMessage, RequestListener } from "node:http";
import { refuse } from "@/lib/messages/refusal";
import { BEAT_MS, JOBS_PATH } from "@/lib/tasks/protocol";
import { type LiveWorker, laneOf, stateOf, type WorkerView } from "@/lib/tasks/route";
import type { Task, TaskResult } from "@/lib/tasks/tasks";
import { log } from "@/server/base/log";
import type { ActiveServer } from "@/server/cluster/active";
import { Queue, type Sighted } from "@/server/cluster/queue";
import { cardOfTask, goalOfTask } from "@/server/cluster/task-card";
import type { Ties } from "@/server/execution/tasks/run";
import { Clones } from "./clones";
import { Archive } from "./commit-store";
import type { RemoteJob } from "./remote-job";
import { Errand } from "./remote-task";
import { jobDoor } from "./routes";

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
    readonly runtime: ActiveServer,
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
  static async open(runtime: ActiveServer, { databaseUrl, serverRunsTasks }: WorkerSettings): Promise<Workers> {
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

/** Just after a takeover, workers have not yet seen that there is a server, or a database, again. */
const SETTLING_MS = 5000;
const RECENT_SECONDS = 120;

/** The workers, as the server knows them: what each says of itself, and the jobs that it has started. */
export class Roster {
  private sighted: Sighted[] = [];
  private reading: Promise<void> | null = null;
  private readonly settledAt = Date.now() + SETTLING_MS;
  readonly lastRefusals = new Map<string, string>();

  constructor(
    private readonly queue: Queue,
    private readonly jobs: ReadonlyMap<string, RemoteJob>,
  ) {}

  /** Where the database does not answer, what was last read stands. */
  refresh(): Promise<void> {
    const read = async (): Promise<void> => {
      this.sighted = await this.queue.workers();
    };
    this.reading ??= read()
      .catch((error) => log.warn(error, "the workers could not be listed"))
      .finally(() => {
        this.reading = null;
      });
    return this.reading;
  }

  live(): LiveWorker[] {
    const expected = (worker: Sighted): boolean =>
      Date.now() < this.settledAt && !worker.stopped && worker.silentSeconds < RECENT_SECONDS;
    return this.sighted
      .filter((worker) => stateOf(worker, worker.silentSeconds) === "up" || expected(worker))
      .map((worker) => ({ ...worker, running: this.jobsOf(worker).map(({ task }) => laneOf(task.type)) }));
  }

  views(): WorkerView[] {
    return this.sighted.map((worker) => {
      const { name, capabilities, clients, concurrency, version, problem, seenAt, silentSeconds } = worker;
      return {
        ...{ name, capabilities, clients, concurrency, version, problem },
        state: stateOf(worker, silentSeconds),
        lastSeenAt: seenAt.toISOString(),
        running: this.jobsOf(worker).map(({ task, since }) => ({
          task: task.type,
          goal: goalOfTask(task),
          card: cardOfTask(task),
          since: since.toISOString(),
        })),
        lastRefusal: this.lastRefusals.get(name) ?? null,
      };
    });
  }

  private jobsOf({ name }: Sighted): RemoteJob[] {
    return [...this.jobs.values()].filter(({ worker }) => worker === name);
  }
}
