import { EventEmitter } from "node:events";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { type Actor, system } from "@/lib/core/actor";
import { forgivePause } from "@/lib/decisions/leases/claim";
import type { Decision, Event } from "@/lib/events/log";
import { say } from "@/lib/messages/message";
import { phraseOf, Refusal } from "@/lib/messages/refusal";
import { type Agent, agentId } from "@/lib/model/agent";
import type { Card } from "@/lib/model/card";
import { type Context, findCard, type GoalState, type GoalSummary, type Goals, goalOf } from "@/lib/model/state";
import { summaryOf } from "@/lib/views/summary";
import { log } from "@/server/base/log";
import type { Store } from "@/server/store/store";
import { Batch } from "./batch";
import { Asleep, GoalTable } from "./goal-table";
import { loadGoal, snapshotRows, storedGoals, summaryRow } from "./load";
import { agentOf, shelve } from "./rows";

/** Events. After a crash, replaying this many takes about a third of a second. */
const SNAPSHOT_EVERY = 20_000;
const BATCH_LIMIT = 500;
/** Commands wait while their snapshots are written. */
const SLEEPERS_AT_ONCE = 100;

export interface EngineOptions {
  now?: () => number;
  /** The scheduler writes more often than this, so a longer silence means that the host was asleep. */
  sleepAfterMs?: number;
}

export interface Idle {
  state: GoalState;
  /** Since it was loaded, changed, or read by a caller. */
  unusedMs: number;
}

export interface Sleeper {
  state: GoalState;
  wakeAt: number | null;
}

interface Write {
  work(batch: Batch): unknown;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

/** The one writer. Commands that arrive together share a commit, and nobody sees their events before it. */
export class Engine extends EventEmitter<{ committed: [batch: Batch] }> {
  readonly now: () => number;
  private readonly sleepAfterMs: number;
  /** Runs once a goal is back in memory. Whoever asked for the goal waits for it. */
  afterWake: (goal: string) => Promise<void> = async () => {};
  private readonly goals = new GoalTable();
  private readonly usedAt = new Map<string, number>();
  private readonly waking = new Map<string, Promise<void>>();
  private readonly agents = new Map<string, Agent>();
  private documents = shelve([]);
  private readonly snapshotSeqs = new Map<string, number>();
  private readonly writes: Write[] = [];
  private readonly reads: (() => void)[] = [];
  /** Steps that no write may overlap. */
  private readonly chores: (() => Promise<void>)[] = [];
  private draining: Promise<void> | null = null;
  private uncommitted = false;
  /** Zero at first: a restart gives live leases fresh time, just as a sleep does. */
  private lastAwake = 0;

  private constructor(
    readonly store: Store,
    options: EngineOptions,
  ) {
    super();
    this.now = options.now ?? Date.now;
    this.sleepAfterMs = options.sleepAfterMs ?? 5000;
    this.setMaxListeners(0);
  }

  static async open(store: Store, options: EngineOptions = {}): Promise<Engine> {
    const engine = new Engine(store, options);
    const stored = await storedGoals(store);
    for (const [, summary] of stored) if (summary) engine.goals.set(summary);
    await engine.load(stored.flatMap(([key, summary]) => (summary ? [] : key)));
    const byAge = engine.goals
      .all()
      .sort(
        (a, b) => Date.parse(a.goal.createdAt) - Date.parse(b.goal.createdAt) || (a.goal.key < b.goal.key ? -1 : 1),
      );
    for (const entry of byAge) {
      engine.goals.delete(entry.goal.key);
      engine.goals.set(entry);
    }
    await engine.write(() => {});
    return engine;
  }

  /** `read` must not keep what it is shown beyond its own return, unless that is never changed in place. */
  read<Value>(actor: Actor, read: (goals: Goals, context: Context) => Value): Promise<Value> {
    return new Promise((resolve, reject) => {
      const run = (): void => {
        // The server's own polling is no reason to stay in memory.
        if (actor !== system) this.goals.onUse = this.noteUse;
        try {
          resolve(read(this.goals, this.contextFor(actor)));
        } catch (error) {
          if (error instanceof Asleep) this.wakeEach(error.keys).then(start, reject);
          else reject(error);
        } finally {
          this.goals.onUse = null;
        }
      };
      const start = (): void => void (this.uncommitted ? this.reads.push(run) : run());
      start();
    });
  }

  /** Resolves once the work's changes are durable. */
  write<Value>(work: (batch: Batch) => Value): Promise<Value> {
    return new Promise((resolve, reject) => this.enqueue({ work, resolve, reject }));
  }

