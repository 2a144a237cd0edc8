import { type Actor, system } from "@/lib/core/actor";
import { react } from "@/lib/decisions/board/tick";
import { advanceLoop } from "@/lib/decisions/loops/advance";
import { type Decision, type Recorded, typeOf } from "@/lib/events/log";
import { type Agent, agentId } from "@/lib/model/agent";
import type { DocumentKind, DocumentOf, Documents, Leftovers } from "@/lib/model/documents";
import type { Goal } from "@/lib/model/goal";
import type { Context, GoalState } from "@/lib/model/state";
import { enact, evolve } from "@/lib/state/evolve";
import { agentAfter, memoriesAfter } from "@/lib/state/shared";
import {
  type Commit,
  type DocumentRow,
  type EventRow,
  type IdempotencyRow,
  marksOf,
  type TokenRow,
} from "@/server/store/store";
import type { GoalTable } from "./goal-table";
import { agentRow, eventRow } from "./rows";

export interface GoalChange {
  state: GoalState;
  fromSeq: number;
  /** Transient ones too. */
  events: Recorded[];
}

/** The changes of the commands that share one commit. They are in memory at once, and unseen until it is durable. */
export class Batch {
  readonly changes = new Map<string, GoalChange>();
  readonly changedAgents = new Map<string, Agent>();
  readonly changedDocuments: DocumentRow[] = [];
  readonly tokens: TokenRow[] = [];
  readonly revokedTokenHashes: string[] = [];
  readonly deletedGoals: string[] = [];
  idempotency: IdempotencyRow[] = [];
  /** Rises with each change, so that the engine can tell whether a command that threw had made one. */
  steps = 0;
  /** For the metrics. */
  readonly startedAt = performance.now();
  private rows: EventRow[] = [];

  constructor(
    readonly goals: GoalTable,
    readonly agents: Map<string, Agent>,
    readonly documents: Documents,
    readonly now: number,
  ) {}

  contextFor(actor: Actor): Context {
    return { now: this.now, actor, agents: this.agents, documents: this.documents };
  }

  createGoal(goal: Goal, tip: string | null, actor: Actor): GoalState {
    const event: Recorded = { type: "goal.created", data: { goal, tip }, seq: 1, at: this.now, actor };
    const state = evolve(undefined, event);
    this.goals.set(state);
    this.changes.set(goal.key, { state, fromSeq: 0, events: [event] });
    this.rows.push(eventRow(goal.key, event));
    this.steps++;
    this.decide(state, system, (context) => advanceLoop(state, context));
    return state;
  }

  /** Takes in a goal with its whole log, which `state` was replayed from. Listeners hear only of what follows. */
  adopt(state: GoalState, log: EventRow[]): void {
    this.goals.set(state);
    this.changes.set(state.goal.key, { state, fromSeq: state.seq, events: [] });
    this.rows = this.rows.concat(log);
    this.steps++;
  }

  /** With all that this batch did to it, and the lessons that it wrote. Its files are left to a job. */
  deleteGoal(key: string, leftovers: Leftovers): void {
    this.goals.delete(key);
    this.changes.delete(key);
    this.deletedGoals.push(key);
    this.rows = this.rows.filter(({ goal }) => goal !== key);
    this.idempotency = this.idempotency.filter(({ reply }) => !marksOf(key).some((mark) => reply.includes(mark)));
    for (const { id, goal } of this.documents.memory.values()) if (goal === key) this.putDocument("memory", id, null);
    this.putDocument("deletion", key, { key, leftovers });
  }

  /** Runs a decision, and then whatever follows from it. */
  decide<Result>(state: GoalState, actor: Actor, decide: (context: Context) => Decision<Result>): Result {
    const change = this.changes.get(state.goal.key) ?? { state, fromSeq: state.seq, events: [] };
    const touched = new Set<string>();
    const record = (event: Recorded, json: string): void => {
      this.steps++;
      this.changes.set(state.goal.key, change);
      change.events.push(event);
      if (!typeOf(event).transient) this.rows.push(eventRow(state.goal.key, event, json));
      if (event.card) touched.add(event.card);
      const agent = agentAfter(this.agents, state, event);
      if (agent) this.putAgent(agent);
      for (const memory of memoriesAfter(state, event)) this.putDocument("memory", memory.id, memory);
    };
    const { seq } = state;
    const context = this.contextFor(actor);
    const result = enact(state, decide(context), context, record);
    const following = this.contextFor(system);
    if (state.seq > seq) enact(state, react(state, touched, following), following, record);
    return result;
  }

  putAgent(agent: Agent): void {
    this.steps++;
    this.agents.set(agentId(agent.name), agent);
    this.changedAgents.set(agent.name, agent);
  }

  /** Null deletes it. */
  putDocument<Kind extends DocumentKind>(kind: Kind, id: string, document: DocumentOf[Kind] | null): void {
    this.steps++;
    const shelf = new Map<string, DocumentOf[Kind]>(this.documents[kind]);
    Object.assign(this.documents, { [kind]: shelf });
    if (document) shelf.set(id, document);
    else shelf.delete(id);
    this.changedDocuments.push({ kind, id, data: document && JSON.stringify(document) });
  }

  /** Null when there is nothing to store. */
  toCommit(): Commit | null {
    const { tokens, revokedTokenHashes, idempotency } = this;
    const commit = {
      deletedGoals: this.deletedGoals,
      events: this.rows,
      agents: [...this.changedAgents.values()].map(agentRow),
      documents: this.changedDocuments,
      tokens,
      revokedTokenHashes,
      idempotency,
    };
    return Object.values(commit).some((rows) => rows.length > 0) ? commit : null;
  }
}
