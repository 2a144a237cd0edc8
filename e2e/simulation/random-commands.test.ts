import fc from "fast-check";
import { expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { columns } from "@/lib/core/columns";
import { noticeUserCommit } from "@/lib/decisions/landing/history";
import { locateFinding, nextToLocate } from "@/lib/decisions/roles/findings";
import { finishTrial } from "@/lib/decisions/roles/trials";
import { isEntry } from "@/lib/model/race";
import { openStore } from "@/server/store/open";
import { temporaryFolder } from "../support/temporary";
import { checkReplay, checkState, Ledger } from "./invariants";
import { memoryStore } from "./memory-store";
import { agentActor, GOAL, World } from "./world";

const names = ["ada", "bo", "cy"];
const agents = names.map((name, index) => ({ name, runner: index < 2 ? { kind: "shell", command: ":" } : null }));
const card = fc.integer({ min: 1, max: 5 }).map((number) => `${GOAL}-${number}`);
const maybe = (fields) => fc.record(fields, { requiredKeys: [] });
const newCard = fc
  .tuple(
    fc.constantFrom("one", "two"),
    maybe({ dependsOn: fc.array(card, { maxLength: 1 }), writeScope: fc.constantFrom([], ["a/**"]) }),
  )
  .chain(([title, rest]) =>
    fc.constantFrom({ title, ...rest }, { title, check: "true" }, { title, column: "backlog" }),
  );
const continuation = fc.oneof(
  { weight: 6, arbitrary: fc.constant({ type: "done" }) },
  fc.constantFrom({ type: "continue" }, { type: "handoff", note: "n", to: "bo" }, { type: "replan", reason: "r" }),
  fc.constantFrom(
    { type: "ask", question: "Which?", options: ["a", "drop"] },
    { type: "monitor", command: ":", everySeconds: 5 },
  ),
  fc.record({ type: fc.constant("blocked"), on: card }),
  fc.record({ type: fc.constant("split"), cards: fc.array(newCard, { minLength: 1, maxLength: 2 }) }),
);
const finding = { title: "Broken", location: "a:1", repro: "false" };
const results = {
  goal: [{ objective: "Build", criteria: [{ text: "Works", check: "true" }] }, "{oops"],
  planner: [{ cards: [{ title: "Step" }] }, { cards: [{ title: "A" }, { title: "B", check: "false" }] }, { cards: [] }],
  critic: [
    { verdict: "pass", reasons: "r" },
    { verdict: "pass", reasons: "r" },
    { verdict: "reject", reasons: "r", repro: "false" },
    {},
  ],
  synthesis: [{ writeUp: "w" }],
  memory: [{ lessons: [{ text: "A lesson" }] }],
  monitor: [{ report: "r" }],
  research: [{ practices: [{ text: "p" }] }],
  reviewer: [
    { experience: "e" },
    { experience: "e", findings: [finding, { title: "Vague", location: "b:1", quote: "text" }] },
  ],
};
const modes = fc.constantFrom(
  {},
  { criteria: [{ text: "Works", check: "true" }, { text: "Is kind" }] },
  { critics: true, unproven: "critics" },
  { review: "always", critics: true },
  { loop: "build" },
  { loop: "converge" },
);
const moveDetails = { reason: "r", question: { question: "Why?" }, monitor: { until: "2030-01-01T00:30:00Z" } };
const ending = fc.constantFrom(
  { type: "exited", lastMessage: null },
  { type: "interrupted" },
  { type: "fault", fault: { kind: "crash", message: "It broke." } },
  { type: "fault", fault: { kind: "rate_limit", message: "Slow down." } },
);
const outcome = fc.constantFrom("passed", "passed", "failed", "failed", "needs_person", "inconclusive", "conflict");

const step = (kind, weight, fields = {}) => ({ weight, arbitrary: fc.record({ kind: fc.constant(kind), ...fields }) });
const steps = fc.oneof(
  step("create", 1, { fields: newCard, by: fc.constantFrom(owner, agentActor("cy")) }),
  step("claim", 6, { card, name: fc.constantFrom(...names) }),
  step("writeback", 8, { pick: fc.nat(), continuation, stale: fc.nat(9).map((roll) => roll === 0) }),
  step("move", 6, {
    card,
    column: fc.constantFrom(...columns),
    extra: maybe({ self: fc.boolean(), revert: fc.boolean() }),
  }),
  step("answer", 4, { pick: fc.nat(), option: fc.nat(3) }),
  step("settle", 8, { pick: fc.nat(), changed: fc.boolean(), ending }),
  step("oracle", 9, { outcome, file: fc.constantFrom("a", "b"), regress: fc.boolean() }),
  step("time", 3, { seconds: fc.constantFrom(1, 40, 400, 4000) }),
  step("person", 2, {
    call: fc.oneof(
      card.map((key) => ["comment", { card: key, text: "Look again." }]),
      fc.tuple(card, card).map(([key, other]) => ["editCard", { card: key, body: other, dependsOn: [other] }]),
      fc.constantFrom("active", "active", "paused", "stopped").map((status) => ["configureGoal", { status }]),
      fc.boolean().map((autopilot) => ["configureGoal", { autopilot }]),
      fc
        .tuple(fc.nat(), fc.dictionary(card, fc.constantFrom("redo", "cancel"), { maxKeys: 2 }))
        .map(([number, cards]) => ["amendGoal", { objective: `Objective ${number}`, cards }]),
      fc.constant(["closeRound", {}]),
      fc
        .constantFrom({ check: "true" }, { check: "test" }, { text: "Works well" })
        .map((changed) => ["amendGoal", { criteria: [{ id: "C1", text: "Works", ...changed }] }]),
      fc.constant(["dismissFinding", { finding: `${GOAL}-F1` }]),
      fc.tuple(card, card).map(([key, before]) => ["reorder", { card: key, before }]),
    ),
  }),
  step("race", 2, { card, agents: fc.shuffledSubarray(names, { minLength: 2 }) }),
  step("meddle", 2, { pick: fc.nat(), how: fc.constantFrom("settle", "choose", "comment", ...columns) }),
  step("userCommit", 1),
  step("claimNext", 5, { name: fc.constantFrom(...names) }),
  step("trial", 3, { status: fc.constantFrom("passed", "failed", "unusable") }),
  step("restart", 1),
);

/** By chance alone, two entries of one race are seldom both proven. */
const racingSteps = fc.oneof(
  { weight: 5, arbitrary: steps },
  step("race", 1, { card, agents: fc.constantFrom(["ada", "bo"], names) }),
  step("enter", 3, { pick: fc.nat(), outcome: fc.oneof({ weight: 2, arbitrary: fc.constant("passed") }, outcome) }),
);

const pickFrom = (items, pick) => items[pick % items.length];

async function play(world, ledger, command) {
  switch (command.kind) {
    case "create":
      return world.call(command.by, "createCard", command.fields);
    case "claim":
      return world.call(agentActor(command.name), "claim", { card: command.card });
    case "writeback": {
      const held = await world.look((state) => pickFrom(state.cards.in("running"), command.pick));
      if (!held) return;
      const { holder, holderKind, fence } = held.turns.lease;
      const writeback = {
        card: held.key,
        fence: fence - Number(command.stale),
        summary: "s",
        continuation: command.continuation,
        result: held.statement.role && pickFrom(results[held.statement.role.name], command.pick),
      };
      const reply = await world.call(holderKind === "person" ? owner : agentActor(holder), "writeback", writeback);
      if (command.stale) expect(reply).toEqual({ refused: "stale_fence" });
      return;
    }
    case "move": {
      const { card, column, extra } = command;
      const offered = (await world.call(owner, "listMoves", { card })).items.find((move) => move.column === column);
      const reply = await world.call(owner, "move", { card, column, ...moveDetails, ...extra });
      if (!extra.self) expect(reply.refused === undefined).toBe(offered.allowed);
      return;
    }
    case "answer": {
      const gate = await world.look((state) => pickFrom([...state.openGates], command.pick));
      const answer = gate && {
        gate: gate.key,
        option: gate.options[command.option]?.id,
        text: `Answer to ${gate.key}`,
      };
      if (answer) expect(await world.call(agentActor("cy"), "answer", answer)).toEqual({ refused: "forbidden" });
      return answer && world.call(owner, "answer", answer);
    }
    case "settle": {
      const over = await world.look((state) =>
        state.cards.group("inTurn").filter((card) => !card.turns.lease || card.turns.lease.dispatched),
      );
      const { changed, ending } = command;
      return over.length > 0 && world.settle(pickFrom(over, command.pick).key, { changed, ending });
    }
    case "oracle":
      return world.oracle(command.outcome, [command.file], command.regress);
    case "claimNext":
      return world.call(agentActor(command.name), "claimNext", {});
    case "trial":
      return world.engine.decide(GOAL, function* (state, context) {
        const [found, trial] = [nextToLocate(state), state.trials.find(({ approved }) => approved)];
        if (found) yield* locateFinding(state, found, "text", context);
        if (trial)
          yield* finishTrial(
            state,
            trial.id,
            { status: command.status, exitCode: 1, output: "", artifact: null },
            context,
          );
      });
    case "time":
      world.now += command.seconds * 1000;
      return world.tick();
    case "person":
      return world.call(owner, ...command.call);
    case "race":
      return world.call(owner, "race", { card: command.card, agents: command.agents });
    case "enter": {
      const entry = await world.look(({ cards }) =>
        pickFrom([...cards.in("ready"), ...cards.in("running")].filter(isEntry), command.pick),
      );
      if (!entry) return;
      const [card, agent] = [entry.key, agentActor(entry.statement.entrant)];
      await world.call(agent, "claim", { card });
      const done = { card, fence: entry.turns.lastFence, summary: "s", continuation: { type: "done" } };
      if ((await world.call(agent, "writeback", done)).refused) return;
      await world.settle(card, { changed: true });
      return world.oracle(command.outcome, ["a"]);
    }
    case "meddle": {
      const entry = await world.look(({ cards }) => pickFrom(cards.all.filter(isEntry), command.pick));
      const { how } = command;
      if (!entry) return;
      if (how === "comment") return world.call(owner, "comment", { card: entry.key, text: "Look again." });
      if (columns.includes(how)) return world.call(owner, "move", { card: entry.key, column: how, ...moveDetails });
      return world.call(owner, "settleRace", {
        card: entry.statement.parent,
        ...(how === "choose" && { entry: entry.key }),
      });
    }
    case "userCommit": {
      const commit = world.commit();
      return world.engine.decide(GOAL, function* (state) {
        if (state.goal.workspace) yield* noticeUserCommit(state, commit);
      });
    }
    case "restart":
      await world.restart();
      return ledger.watch(world);
  }
}

function holdsOn(makeStore, numRuns, { racing = false } = {}) {
  const scenario = fc.tuple(
    fc.array(racing ? racingSteps : steps, { minLength: 20, maxLength: racing ? 120 : 250, size: "max" }),
    racing ? fc.constant(4) : fc.nat(4),
    fc.constantFrom(8, 200),
    modes,
  );
  const property = fc.asyncProperty(scenario, async ([commands, workspaceRoll, turns, mode]) => {
    const store = await makeStore();
    const world = new World(store, 3_000_000);
    await world.open(
      { ...mode, ...(workspaceRoll > 2 && { checks: { test: "true" } }), quota: { turns, concurrency: 3, rounds: 4 } },
      agents,
      workspaceRoll > 0 || "loop" in mode,
    );
    const ledger = new Ledger();
    ledger.watch(world);
    for (let count = 0; count < 5; count++) await world.call(owner, "createCard", { title: `Card ${count}` });
    for (const command of commands) {
      await play(world, ledger, command);
      if (ledger.broken) throw ledger.broken;
      await world.look(checkState);
    }
    await checkReplay(world);
    await store.close();
  });
  return fc.assert(property, {
    // Shrinking a long run takes longer than a test may.
    endOnFailure: true,
    seed: Number(process.env.SEED ?? 20300101),
    numRuns: Number(process.env.RUNS ?? numRuns),
  });
}

test("random commands keep the invariants, and replaying the log gives the live state", () =>
  holdsOn(memoryStore, 300));

test("the same holds where many cards are raced", () => holdsOn(memoryStore, 80, { racing: true }));

test("the same holds through SQLite", () => holdsOn(() => openStore(temporaryFolder("random")), 5));
