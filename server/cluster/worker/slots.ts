import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { BEAT_MS } from "@/lib/tasks/protocol";
import { answersTo, hasRoom, type Lane, type Presence } from "@/lib/tasks/route";
import { log } from "@/server/base/log";
import type { Queue } from "@/server/cluster/queue";
import { JobLink, problemWith } from "./link";
import { isFinal, runJob, type Worker } from "./run-job";

/** A busy worker reaches for a task a little later, so that an idle one gets it. */
const DEFERENCE_MS = 25;
const LONGEST_PAUSE_MS = 300_000;

/** The jobs that a worker is running. It takes from the queue for as long as it has room. */
export class Slots {
  private readonly running = new Map<string, { lane: Lane; done: Promise<void> }>();
  private readonly oneAtATime = pLimit(1);
  /** By job: when its work is next handed in, and the pause before that. */
  private readonly retries = new Map<string, { at: number; pauseMs: number }>();

  constructor(
    private readonly worker: Worker,
    private readonly queue: Queue,
    private readonly presence: Presence,
  ) {}

  fill(): void {
    if (this.oneAtATime.pendingCount > 0) return;
    this.oneAtATime(() => this.takeOne()).catch((error) => log.info(error, "the queue could not be read"));
  }

  emptied(): Promise<unknown> {
    return this.oneAtATime(() => Promise.all([...this.running.values()].map(({ done }) => done)));
  }

  /**
   * Hands in the work of turns that a crash cut short, or that the server did not get. If its job is still open, the
   * card gets it. What the server turns down is offered again only at the worker's next start.
   */
  async handInLeftWork(): Promise<void> {
    const { worker, retries } = this;
    for (const entry of worker.records.owing()) {
      const job = entry.owed?.ticket;
      if (!job || this.running.has(job.id)) continue;
      const { at = 0, pauseMs = BEAT_MS / 2 } = retries.get(job.id) ?? {};
      if (Date.now() < at) continue;
      if (await problemWith(worker.server)) return;
      const link = new JobLink(worker, job);
      const stopBeating = link.keepAlive();
      try {
        await link.beat();
        await worker.records.deliver(entry, link, link.commit);
        retries.delete(job.id);
        link.report({ type: "left" }).catch(() => {});
      } catch (error) {
        const next = isFinal(error) ? Number.POSITIVE_INFINITY : Math.min(pauseMs * 2, LONGEST_PAUSE_MS);
        retries.set(job.id, { at: Date.now() + next, pauseMs: next });
        log.warn({ err: error, card: entry.worktree.card }, "a turn's work could not be handed in, and stays here");
      }
      stopBeating();
    }
  }

  private async takeOne(): Promise<void> {
    const { worker, queue, presence, running } = this;
    const lanes = (): Lane[] => [...running.values()].map(({ lane }) => lane);
    await sleep(Math.min(lanes().filter((lane) => lane !== "light").length, 8) * DEFERENCE_MS);
    if (presence.problem !== null) return;
    for (const address of await queue.addresses()) {
      const { lane } = address;
      if (worker.stopping.aborted || !answersTo(presence, address) || !hasRoom(presence, lane, lanes())) continue;
      const job = await queue.take(address);
      // An offer comes round again while the server is slow to answer.
      if (!job || running.has(job.id)) continue;
      const done = runJob(worker, new JobLink(worker, job))
        .catch((error) => log.error(error, "a job failed"))
        .finally(() => {
          running.delete(job.id);
          this.fill();
        });
      running.set(job.id, { lane, done });
      return this.fill();
    }
  }
}
