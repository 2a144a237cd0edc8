import fc from "fast-check";
import { expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { memoryStore } from "./memory-store";
import { agentActor, GOAL, World } from "./world";

/** Each card fails as often as `failures` says, and then passes. `picks` choose which card or job moves next. */
async function efficiencyAfter(failures: number[], concurrency: number, picks: number[]) {
  const world = new World(memoryStore(), Number.POSITIVE_INFINITY);
  await world.open({ quota: { concurrency } }, [{ name: "ada" }]);
  const ada = agentActor("ada");
  const unfiled = [...failures];
  const file = () =>
    world.call(owner, "createCard", { title: `Fails ${unfiled.shift()} times, ${unfiled.length} to go` });
  for (let step = 0; ; step++) {
    const moves = await world.look(({ cards, queue }) => [
      ...(unfiled.length > 0 ? [file] : []),
      ...(cards.in("running").length < concurrency ? cards.in("ready") : []).map(
        ({ key: card }) =>
          () =>
            world.call(ada, "claim", { card }),
      ),
      ...cards.in("running").map(({ key: card, turns }) => async () => {
        const continuation = { type: "done" };
        await world.call(ada, "writeback", { card, fence: turns.lastFence, summary: "s", continuation });
        await world.settle(card, { changed: true });
      }),
      ...queue.slice(0, 1).map(({ card }) => () => {
        const { number, attempts } = cards.get(card);
        return world.oracle(attempts.failures < failures[number - 1] ? "failed" : "passed", [card]);
      }),
    ]);
    if (moves.length === 0) return world.call(owner, "getEfficiency", { goal: GOAL });
    await moves[picks[step % picks.length] % moves.length]();
  }
}

test("the index is the same under any interleaving of the same outcomes", () => {
  const schedule = fc.tuple(fc.integer({ min: 1, max: 4 }), fc.array(fc.nat(11), { minLength: 30, maxLength: 60 }));
  const outcomes = fc.array(fc.nat(2), { minLength: 2, maxLength: 5 });
  const property = fc.asyncProperty(outcomes, schedule, async (failures, [concurrency, picks]) => {
    const rounds = 1 + Math.max(...failures);
    const index = expect.closeTo(100 / rounds, 0);
    expect(await efficiencyAfter(failures, concurrency, picks)).toMatchObject({ level: 100, rounds, index });
  });
  return fc.assert(property, { seed: 20300101, numRuns: 40, endOnFailure: true });
});