  /** A decision of the server's own, such as a job's report. */
  decide<Value>(goal: string, decide: (state: GoalState, context: Context) => Decision<Value>): Promise<Value> {
    return this.write((batch) => {
      const state = goalOf(batch.goals, { goal });
      return batch.decide(state, system, (context) => decide(state, context));
    });
  }

  inspect<Value>(goal: string, read: (state: GoalState, context: Context) => Value): Promise<Value> {
    return this.read(system, (goals, context) => read(goalOf(goals, { goal }), context));
  }

  inspectCard<Value>(key: string, read: (card: Card, state: GoalState, context: Context) => Value): Promise<Value> {
    return this.read(system, (goals, context) => {
      const state = goalOf(goals, { card: key });
      return read(findCard(state, key), state, context);
    });
  }

  /** Reads every goal, as `flatMap` does a list, and wakes none. */
  collect<Value>(read: (entry: GoalState | GoalSummary) => Value | Value[]): Promise<Value[]> {
    return this.read(system, (goals) => goals.all().flatMap(read));
  }

  /** As `collect`, for what only a goal with a lease, an open question or a job can have. */
  collectAwake<Value>(read: (state: GoalState) => Value | Value[]): Promise<Value[]> {
    return this.read(system, (goals) => goals.awake().flatMap(read));
  }

  /** As `inspect`, but a goal that is asleep stays so. For a sweep over many. */
  async peek<Value>(goal: string, read: (state: GoalState) => Value): Promise<Value> {
    const summary = this.goals.summary(goal);
    const { state } = summary ? await loadGoal(this.store, goal) : {};
    return state && this.goals.summary(goal) === summary ? read(state) : this.inspect(goal, read);
  }

  isAsleep(goal: string): boolean {
    return this.goals.summary(goal) !== undefined;
  }

  /** Loads a goal that is asleep. A read or a write does so by itself. */
  wake(goal: string): Promise<void> {
    if (!this.waking.has(goal) && this.isAsleep(goal)) {
      const loaded = this.loadOne(goal).finally(() => this.waking.delete(goal));
      this.waking.set(
        goal,
        loaded.then(() => this.afterWake(goal)),
      );
    }
    return this.waking.get(goal) ?? Promise.resolve();
  }

  /** Leaves only the summaries of the chosen goals in memory, and says of how many. It takes a limited number. */
  sleep(choose: (awake: Idle[], context: Context) => Sleeper[]): Promise<number> {
    return new Promise((resolve, reject) => {
      this.chores.push(() => this.putToSleep(choose).then(resolve, reject));
      this.draining ??= this.drain();
    });
  }

  /** A fact that needs no decision. */
  record(goal: string, event: Event): Promise<void> {
    return this.decide(goal, function* () {
      yield event;
    });
  }

  async close(): Promise<void> {
    await this.draining;
    const behind = this.goals.awake().filter((state) => this.isAheadOfSnapshot(state));
    await this.store
      .commit({ snapshots: behind.flatMap(snapshotRows) })
      .catch((error) => log.warn(error, "no snapshot"));
    await this.store.close();
  }

  private readonly noteUse = (goal: string): void => void this.usedAt.set(goal, this.now());

  private contextFor(actor: Actor): Context {
    return { now: this.now(), actor, agents: this.agents, documents: this.documents };
  }

  private isAheadOfSnapshot({ goal, seq, cards }: GoalState): boolean {
    return seq > (this.snapshotSeqs.get(goal.key) ?? 0) || cards.changed.size > 0;
  }

  private async wakeEach(goals: string[]): Promise<void> {
    await Promise.all(goals.map((goal) => this.wake(goal))).catch((error) => {
      log.error(error, "a goal could not be loaded");
      throw new Refusal({ code: "unavailable", detail: say("request.notLoaded", { cause: phraseOf(error) }) });
    });
  }

  private async putToSleep(choose: (awake: Idle[], context: Context) => Sleeper[]): Promise<number> {
    const context = this.contextFor(system);
    const unusedMs = ({ goal }: GoalState): number => Math.max(0, context.now - (this.usedAt.get(goal.key) ?? 0));
    const sleepers = choose(
      this.goals.awake().map((state) => ({ state, unusedMs: unusedMs(state) })),
      context,
    )
      .slice(-SLEEPERS_AT_ONCE)
      .map(({ state, wakeAt }) => ({ state, summary: summaryOf(state, wakeAt) }));
    if (sleepers.length === 0) return 0;
    const snapshots = sleepers.flatMap(({ state, summary }) => [
      ...(this.isAheadOfSnapshot(state) ? snapshotRows(state) : []),
      summaryRow(summary, state.seq),
    ]);
    // The log has all of it, so they can leave even if this fails.
    await this.store.commit({ snapshots }).catch((error) => log.warn(error, "no snapshot"));
    for (const { summary } of sleepers) {
      this.goals.set(summary);
      this.forget(summary.goal.key);
    }
    return sleepers.length;
  }

