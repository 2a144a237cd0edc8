import { expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { isProbeDue } from "@/lib/decisions/scheduling/peers";
import { memoryStore } from "./memory-store";
import { agentActor, GOAL, World } from "./world";

const MINUTE = 60_000;
const card = `${GOAL}-1`;
const runner = { kind: "shell", command: ":" };

async function worldWith(goal, agents, ...cards) {
  const world = new World(memoryStore(), Number.POSITIVE_INFINITY);
  await world.open(goal, agents);
  for (const fields of cards) await world.call(owner, "createCard", { title: "Work", ...fields });
  const look = (key = card) => world.call(owner, "getCard", { card: key });
  const turn = async (key, continuation, result = undefined) => {
    const { lease } = await world.call(agentActor("ada"), "claim", { card: key });
    await world.call(agentActor("ada"), "writeback", {
      card: key,
      fence: lease.fence,
      summary: "s",
      continuation,
      result,
    });
    await world.settle(key, { changed: true });
  };
  const answer = async (option, key = card) =>
    world.call(owner, "answer", { gate: (await look(key)).gates[0], option });
  return { world, look, turn, answer };
}

/** Two cards that have passed on one base and wait for a person, of which the second then lands. */
async function acceptedAfterTheTipMoved(kind = "task") {
  const checks = { metric: { command: "cat score", direction: "max" } };
  const setup = await worldWith({ review: "always", checks }, [{ name: "ada" }], { kind }, {});
  const { world, turn, answer } = setup;
  for (const key of [card, `${GOAL}-2`]) {
    await turn(key, { type: "done" });
    await world.oracle("passed", [key]);
  }
  await answer("accept", `${GOAL}-2`);
  await world.oracle("passed", []);
  await answer("accept");
  return setup;
}

test("accepted work whose second check cannot run does not land", async () => {
  const { world, look, answer } = await acceptedAfterTheTipMoved();
  while (await world.oracle("inconclusive", ["a"]));
  expect(await look()).toMatchObject({ column: "gated", grade: null });
  await answer("retry");
  await world.oracle("failed", ["a"]);
  expect(await look()).toMatchObject({ column: "ready", grade: null });
});

test("an accepted experiment that no longer beats the base does not land", async () => {
  const { world, look } = await acceptedAfterTheTipMoved("experiment");
  await world.oracle("passed", ["a"], false, { metric: { base: 9, candidate: 5, improved: false } });
  expect(await look()).toMatchObject({ column: "dropped", dropKind: "no_gain" });
});

test.each([
  ["editCard", { card, check: "false" }],
  ["amendGoal", { checks: { lint: "false" } }],
])("work is checked again when %s changes its checks while it waits for a person", async (name, input) => {
  const { world, look, turn, answer } = await worldWith({ review: "always" }, [{ name: "ada" }], {});
  await turn(card, { type: "done" });
  await world.oracle("passed", ["a"]);
  await world.call(owner, name, input);
  await answer("accept");
  while (await world.oracle("failed", ["a"]));
  expect(await look()).toMatchObject({ column: "ready", grade: null });
});

/** Ten hours in which every turn ends in this fault, and every probe passes. */
async function nightOf(kind) {
  const { world } = await worldWith({ autopilot: true }, [{ name: "ada", runner }], ...Array(30).fill({}));
  let started = 0;
  for (let minute = 0; minute < 600; minute++, world.now += MINUTE) {
    await world.engine.write((batch) => {
      const agent = batch.contextFor(owner).agents.get("ada");
      if (isProbeDue(agent, batch.now)) batch.putAgent({ ...agent, health: { state: "up" } });
    });
    await world.tick();
    for (const { key } of await world.look((state) => [...state.cards.in("running")])) {
      started++;
      await world.settle(key, { ending: { type: "fault", fault: { kind, message: kind } } });
    }
  }
  return { started, goal: await world.call(owner, "getGoal", {}) };
}

test("a runner that passes its probe and fails every turn costs few turns overnight", async () => {
  const { goal } = await nightOf("crash");
  expect(goal.spend.turns).toBeLessThan(20);
  expect(goal.openGates).toBeGreaterThan(0);
});

test("waiting out a rate limit all night costs no turn and raises no gate", async () => {
  const { goal, started } = await nightOf("rate_limit");
  expect([goal.spend.turns, goal.openGates, started < 40]).toEqual([0, 0, true]);
});

test.each([
  ["needs that no agent has", [{ needs: ["gpu"] }], card],
  ["a parked dependency", [{ column: "backlog" }, { dependsOn: [card] }], `${GOAL}-2`],
])("under autopilot, a card with %s asks a person after an hour", async (_, cards, key) => {
  const { world, look } = await worldWith({ autopilot: true }, [{ name: "ada", runner }], ...cards);
  const columns = [];
  for (const minutes of [59, 1]) {
    world.now += minutes * MINUTE;
    await world.tick();
    columns.push((await look(key)).column);
  }
  expect(columns).toEqual(["ready", "gated"]);
});

test("an agent that only ever waits is stopped after ten turns", async () => {
  const { world, look, turn } = await worldWith({}, [{ name: "ada" }], {});
  for (let turns = 0; turns < 10; turns++) {
    await turn(card, { type: "monitor", until: new Date(world.now + MINUTE).toISOString() });
    world.now += MINUTE;
    await world.tick();
  }
  expect((await look()).column).toBe("gated");
});

test("an outside agent that has never come holds up no critique, and no agent reads a critic's vote", async () => {
  const { world, look, turn } = await worldWith(
    { autopilot: true, critics: true },
    [{ name: "ada", runner }, { name: "absent" }],
    {},
  );
  await turn(card, { type: "done" });
  await world.oracle("passed", ["a"]);
  const [critic] = (await look()).critique.critics;
  await turn(critic, { type: "done" }, { verdict: "reject", reasons: "MY VOTE" });
  expect((await look()).critique.votes).toHaveLength(1);
  const seen = [await world.call(agentActor("absent"), "listCards", {}), await world.events(agentActor("absent"))];
  expect(JSON.stringify(seen)).not.toMatch(/MY VOTE|reject/);
});

test("a planner's split puts the work that failed aside", async () => {
  const { world, look, turn } = await worldWith({ loop: "build", critics: false, autopilot: false }, [{ name: "ada" }]);
  const done = { type: "done" };
  await turn(card, done, { objective: "Build", criteria: [{ text: "Works", check: "true" }] });
  await world.call(owner, "answer", { gate: `${GOAL}-Q1`, option: "approve" });
  await turn(`${GOAL}-2`, done, { cards: [{ title: "Hard" }] });
  for (let attempt = 0; attempt < 3; attempt++) {
    await turn(`${GOAL}-3`, done);
    await world.oracle("failed", ["a"]);
  }
  await turn(`${GOAL}-4`, done, { cards: [{ title: "Half" }, { title: "Other half" }] });
  expect(await look(`${GOAL}-3`)).toMatchObject({ work: null, children: [`${GOAL}-5`, `${GOAL}-6`] });
});
