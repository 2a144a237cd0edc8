import { type LiveWorker, laneOf, stateOf, type WorkerView } from "@/lib/tasks/route";
import { log } from "@/server/log";
import type { RemoteJob } from "./job";
import type { Queue, Sighted } from "./queue";
import { cardOfTask, goalOfTask } from "./subject";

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