  private forget(goal: string): void {
    this.usedAt.delete(goal);
    this.snapshotSeqs.delete(goal);
  }

  private enqueue(write: Write): void {
    this.writes.push(write);
    this.draining ??= this.drain();
  }

  private async drain(): Promise<void> {
    do {
      await nextTurn();
      if (this.writes.length > 0) await this.runBatch(this.writes.splice(0, BATCH_LIMIT));
      await this.chores.shift()?.();
    } while (this.writes.length + this.chores.length > 0);
    this.draining = null;
  }

  private async runBatch(writes: Write[]): Promise<void> {
    const batch = new Batch(this.goals, this.agents, this.documents, this.now());
    this.uncommitted = true;
    let replies: (() => void)[];
    let stored = true;
    try {
      this.forgiveSleep(batch);
      replies = writes.map((write) => this.attempt(write, batch));
      await this.commit(batch);
      for (const goal of batch.changes.keys()) this.usedAt.set(goal, batch.now);
      for (const goal of batch.deletedGoals) this.forget(goal);
    } catch (error) {
      log.error(error, "a commit failed");
      const detail = say("request.notStored", { cause: phraseOf(error) });
      replies = writes.map((write) => () => write.reject(new Refusal({ code: "unavailable", detail })));
      stored = false;
      await this.reload([...batch.changes.keys(), ...batch.deletedGoals]);
    }
    this.uncommitted = false;
    if (stored) this.announce(batch);
    for (const run of [...replies, ...this.reads.splice(0)]) run();
  }

  /** A command that throws after a change has left memory half done, which fails the whole batch. */
  private attempt(write: Write, batch: Batch): () => void {
    const { steps } = batch;
    try {
      const value = write.work(batch);
      return () => write.resolve(value);
    } catch (error) {
      if (batch.steps !== steps) throw error;
      if (!(error instanceof Asleep)) return () => write.reject(error);
      return () => void this.wakeEach(error.keys).then(() => this.enqueue(write), write.reject);
    }
  }

  private announce(batch: Batch): void {
    if (batch.steps === 0 && batch.tokens.length === 0) return;
    try {
      this.emit("committed", batch);
    } catch (error) {
      log.error(error, "a listener failed");
    }
  }

  private forgiveSleep(batch: Batch): void {
    const silence = batch.now - this.lastAwake;
    this.lastAwake = batch.now;
    if (silence < this.sleepAfterMs) return;
    for (const state of this.goals.awake()) batch.decide(state, system, () => forgivePause(state, silence, batch.now));
  }

  private async commit(batch: Batch): Promise<void> {
    const commit = batch.toCommit();
    if (!commit) return;
    // A snapshot may cost as much as the goal has cards, so a big goal takes one less often.
    const due = [...batch.changes.values()]
      .map(({ state }) => state)
      .filter(
        ({ goal, seq, cards }) => seq - (this.snapshotSeqs.get(goal.key) ?? 0) > SNAPSHOT_EVERY + cards.all.length * 2,
      );
    await this.store.commit({ ...commit, snapshots: due.flatMap(snapshotRows) });
    for (const { goal, seq } of due) this.snapshotSeqs.set(goal.key, seq);
  }

  private async loadOne(goal: string): Promise<void> {
    const { state, snapshotSeq } = await loadGoal(this.store, goal);
    if (!state) return this.goals.delete(goal);
    this.goals.set(state);
    this.snapshotSeqs.set(goal, snapshotSeq);
    this.noteUse(goal);
  }

  private async load(goals: string[]): Promise<void> {
    for (const goal of goals) await this.loadOne(goal);
    const agents = (await this.store.agents()).map(agentOf).sort((a, b) => a.createdAt - b.createdAt);
    this.documents = shelve(await this.store.documents());
    this.agents.clear();
    for (const agent of agents) this.agents.set(agentId(agent.name), agent);
  }

  /** Memory is ahead of the log, and nothing may be served until they agree again. */
  private async reload(goals: string[]): Promise<void> {
    for (;;) {
      try {
        await this.load(goals);
        // Heartbeats were in memory only.
        this.lastAwake = 0;
        return;
      } catch (error) {
        log.error(error, "the log could not be read again");
        await sleep(1000);
      }
    }
  }
}
