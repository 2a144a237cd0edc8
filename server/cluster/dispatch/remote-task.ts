import { setTimeout as sleep } from "node:timers/promises";
import { type Phrase, say } from "@/lib/messages/message";
import { refuse } from "@/lib/messages/refusal";
import type { HeldBack } from "@/lib/model/held-back";
import { BEAT_MS, type ReplyOf } from "@/lib/tasks/protocol";
import { type Address, type Demand, type Route, routeOf } from "@/lib/tasks/route";
import type { Task, TaskResult } from "@/lib/tasks/tasks";
import { mintToken } from "@/server/auth/tokens";
import { log } from "@/server/base/log";
import { pause } from "@/server/base/timers";
import { nameOf } from "@/server/cluster/queue";
import { canRunHere, closedAmong, goalOfTask, TaskCard } from "@/server/cluster/task-card";
import { runTask, type Ties } from "@/server/execution/tasks/run";
import { type JobEnd, jobIdOf, RemoteJob } from "./remote-job";
import { TaskFiles } from "./task-files";
import type { Workers } from "./workers";

/** As long as a card waits for an agent before a person is asked. */
const PATIENCE_MS = 3_600_000;
const SECOND_CHANCE_MS = 30_000;
/** A check that takes every worker down with it, or runs on none, must not go round for ever. */
const WORKERS_TRIED = 3;

/** Sees one task through: offers it, offers it again when a worker is lost, and runs it here when there is none. */
export class RemoteTask {
  readonly card: TaskCard;
  readonly files: TaskFiles;
  private readonly refusals = new Map<string, Phrase>();
  private lookAgainAt = Date.now() + SECOND_CHANCE_MS;
  private losses = 0;
  /** A verdict that a worker could not reach, which stands if no other machine can try. */
  private unsure: TaskResult | null = null;

  constructor(
    private readonly workers: Workers,
    readonly task: Task,
    readonly ties: Ties,
  ) {
    this.card = new TaskCard(workers.server.engine, task);
    this.files = new TaskFiles(workers, task);
  }

  async run(): Promise<TaskResult> {
    try {
      return (await this.takeOver()) ?? (await this.find());
    } finally {
      this.workers.promised.delete(this);
      this.card.waits(null);
    }
  }

  /** What a worker is told when it starts the job. `holds` are the cards whose folders it has. */
  async brief(job: string, worker: string, holds: string[]): Promise<ReplyOf<"start">> {
    const task = await this.card.placeOn(worker, job);
    const { code, copied } = this.files;
    return { task, code, files: copied, closed: await closedAmong(this.workers.server.engine, holds) };
  }

  /** A turn that a worker began under an earlier server goes on. */
  private async takeOver(): Promise<TaskResult | null> {
    const { current: turn, worker } = (this.task.type === "turn" && (await this.card.read())) || {};
    if (!turn?.job || !worker || !this.workers.inherited.delete(turn.job)) return null;
    const job = this.open(turn.job);
    job.takeOver(worker);
    return this.conclude(job, await job.ended);
  }

  private async find(): Promise<TaskResult> {
    const { signal, leaving } = this.ties;
    let since = Date.now();
    for (;;) {
      const route = await this.route(true);
      leaving.throwIfAborted();
      signal.throwIfAborted();
      if (route.to === "server") {
        if (await canRunHere(this.workers.server.engine, this.task, this.card)) return this.runHere();
        await pause(BEAT_MS, signal);
        continue;
      }
      if (route.to === "queue") {
        const result = await this.offer(route.address);
        if (result) return result;
        if (this.refusals.size === 0 && !this.files.obstacle) since = Date.now();
        continue;
      }
      if (this.unsure) return this.unsure;
      if (this.task.type === "test") refuse("unavailable", say("worker.nobodyTests", { what: route.reason }));
      // A person is waiting for the answer.
      if (this.task.type === "held") this.refuseLetThrough(this.task.input.item);
      if (Date.now() - since > PATIENCE_MS) refuse("unavailable", say("worker.nobodyTook", { what: route.reason }));
      this.card.waits(route.reason);
      await pause(BEAT_MS, signal);
      if (Date.now() > this.lookAgainAt) this.forgive();
    }
  }

  private refuseLetThrough({ path, worker = "" }: HeldBack): never {
    const why = this.refusals.get(worker) ?? this.files.obstacle;
    if (why) refuse("workspace_unavailable", say("worker.failed", { worker, why }));
    refuse("workspace_unavailable", say("worker.away", { path, worker }));
  }

  /** A repository or a worker that was broken may have been mended. */
  private forgive(): void {
    this.refusals.clear();
    this.files.forget();
    this.lookAgainAt = Date.now() + SECOND_CHANCE_MS;
  }

