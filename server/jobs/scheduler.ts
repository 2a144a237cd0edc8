import { system } from "@/lib/core/actor";
import { tick } from "@/lib/decisions/board/tick";
import { awaitWorker } from "@/lib/decisions/leases/claim";
import type { Context, GoalState } from "@/lib/model/state";
import { log } from "@/server/base/log";
import { pause } from "@/server/base/timers";
import type { Batch } from "@/server/engine/batch";
import { isStorageFault } from "@/server/execution/git/storage";
import { healthJobs } from "./agent-health";
import { removeFinishedFolders } from "./cleanup";
import { deletionJobs } from "./deletion";
import { deliveryJobs } from "./delivery";
import { sandboxJobs } from "./dispatch";
import { landingJobs } from "./landing";
import { monitorJobs } from "./monitor";
import { openingJobs } from "./opening";
import { pinAfter } from "./pins";
import { followJobs, repositoryJobs } from "./repository";
import type { Job, Perform, Runtime } from "./runtime";
import { trialJobs } from "./trials";
import { Turns } from "./turn";
import { webhookJobs } from "./webhooks";

const TICK_MS = 250;
const RETRY_MS = 3000;
const AGENTS = "agents";
const DELETIONS = "deletions";

interface Running {
  controller: AbortController;
  ended: Promise<unknown>;
}

/** Keeps running exactly the jobs that the committed state calls for, so a restart needs no memory of its own. */
export class Scheduler {
  /** By owner (a goal, the agents or the deletions), then by id. */
  private readonly running = new Map<string, Map<string, Running>>();
  private readonly unfinished = new Set<Promise<void>>();
  private readonly turns: Turns;
  private ticking = false;

  constructor(
    private readonly runtime: Runtime,
    perform: Perform,
  ) {
    this.turns = new Turns(runtime, perform);
  }

  /** Call it before any request is served. It runs until the runtime is stopping. */
  async start(): Promise<void> {
    const { engine, stopping } = this.runtime;
    await engine.write((batch) => {
      for (const state of batch.goals.values()) {
        // A snapshot may have caught a card in mid-wait.
        for (const card of state.cards.all.filter(({ turns }) => turns.awaits))
          batch.decide(state, system, () => awaitWorker(card, null, undefined, batch.now));
        this.turns.noteInterrupted(state);
        for (const removal of removeFinishedFolders(this.runtime.host, state)) this.track(removal);
      }
    });
    engine.on("committed", (batch) => this.afterCommit(batch));
    const timer = setInterval(() => this.tick(), TICK_MS);
    stopping.addEventListener("abort", () => {
      clearInterval(timer);
      for (const owner of this.running.keys()) this.reconcile(owner, []);
    });
    this.tick();
  }

  async stopped(): Promise<void> {
    while (this.unfinished.size > 0) await Promise.all(this.unfinished);
  }

  private afterCommit(batch: Batch): void {
    for (const goal of batch.deletedGoals) this.reconcile(goal, []);
    const changes = [...batch.changes.values()];
    for (const { state, events } of changes) {
      for (const pinning of pinAfter(this.runtime, state, events)) this.track(pinning);
      this.reconcileGoal(state, batch.contextFor(system));
      for (const removal of removeFinishedFolders(this.runtime.host, state, events)) this.track(removal);
    }
    const mayDispatch = ({ goal, cards }: GoalState): boolean => goal.autopilot || cards.group("resuming").length > 0;
    if (changes.some(({ state }) => mayDispatch(state))) queueMicrotask(() => this.tick());
  }

  private tick(): void {
    const { engine, stopping } = this.runtime;
    if (this.ticking || stopping.aborted) return;
    this.ticking = true;
    const ticked = engine.write((batch) => {
      this.ticking = false;
      for (const state of batch.goals.values()) batch.decide(state, system, (context) => tick(state, context));
    });
    const reconciled = ticked.then(() =>
      engine.read(system, (goals, context) => {
        for (const state of goals.values()) this.reconcileGoal(state, context);
        this.reconcile(AGENTS, healthJobs(this.runtime, context.agents, context.now));
        this.reconcile(
          DELETIONS,
          deletionJobs(this.runtime, context.documents, (goal) => this.jobsEnded(goal)),
        );
      }),
    );
    this.track(
      reconciled.catch((error) => {
        this.ticking = false;
        log.error(error, "a tick failed");
      }),
    );
  }

  private reconcileGoal(state: GoalState, context: Context): void {
    const { runtime, turns } = this;
    const { key } = state.goal;
    const jobs = [
      turns.jobsOf(state),
      landingJobs(runtime, state),
      trialJobs(runtime, state),
      openingJobs(runtime, state),
      deliveryJobs(runtime, state),
      monitorJobs(runtime, state, context.now),
      followJobs(runtime, state),
      repositoryJobs(runtime, state),
      sandboxJobs(runtime, state),
    ];
    const waits = state.held || runtime.workers?.clones.isCatchingUp(key);
    this.reconcile(key, [...(waits ? [] : jobs.flat()), ...webhookJobs(runtime, state, context)]);
  }

  private jobsEnded(owner: string): Promise<unknown> {
    return Promise.all([...(this.running.get(owner)?.values() ?? [])].map(({ ended }) => ended));
  }

  private reconcile(owner: string, wanted: Job[]): void {
    const jobs = this.runtime.stopping.aborted ? [] : wanted;
    const running = this.running.get(owner) ?? new Map<string, Running>();
    this.running.set(owner, running);
    const ids = new Set(jobs.map((job) => job.id));
    for (const [id, { controller }] of running) if (!ids.has(id)) controller.abort();
    for (const job of jobs.filter(({ id }) => !running.has(id))) {
      const controller = new AbortController();
      const ended = this.attempt(job, controller.signal).finally(() => running.delete(job.id));
      running.set(job.id, { controller, ended });
      this.track(ended);
    }
  }

  private async attempt(job: Job, signal: AbortSignal): Promise<void> {
    try {
      await job.run(signal);
    } catch (error) {
      if (signal.aborted) return;
      if (!isStorageFault(error)) log.error({ err: error, job: job.id }, "a job failed, and will be tried again");
      await pause(RETRY_MS, signal);
    }
  }

  private track(work: Promise<void>): void {
    this.unfinished.add(work);
    void work.finally(() => this.unfinished.delete(work));
  }
}
