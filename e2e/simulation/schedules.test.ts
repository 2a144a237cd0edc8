import { expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { sleepIdleGoals, wakeDueGoals } from "@/server/jobs/sleep";
import { memoryStore } from "./memory-store";
import { agentActor, GOAL, World } from "./world";

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];

async function scheduled(from: string, schedule: object, goal = {}) {
  const world = new World(memoryStore(), 5000);
  world.now = Date.parse(from);
  await world.open(goal, [{ name: "ada" }], false);
  const call = (name: string, input = {}) => world.call(owner, name, input);
  await call("createSchedule", { card: { title: "Upgrade" }, ...schedule });
  const cards = async () => (await call("listCards")).items;
  const close = (key: string) => call("move", { card: key, column: "dropped", reason: "Seen." });

  /** As the scheduler does it: the goal leaves memory whenever it may, and is ticked only while it is there. */
  async function jump(ms: number) {
    await sleepIdleGoals(world.engine, 0, () => false);
    world.now += ms;
    await wakeDueGoals(world.engine);
    if (!world.engine.isAsleep(GOAL)) await world.tick();
  }
  return {
    ...{ world, call, cards, close, jump },
    schedule: async () => (await call("listSchedules")).items[0],
    /** When each card was filed, if every one is closed at once. */
    async filedWithin(ms: number) {
      for (let passed = 0; passed < ms; passed += 15 * MINUTE) {
        await jump(15 * MINUTE);
        if (!world.engine.isAsleep(GOAL))
          for (const { key, column } of await cards()) if (column === "ready") await close(key);
      }
      return (await cards()).map(({ createdAt }) => createdAt.slice(5, 16));
    },
  };
}

test.each([
  ["keeps its hour in spring", "0 9 * * *", "2030-03-09", ["03-09T14:00", "03-10T13:00", "03-11T13:00"]],
  [
    "files once for a time that spring leaves out",
    "30 2 * * *",
    "2030-03-09",
    ["03-09T07:30", "03-10T07:00", "03-11T06:30"],
  ],
  [
    "files once for a time that autumn has twice",
    "30 1 * * *",
    "2030-11-02",
    ["11-02T05:30", "11-03T05:30", "11-04T06:30"],
  ],
])("across a change of daylight saving, a schedule %s", async (_, cron, day, times) => {
  const { filedWithin } = await scheduled(`${day}T00:00Z`, { cron, timeZone: "America/New_York" });
  expect(await filedWithin(3 * DAY)).toEqual(times);
});

test.each([
  ["sleep", { cron: "0 * * * *", timeZone: "UTC" }],
  ["outage", { everySeconds: 3600 }],
])("a three-day %s files one card, and the next comes on time", async (gap, timing) => {
  const { world, jump, cards, close, schedule } = await scheduled("2030-01-01T00:00Z", timing);
  await jump(59 * MINUTE);
  expect([world.engine.isAsleep(GOAL), await cards()]).toEqual([true, []]);
  if (gap === "outage") {
    world.now += 3 * DAY + 21 * MINUTE;
    await world.restart();
  }
  await jump(gap === "sleep" ? 3 * DAY + 21 * MINUTE : 0);
  await close(`${GOAL}-1`);
  await jump(MINUTE);
  expect([(await cards()).length, (await schedule()).nextAt]).toEqual([1, "2030-01-04T02:00:00.000Z"]);
});

test("nothing is filed or logged while the last card is open, and closing it does not bring the missed ones", async () => {
  const { world, call, jump, cards, close, schedule } = await scheduled("2030-01-01T00:00Z", { everySeconds: 3600 });
  for (let hour = 0; hour < 5; hour++) await jump(HOUR);
  expect(await schedule()).toMatchObject({ nextAt: null, lastCard: `${GOAL}-1`, lastIsOpen: true });
  expect((await world.events(owner)).filter(({ type }) => type === "schedule.skipped")).toHaveLength(1);
  expect(await call("runSchedule", { schedule: "S1" })).toEqual({ refused: "illegal_move" });
  await close(`${GOAL}-1`);
  await jump(30 * MINUTE);
  expect(await cards()).toHaveLength(1);
  await jump(30 * MINUTE);
  expect(await cards()).toHaveLength(2);
});

test("a paused schedule makes up for nothing, and a paused goal files one card when it is resumed", async () => {
  const { call, jump, cards } = await scheduled("2030-01-01T00:00Z", { everySeconds: 3600 });
  await call("editSchedule", { schedule: "s1", paused: true });
  await jump(DAY);
  await call("editSchedule", { schedule: "S1", paused: false });
  await jump(MINUTE);
  await call("configureGoal", { status: "paused" });
  await jump(DAY);
  expect(await cards()).toEqual([]);
  await call("configureGoal", { status: "active" });
  await jump(0);
  expect(await cards()).toHaveLength(1);
});

test("a card is filed without a criterion that has gone, and one that cannot be filed pauses its schedule", async () => {
  const checks = { metric: { command: "echo 1", direction: "max" } };
  const goal = { criteria: [{ text: "Quick" }], checks };
  const card = { title: "Tune", criterion: "C1", kind: "experiment" };
  const { call, jump, cards, close, schedule } = await scheduled(
    "2030-01-01T00:00Z",
    { everySeconds: 3600, card },
    goal,
  );
  await call("amendGoal", { criteria: [] });
  await jump(HOUR);
  expect(await cards()).toMatchObject([{ title: "Tune", criterion: null }]);
  await close(`${GOAL}-1`);
  await call("amendGoal", { checks: {} });
  await jump(HOUR);
  expect(await schedule()).toMatchObject({ paused: true, standing: expect.stringContaining("metric") });
});

test("bad schedules are refused, and so is an agent", async () => {
  const { world, call } = await scheduled("2030-01-01T00:00Z", { everySeconds: 60 });
  const card = { title: "Again" };
  for (const bad of [
    {},
    { cron: "0 9 * * *", everySeconds: 5 },
    { cron: "weekly" },
    { cron: "0 0 30 2 *" },
    { cron: "0 9 * * *", timeZone: "Mars/Olympus" },
    { everySeconds: 0 },
    { everySeconds: 60, card: { ...card, dependsOn: [`${GOAL}-9`] } },
  ])
    expect(await call("createSchedule", { card, ...bad }), JSON.stringify(bad)).toEqual({ refused: "invalid" });
  expect(await world.call(agentActor("ada"), "createSchedule", { card, everySeconds: 60 })).toEqual({
    refused: "forbidden",
  });
  await call("removeSchedule", { schedule: "S1" });
  expect((await call("createSchedule", { card, everySeconds: 60 })).id).toBe("S2");
});