  /** `isNew`: an offer follows at once. */
  private async route(isNew = false): Promise<Route> {
    const { serverRunsTasks, lastCheckers } = this.workers;
    const { type, input } = this.task;
    if (type === "held" && !input.item.worker) return { to: "server" };
    const card = await this.card.read();
    // A monitor stays with the files that the card's last turn left, and a long command may be running here already.
    const belongsHere = !card?.worker && (type === "long" || (type === "probe" && card?.lastFence !== 0));
    if (serverRunsTasks && belongsHere) return { to: "server" };

    const live = await this.workers.live();
    const wanted = await this.card.demand(lastCheckers.get(goalOfTask(this.task) ?? "") ?? null);
    if (live.length > 0 || !serverRunsTasks) await this.files.inspect();
    const demand: Demand = { ...wanted, obstacle: this.files.obstacle, refusals: this.refusals };
    // Tasks that come together would all find room on the same worker, and wait there while others are idle.
    const { promised } = this.workers;
    const others = [...promised].flatMap(([task, address]) => (task === this ? [] : address));
    const loaded = live.map((worker) => ({
      ...worker,
      running: [
        ...worker.running,
        ...others.flatMap((address) => (address.worker === worker.name ? address.lane : [])),
      ],
    }));
    const route = routeOf(demand, loaded, serverRunsTasks);
    if (route.to === "queue" && isNew) promised.set(this, route.address);
    return route;
  }

  private async runHere(): Promise<TaskResult> {
    this.card.waits(null);
    return runTask(this.workers.server.host, await this.card.placeOn(null), this.ties);
  }

  private open(id: string): RemoteJob {
    const { server, jobs } = this.workers;
    const job = new RemoteJob(id, this, server.host);
    jobs.set(id, job);
    void job.ended.then(() => jobs.delete(id));
    if (this.ties.leaving.aborted) job.withdraw();
    return job;
  }

  /** Null where it has to be offered again. */
  private async offer(address: Address): Promise<TaskResult | null> {
    const { queue } = this.workers;
    const token = mintToken("lbt");
    const job = this.open(jobIdOf(token));
    const withdraw = (): void => job.withdraw();
    const reconsider = async (): Promise<void> => {
      if (job.begun || job.over) return;
      this.card.waits(job.worker ? say("worker.fetchingCode", { worker: job.worker }) : say("worker.waitsForSlot"));
      const route = job.worker ? null : await this.route();
      if (route && (route.to !== "queue" || nameOf(route.address) !== nameOf(address))) withdraw();
    };
    if (this.task.type === "turn") this.card.waits(say("worker.dispatched"));
    const timer = setInterval(() => reconsider().catch(withdraw), BEAT_MS);
    this.ties.signal.addEventListener("abort", withdraw);
    await queue.offer(address, { id: job.id, token }).catch(async (error) => {
      log.warn(error, "a task could not be queued");
      await sleep(BEAT_MS);
      withdraw();
    });
    if (this.ties.signal.aborted) withdraw();
    await Promise.race([job.taken, job.ended]);
    this.workers.promised.delete(this);
    const { progress } = this.ties;
    const ended = progress?.follow(() => job.checks, job.ended, job.worker) ?? job.ended;
    await queue.withdraw(address, job.id).catch((error) => log.warn(error, "a row was left in the queue"));
    const end = await ended;
    clearInterval(timer);
    this.ties.signal.removeEventListener("abort", withdraw);
    return this.conclude(job, end);
  }

  private passOver(worker: string, why: Phrase): void {
    this.refusals.set(worker, why);
    this.workers.lastRefusals.set(worker, why);
  }

  /** Null where a check could not run there: another machine may have what that one lacks. */
  private async accept(worker: string, result: TaskResult): Promise<TaskResult | null> {
    const { lastRefusals, lastCheckers } = this.workers;
    const { input } = this.task;
    if (!(await this.files.backs(result))) refuse("workspace_unavailable", say("worker.workNotHandedIn", { worker }));
    if ("verdict" in result && result.verdict.outcome === "inconclusive") {
      this.passOver(worker, result.verdict.summary);
      this.unsure = result;
      return this.refusals.size < WORKERS_TRIED ? null : result;
    }
    lastRefusals.delete(worker);
    // A card's own rows run anywhere, and leave no result that the next check on the tip needs.
    if ("checks" in input && !("willStack" in input && input.willStack)) lastCheckers.set(input.goal, worker);
    return result;
  }

  private async conclude({ worker, begun }: RemoteJob, end: JobEnd): Promise<TaskResult | null> {
    const { task, ties } = this;
    if (end.type === "withdrawn" || !worker) {
      ties.leaving.throwIfAborted();
      return null;
    }
    if (task.type !== "turn") ties.signal.throwIfAborted();
    switch (end.type) {
      case "done":
        return this.accept(worker, end.result);
      case "failed":
        return refuse(end.code ?? "workspace_unavailable", say("worker.failed", { worker, why: end.detail }));
      case "unable":
        this.passOver(worker, end.detail);
        this.files.forget();
        return null;
      default:
        if (task.type === "turn" && begun) {
          const ending = { type: "worker_lost", worker, saved: await this.files.hasTurn() } as const;
          return { ending, session: null, touched: false, writeback: null };
        }
        if (end.type === "lost" && task.type !== "long" && ++this.losses === WORKERS_TRIED)
          refuse("unavailable", say("worker.threeSilent", { worker }));
        return null;
    }
  }
}
