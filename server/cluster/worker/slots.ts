import { setTimeout as sleep } from "node:timers/promises";
import { answersTo, hasRoom, type Lane, type Presence } from "@/lib/tasks/route";
import { log } from "@/server/base/log";
import type { Queue } from "@/server/cluster/queue";
import { JobLink } from "./link";
import { carry, type Worker } from "./run-job";

/** A busy worker reaches for a task a little later, so that an idle one gets it. */
const DEFERENCE_MS = 25;

/** The jobs that a worker is running. It takes from the queue for as long as it has room. */
export class Slots {
  private readonly running = new Map<string, { lane: Lane; done: Promise<void> }>();
  private filling: Promise<void> | null = null;
  private again = false;

  constructor(
    private readonly worker: Worker,
    private readonly queue: Queue,
    private readonly presence: Presence,
  ) {}

  has(job: string): boolean {
    return this.running.has(job);
  }

  fill(): void {
    this.again = true;
    this.filling ??= this.takeAll()
      .catch((error) => log.info(error, "the queue could not be read"))
      .finally(() => {
        this.filling = null;
      });
  }

  async emptied(): Promise<void> {
    await this.filling;
    await Promise.all([...this.running.values()].map(({ done }) => done));
  }

  private async takeAll(): Promise<void> {
    while (this.again) {
      const busy = [...this.running.values()].filter(({ lane }) => lane !== "light").length;
      await sleep(Math.min(busy, 8) * DEFERENCE_MS);
      this.again = false;
      if (this.presence.problem === null) await this.takeOne();
    }
  }

  private async takeOne(): Promise<void> {
    const { worker, queue, presence } = this;
    for (const address of await queue.addresses()) {
      const { lane } = address;
      const lanes = [...this.running.values()].map((job) => job.lane);
      if (worker.stopping.aborted || !answersTo(presence, address) || !hasRoom(presence, lane, lanes)) continue;
      const ticket = await queue.take(address);
      if (!ticket) continue;
      const done = carry(worker, new JobLink(worker, ticket))
        .catch((error) => log.error(error, "a job failed"))
        .finally(() => {
          this.running.delete(ticket.id);
          this.fill();
        });
      this.running.set(ticket.id, { lane, done });
      this.again = true;
      return;
    }
  }
}
