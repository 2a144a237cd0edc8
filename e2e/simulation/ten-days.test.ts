import { expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { recordSighting } from "@/lib/decisions/cards/monitor";
import { memoryStore } from "./memory-store";
import { tenDays, unfinished } from "./ten-days";
import { GOAL, World } from "./world";

test.each([1, 2, 3])("ten days unattended keep the invariants and leave no card adrift (seed %i)", async (seed) => {
  const summary = await tenDays(seed);
  expect(unfinished(summary)).toBe(0);
  expect(summary.columns.done).toBeGreaterThan(400);
  expect(summary.crashes).toBeGreaterThan(0);
  const hardships = [
    "lease.ended:expired",
    "lease.ended:timeout",
    "turn.faulted:wait",
    "goal.amended",
    "goal.configured",
    "proof.staled",
  ];
  expect(Object.keys(summary.seen)).toEqual(expect.arrayContaining(hardships));
});

test("a day of unchanged probes spends no turn and logs no event", async () => {
  const world = new World(memoryStore(), Number.POSITIVE_INFINITY);
  await world.open({ autopilot: true }, [{ name: "ada", runner: { kind: "shell", command: ":" } }]);
  const { key } = await world.call(owner, "createCard", { title: "Watch the feed", kind: "monitor" });
  await world.call(owner, "monitor", { card: key, command: "cat feed", cron: "*/5 * * * *" });
  let probes = 0;
  const minute = async (digest) => {
    await world.engine.decide(GOAL, function* (state, context) {
      const card = state.cards.get(key);
      if (card.place.monitor.nextProbeAt > context.now) return;
      probes++;
      yield* recordSighting(state, card, { digest, exitCode: 0, output: digest, artifact: null }, context);
    });
    await world.tick();
    world.now += 60_000;
  };
  await minute("same");
  const { seq } = await world.call(owner, "getGoal", {});
  for (let count = 1; count < 24 * 60; count++) await minute("same");
  expect([probes, await world.call(owner, "getGoal", {})]).toMatchObject([288, { seq, spend: { turns: 0 } }]);

  world.now += 3_600_000;
  await minute("news");
  await minute("news");
  expect([probes, await world.call(owner, "getGoal", {})]).toMatchObject([
    289,
    { counts: { monitoring: 1, running: 1 } },
  ]);
});
