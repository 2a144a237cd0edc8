import { expect } from "vitest";
import { type Actor, owner, system } from "@/lib/core/actor";
import { checkStored, type Decision, type Event, typeOf } from "@/lib/events/log";
import { isRefusal } from "@/lib/messages/refusal";
import { rendered } from "@/lib/messages/render";
import { agentId, newAgent } from "@/lib/model/agent";
import { documentKinds } from "@/lib/model/documents";
import { goalInputSchema } from "@/lib/model/goal";
import { type Context, findCard, type GoalState } from "@/lib/model/state";
import { operationNamed } from "@/lib/operations";
import { admit } from "@/lib/operations/admit";
import { enact, evolve } from "@/lib/state/evolve";
import { agentAfter } from "@/lib/state/shared";
import { react } from "./board/tick";
import { newGoal } from "./goals/goal";
import { judge } from "./landing/judge";
import { finishLanding } from "./landing/queue";
import { settleTurn } from "./leases/settle";

export const [CARD, OTHER, GATE] = ["G-1", "G-2", "G-Q1"];
export const [BASE, WORK, CANDIDATE] = ["a", "b", "c"].map((digit) => digit.repeat(40));
export const NOW = Date.UTC(2030, 0, 1);
export const [ada, bo] = ["ada", "bo"].map((name): Actor => ({ kind: "agent", name }));

const workspace = {
  repo: "/r",
  gitDir: "/g",
  userRepo: null,
  checkout: null,
  folder: "",
  baseBranch: "main",
  branch: "goal",
  copy: [],
};

/** Something that is decided: a caller's operation, or a job's report. */
export interface Command {
  actor: Actor;
  decide(state: GoalState, context: Context): Decision<unknown>;
}

export const event = (type: string, card?: string, data: object = {}): Event => ({ type, card, data }) as Event;

export function call(actor: Actor, name: string, raw: object = {}): Command {
  const operation = operationNamed(name);
  const defaults = Object.entries({ goal: "G", card: CARD, gate: GATE }).filter(
    ([field]) => field in operation.input.shape,
  );
  return {
    actor,
    decide: (state, context) =>
      operation.decide(state, admit(operation, { ...Object.fromEntries(defaults), ...raw }, actor), context),
  };
}

export const job = (decide: Command["decide"]): Command => ({ actor: system, decide });

export const created = (card = CARD, fields = {}): Event => event("card.created", card, { title: "A card", ...fields });

export const settled = (outcome = {}, card = CARD): Command =>
  job((state, context) => {
    const held = findCard(state, card);
    return settleTurn(state, held, { fence: held.turns.lastFence, changed: true, work: WORK, ...outcome }, context);
  });

export const writeback = (continuation: object, more = {}, by = ada): Command => ({
  actor: by,
  decide: (state, context) =>
    call(by, "writeback", {
      fence: findCard(state, more.card ?? CARD).turns.lastFence,
      summary: "Did it.",
      continuation,
      ...more,
    }).decide(state, context),
});

/** One whole turn, up to the saving of its work. */
export const turn = (continuation: object = { type: "done" }, card = CARD, by = ada): Command[] => [
  call(by, "claim", { card }),
  writeback(continuation, { card }, by),
  settled({}, card),
];

export const judged = (outcome: string, more = {}, card = CARD): Command =>
  job((state, context) => {
    const rows = [{ name: "run", status: outcome, detail: `It ${outcome}.`, runs: [] }];
    const unused = { diffArtifact: null, provingTests: [], flakyTests: [], metric: null, limits: [] };
    const verdict = {
      outcome,
      summary: `It ${outcome}.`,
      rows,
      base: state.tip,
      candidate: CANDIDATE,
      files: ["a.js"],
      ...unused,
      ...more,
    };
    return judge(state, findCard(state, card), { verdict }, context);
  });

export const landed = job((state, context) => finishLanding(state, state.landing.commit, context));

type Step = Event | Command | Step[];

/**
 * A goal G with the agents ada and bo, after these events. A command among them stands for the events that it yields.
 * No store, clock or process is involved.
 */
export function given(...history: Step[]) {
  const agents = new Map();
  for (const { name } of [ada, bo])
    agents.set(name, newAgent(agents, { name, capabilities: [], runner: { kind: "shell", command: ":" } }, 0));
  const documents = Object.fromEntries(documentKinds.map((kind) => [kind, new Map()]));
  const goal = newGoal("G", goalInputSchema.parse({ objective: "A goal" }), workspace, NOW);
  const state = evolve(undefined, { type: "goal.created", data: { goal, tip: BASE }, seq: 1, at: NOW, actor: owner });

  function run({ actor, decide }: Command, now = NOW) {
    const events = [];
    const note = (recorded): void => {
      checkStored(typeOf(recorded).schema, recorded.data);
      events.push(recorded);
      const agent = agentAfter(agents, state, recorded);
      if (agent) agents.set(agentId(agent.name), agent);
    };
    const context = { now, actor, agents, documents };
    enact(state, decide(state, context), context, note);
    const following = { ...context, actor: system };
    enact(state, react(state, new Set(events.flatMap(({ card }) => card ?? [])), following), following, note);
    return rendered(events.filter(({ type }) => type !== "round.reported"));
  }

  for (const step of history.flat(Infinity))
    run(
      "decide" in step
        ? step
        : {
            actor: owner,
            *decide() {
              yield step;
            },
          },
    );

  return {
    state,
    /** Goes on with more history. */
    and: (...commands: (Command | Command[])[]): void => {
      for (const command of commands.flat()) run(command);
    },
    /** What a view shows to the owner. */
    view: (of) => rendered(of(state, { now: NOW, actor: owner, agents, documents })),
    /** The owner's reply to a query. */
    read(name: string, raw: object = { goal: "G" }) {
      const query = operationNamed(name);
      const context = { now: NOW, actor: owner, agents, documents };
      return rendered(
        query.read(
          { get: () => state, awake: () => [state], all: () => [state], getEach: () => [state] },
          admit(query, raw, owner),
          context,
        ),
      );
    },
    when: (command: Command, { secondsLater = 0 } = {}) => ({
      /** Exactly these events, in this order, with at least the data given. Sentences are in English. */
      yields(...expected: (string | [type: string, data: object])[]): void {
        const events = run(command, NOW + secondsLater * 1000);
        expect(events.map(({ type }) => type)).toEqual(expected.map((one) => [one].flat()[0]));
        expect(events.map(({ data }) => data)).toMatchObject(expected.map((one) => [one].flat()[1] ?? {}));
      },
      /** It is refused, and nothing has changed. */
      refuses(code: string, detail = ""): void {
        const { seq } = state;
        try {
          run(command, NOW + secondsLater * 1000);
        } catch (error) {
          if (!isRefusal(error)) throw error;
          expect([error.problem.code, error.message, state.seq]).toEqual([code, expect.stringContaining(detail), seq]);
          return;
        }
        expect.fail(`It was not refused as ${code}.`);
      },
    }),
  };
}
