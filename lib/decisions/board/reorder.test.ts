import { expect, test } from "vitest";
import { checkReplay } from "@/e2e/simulation/invariants";
import { memoryStore } from "@/e2e/simulation/memory-store";
import { World } from "@/e2e/simulation/world";
import { owner } from "@/lib/core/actor";

async function boardOf(...priorities) {
  const world = new World(memoryStore(), 5000);
  await world.open({}, []);
  const call = (name, input) => world.call(owner, name, input);
  for (const priority of priorities) await call("createCard", { title: "A card", priority });
  const ready = async () => (await call("listCards", { column: "ready" })).items.map(({ key }) => key);
  return { world, call, ready };
}

test("a card keeps its place through moves, a replay and a snapshot, and takes its neighbour's priority", async () => {
  const { world, call, ready } = await boardOf(1, 2, 2, 2);
  await call("reorder", { card: "SIM-4", before: "SIM-2" });
  expect(await call("reorder", { card: "SIM-3", before: "SIM-1" })).toMatchObject({ priority: 1 });
  await call("move", { card: "SIM-4", column: "running", self: true });
  await call("move", { card: "SIM-4", column: "ready" });
  expect(await ready()).toEqual(["SIM-3", "SIM-1", "SIM-4", "SIM-2"]);
  await checkReplay(world);
});

test.each([
  ["one gap", 1],
  ["the end", 3],
])("%s takes any number of cards, and a new card still comes last", async (_, index) => {
  const { world, call, ready } = await boardOf(2, 2, 2, 2);
  const order = await ready();
  for (let turn = 0; turn < 120; turn++) {
    const [card] = order.splice(2, 1);
    await call("reorder", { card, after: order[index - 1] });
    order.splice(index, 0, card);
    expect(await ready()).toEqual(order);
  }
  await call("createCard", { title: "Last" });
  expect(await ready()).toEqual([...order, "SIM-5"]);
  await checkReplay(world);
});

test("a place that is missing, doubled, its own or in another column is refused, and changes nothing", async () => {
  const { call } = await boardOf(2, 0, 2);
  await call("move", { card: "SIM-2", column: "backlog" });
  for (const [place, refused] of [
    [{}, "invalid"],
    [{ before: "SIM-3", after: "SIM-3" }, "invalid"],
    [{ before: "SIM-1" }, "invalid"],
    [{ before: "SIM-9" }, "not_found"],
    [{ after: "SIM-2" }, "illegal_move"],
  ]) {
    expect(await call("reorder", { card: "SIM-1", ...place })).toEqual({ refused });
  }
  expect(await call("getCard", { card: "SIM-1" })).toMatchObject({ priority: 2, version: 1 });
});
