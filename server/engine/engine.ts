import { EventEmitter } from "node:events";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { type Actor, system } from "@/lib/core/actor";
import { forgivePause } from "@/lib/decisions/leases/claim";
import type { Decision, Event } from "@/lib/events/log";
import { say } from "@/lib/messages/message";
import { phraseOf, Refusal } from "@/lib/messages/refusal";
import { type Agent, agentId } from "@/lib/model/agent";
import type { Card } from "@/lib/model/card";
import { type Context, findCard, type GoalState, type Goals, goalOf } from "@/lib/model/state";
import { log } from "@/server/base/log";
import type { Store } from "@/server/store/store";
import { Batch } from "./batch";
import { loadGoal, snapshotRows } from "./load";
import { agentOf, shelve } from "./rows";

/** Events. After a crash, replaying this many takes about a third of a second. */
const SNAPSHOT_EVERY = 20_000;
const BATCH_LIMIT = 500;

export interface EngineOptions {
  now?: () => number;
  /** The scheduler writes more often than this, so a longer silence means that the host was asleep. */
  sleepAfterMs?: number;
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
  private readonly goals = new Map<string, GoalState>();
  private readonly agents = new Map<string, Agent>();
  private documents = shelve([]);
  private readonly snapshotSeqs = new Map<string, number>();
  private readonly writes: Write[] = [];
  private readonly reads: (() => void)[] = [];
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
    await engine.load(await store.goals());
    const byAge = [...engine.goals].sort(([, a], [, b]) => a.goal.createdAt.localeCompare(b.goal.createdAt));
    engine.goals.clear();
    for (const [key, state] of byAge) engine.goals.set(key, state);
    await engine.write(() => {});
    return engine;
  }

  /** `read` must not keep what it is shown beyond its own return, unless that is never changed in place. */
  read<Value>(actor: Actor, read: (goals: Goals, context: Context) => Value): Promise<Value> {
    return new Promise((resolve, reject) => {
      const run = (): void => {
        try {
          resolve(read(this.goals, { now: this.now(), actor, agents: this.agents, documents: this.documents }));
        } catch (error) {
          reject(error);
        }
      };
      if (this.uncommitted) this.reads.push(run);
      else run();
    });
  }

  /** Resolves once the work's changes are durable. */
  write<Value>(work: (batch: Batch) => Value): Promise<Value> {
    return new Promise((resolve, reject) => {
      this.writes.push({ work, resolve, reject });
      this.draining ??= this.drain();
    });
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

  /** Reads every goal, as `flatMap` does a list. */
  collect<Value>(read: (state: GoalState) => Value | Value[]): Promise<Value[]> {
    return this.read(system, (goals) => [...goals.values()].flatMap(read));
  }

  /** A fact that needs no decision. */
  record(goal: string, event: Event): Promise<void> {
    return this.decide(goal, function* () {
      yield event;
    });
  }

  async close(): Promise<void> {
    await this.draining;
    const behind = [...this.goals.values()].filter((state) => state.seq > (this.snapshotSeqs.get(state.goal.key) ?? 0));
    await this.store
      .commit({ snapshots: behind.flatMap(snapshotRows) })
      .catch((error) => log.warn(error, "no snapshot"));
    await this.store.close();
  }

  private async drain(): Promise<void> {
    do {
      await nextTurn();
      await this.runBatch(this.writes.splice(0, BATCH_LIMIT));
    } while (this.writes.length > 0);
    this.draining = null;
  }

  private async runBatch(writes: Write[]): Promise<void> {
    const batch = new Batch(this.goals, this.agents, this.documents, this.now());
    this.uncommitted = true;
    let replies: (() => void)[];
    let stored = true;
    try {
      this.forgiveSleep(batch);
      replies = writes.map((write) => attempt(write, batch));
      await this.commit(batch);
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
    for (const state of this.goals.values()) batch.decide(state, system, () => forgivePause(state, silence, batch.now));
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

  private async load(goals: string[]): Promise<void> {
    for (const goal of goals) {
      const { state, snapshotSeq } = await loadGoal(this.store, goal);
      if (state) this.goals.set(goal, state);
      else this.goals.delete(goal);
      this.snapshotSeqs.set(goal, snapshotSeq);
    }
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

/** A command that throws after a change has left memory half done, which fails the whole batch. */
function attempt({ work, resolve, reject }: Write, batch: Batch): () => void {
  const { steps } = batch;
  try {
    const value = work(batch);
    return () => resolve(value);
  } catch (error) {
    if (batch.steps !== steps) throw error;
    return () => reject(error);
  }
}
