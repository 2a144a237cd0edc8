import { system } from "@/lib/core/actor";
import { tick } from "@/lib/decisions/board/tick";
import { awaitWorker } from "@/lib/decisions/leases/claim";
import type { Context, GoalState } from "@/lib/model/state";
import { log } from "@/server/base/log";
import { every, pause } from "@/server/base/timers";
import type { Batch } from "@/server/engine/batch";
import { isStorageFault } from "@/server/execution/git/storage";
import { healthJobs } from "./agent-health";
import { removeFinishedFolders } from "./cleanup";
import { deletionJobs } from "./deletion";
import { deliveryJobs } from "./delivery";
import { sandboxJobs } from "./dispatch";
import { forgeJobs } from "./forge";
import { landingJobs } from "./landing";
import { monitorJobs } from "./monitor";
import { openingJobs } from "./opening";
import { pinAfter } from "./pins";
import { raceJobs } from "./race";
import { followJobs, repositoryJobs, watchForSleepers } from "./repository";
import type { Job, Perform, Runtime } from "./runtime";
import { sleepIdleGoals, wakeDueGoals } from "./sleep";
import { trialJobs } from "./trials";
import { Turns } from "./turn";
import { webhookJobs } from "./webhooks";

const TICK_MS = 250;
const SLEEP_MS = 1000;
const WATCH_MS = 5000;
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
  async start(idleMs: number): Promise<void> {
    const { engine, stopping } = this.runtime;
    await engine.write((batch) => {
      for (const state of batch.goals.awake()) {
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
    this.track(every(SLEEP_MS, stopping, "goals could not be woken", () => wakeDueGoals(engine)));
    this.track(every(SLEEP_MS, stopping, "idle goals stay in memory", () => this.sleepIdle(idleMs)));
    void every(WATCH_MS, stopping, "a goal could not be woken", watchForSleepers(this.runtime));
  }

  /** With 0 at a stop, so that the next start loads only the goals that have something to do. */
  async sleepIdle(idleMs: number): Promise<void> {
    const hasWork = (state: GoalState, context: Context): boolean =>
      !state.held && this.jobsOf(state, context).some(({ passive }) => !passive);
    while ((await sleepIdleGoals(this.runtime.engine, idleMs, hasWork)) > 0);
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
      for (const state of batch.goals.awake()) batch.decide(state, system, (context) => tick(state, context));
    });
    const reconciled = ticked.then(() =>
      engine.read(system, (goals, context) => {
        for (const state of goals.awake()) this.reconcileGoal(state, context);
        for (const goal of this.running.keys()) if (engine.isAsleep(goal)) this.reconcile(goal, []);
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

  private jobsOf(state: GoalState, context: Context): Job[] {
    const { runtime, turns } = this;
    const jobs = [
      turns.jobsOf(state),
      landingJobs(runtime, state),
      raceJobs(runtime, state, context),
      trialJobs(runtime, state),
      openingJobs(runtime, state),
      deliveryJobs(runtime, state),
      forgeJobs(runtime, state),
      monitorJobs(runtime, state, context.now),
      followJobs(runtime, state),
      repositoryJobs(runtime, state),
      sandboxJobs(runtime, state),
    ];
    return jobs.flat();
  }

  private reconcileGoal(state: GoalState, context: Context): void {
    const { runtime } = this;
    const { key } = state.goal;
    const waits = state.held || runtime.workers?.clones.isCatchingUp(key);
    this.reconcile(key, [...(waits ? [] : this.jobsOf(state, context)), ...webhookJobs(runtime, state, context)]);
  }

  private jobsEnded(owner: string): Promise<unknown> {
    return Promise.all([...(this.running.get(owner)?.values() ?? [])].map(({ ended }) => ended));
  }

  private reconcile(owner: string, wanted: Job[]): void {
    const jobs = this.runtime.stopping.aborted ? [] : wanted;
    const running = this.running.get(owner) ?? new Map<string, Running>();
    if (jobs.length + running.size > 0) this.running.set(owner, running);
    else this.running.delete(owner);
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
