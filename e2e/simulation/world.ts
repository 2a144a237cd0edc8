import { type Actor, owner } from "@/lib/core/actor";
import { tick } from "@/lib/decisions/board/tick";
import { newGoal } from "@/lib/decisions/goals/goal";
import { recordRefresh, refreshJob } from "@/lib/decisions/landing/freshness";
import { judge } from "@/lib/decisions/landing/judge";
import { finishLanding, ownJobs, recordChange, tipJob } from "@/lib/decisions/landing/queue";
import { recordOwnRows, recordStack } from "@/lib/decisions/landing/stack";
import { settleTurn, type TurnOutcome } from "@/lib/decisions/leases/settle";
import { judgeEntry } from "@/lib/decisions/race/entries";
import { comparisonJobs, entryJobs } from "@/lib/decisions/race/jobs";
import { recordStandings } from "@/lib/decisions/race/outcome";
import { checkStored, typeOf } from "@/lib/events/log";
import { renderFor } from "@/lib/messages/reader";
import { isRefusal } from "@/lib/messages/refusal";
import { rendered } from "@/lib/messages/render";
import { newAgent } from "@/lib/model/agent";
import { goalInputSchema } from "@/lib/model/goal";
import { type Context, findCard, type GoalState } from "@/lib/model/state";
import type { Outcome, Verdict } from "@/lib/model/verdict";
import { operationNamed } from "@/lib/operations";
import { admit } from "@/lib/operations/admit";
import { eventView } from "@/lib/views/history";
import { Engine } from "@/server/engine/engine";
import { eventsAfter } from "@/server/engine/load";
import type { Store } from "@/server/store/store";
import type { Json } from "../support/client";

export const GOAL = "SIM";
const workspace = {
  repo: "/none",
  gitDir: "/none",
  userRepo: null,
  checkout: null,
  folder: "",
  baseBranch: "main",
  branch: "goal",
  copy: [],
};

export const agentActor = (name: string): Actor => ({ kind: "agent", name });

/** The real engine on an injected clock. The caller plays the parts that need git or a process. */
export class World {
  now = Date.UTC(2030, 0, 1);
  engine!: Engine;
  /** Whose language replies are in. */
  reader = "";
  private commits = 0;

  constructor(
    private readonly store: Store,
    private readonly sleepAfterMs: number,
  ) {}

  async open(goal: object, agents: object[], withWorkspace = true): Promise<void> {
    await this.restart();
    await this.engine.write((batch) => {
      const input = goalInputSchema.parse({ objective: "Simulate", ...goal });
      batch.createGoal(
        newGoal(GOAL, input, withWorkspace ? workspace : null, this.now),
        withWorkspace ? this.commit() : null,
        owner,
      );
      for (const agent of agents) {
        batch.putAgent(newAgent(batch.contextFor(owner).agents, { capabilities: [], ...agent } as never, this.now));
      }
    });
  }

  /** With no shutdown, as after a crash. */
  async restart(): Promise<void> {
    this.engine = await Engine.open(this.store, { now: () => this.now, sleepAfterMs: this.sleepAfterMs });
  }

  commit(): string {
    return (++this.commits).toString(16).padStart(40, "0");
  }

  look<Value>(read: (state: GoalState, context: Context) => Value): Promise<Value> {
    return this.engine.inspect(GOAL, read);
  }

  /** The reply, or `{refused: code}`. A failed commit is a fault of the product, and throws. */
  async call(actor: Actor, name: string, raw: object): Promise<Json> {
    const operation = operationNamed(name);
    try {
      const input = admit(operation, "goal" in operation.input.shape ? { goal: GOAL, ...raw } : raw, actor);
      if (operation.type === "query")
        return await this.engine.read(actor, (goals, context) => this.shown(operation.read(goals, input, context)));
      if (operation.type !== "command") throw new Error(`${name} needs a server.`);
      return await this.engine.write((batch) => {
        const state = batch.goals.get(GOAL) as GoalState;
        return this.shown(batch.decide(state, actor, (context) => operation.decide(state, input, context))());
      });
    } catch (error) {
      if (!isRefusal(error) || error.problem.code === "unavailable") throw error;
      return { refused: error.problem.code };
    }
  }

  async events(viewer: Actor): Promise<Json[]> {
    const seen = [];
    for await (const page of eventsAfter(this.store, GOAL, 0))
      for (const event of page) {
        checkStored(typeOf(event).schema, event.data);
        seen.push(eventView(event, viewer));
      }
    return JSON.parse(JSON.stringify(this.shown(seen)));
  }

  private shown(reply: unknown): Json {
    return rendered(reply, renderFor(this.reader));
  }

  tick(): Promise<void> {
    return this.engine.decide(GOAL, tick);
  }

  settle(key: string, outcome: Partial<TurnOutcome>): Promise<void> {
    const work = outcome.changed ? this.commit() : null;
    return this.engine.decide(GOAL, (state, context) => {
      const card = findCard(state, key);
      return settleTurn(state, card, { fence: card.turns.lastFence, changed: false, work, ...outcome }, context);
    });
  }

  /** Takes the landing queue, or else the refresh of stale proof, one step on. Returns whether there was one. */
  oracle(
    result: Outcome | "conflict",
    files: string[],
    regress = false,
    extra: Partial<Verdict> = {},
  ): Promise<boolean> {
    const candidate = this.commit();
    return this.engine.decide(GOAL, function* (state, context) {
      const [[own], onTip] = [ownJobs(state), tipJob(state)?.input()];
      const [[entry], [comparison]] = [entryJobs(state), comparisonJobs(state, context)];
      const refresh = refreshJob(state)?.refresh;
      const found =
        result === "conflict"
          ? { conflict: files }
          : { verdict: { ...verdictOf(result, state.tip, candidate, files), ...extra } };
      if (state.landing) yield* finishLanding(state, state.landing.commit, context);
      else if (onTip && "verify" in onTip) yield* judge(state, findCard(state, onTip.verify.card.key), found, context);
      else if (onTip && "stack" in onTip) {
        const cards = result === "passed" ? [{ rows: [], limits: [] }] : null;
        const commits = [{ id: onTip.members[0].id, commit: candidate }];
        yield* recordStack(state, { commits, check: { cards, sandboxed: true } });
      } else if (onTip) {
        const change = result === "conflict" ? { conflict: files } : { candidate, files, rows: [], merged: [] };
        yield* recordChange(state, onTip.entry, change, context);
      } else if (own) {
        yield* recordOwnRows(state, own.entry, found, context);
      } else if (entry) {
        yield* judgeEntry(state, findCard(state, entry.card), found, context);
      } else if (comparison) {
        const standings = comparison
          .input()
          .entries.map(({ key }) => ({ entry: key, against: [], mutants: null, lines: 1 }));
        yield* recordStandings(
          state,
          findCard(state, comparison.card),
          result === "inconclusive" ? { error: "No." } : { standings },
        );
      } else if (refresh) {
        const proofs = refresh.cards.map(({ key }, index) => {
          return {
            key,
            status: regress && index === 0 ? "regressed" : "fresh",
            detail: "Checked again.",
            rows: [],
          } as const;
        });
        yield* recordRefresh(state, proofs as never, context);
      } else return false;
      return true;
    });
  }
}

function verdictOf(outcome: Outcome, base: string | null, candidate: string, files: string[]): Verdict {
  const rows = [{ name: "run" as const, status: outcome, detail: outcome, runs: [] }];
  const unused = { diffArtifact: null, provingTests: [], flakyTests: [], metric: null, limits: [] };
  return { outcome, summary: outcome, rows, base, candidate, files, ...unused };
}
