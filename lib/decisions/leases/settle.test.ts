import { expect, test } from "vitest";
import { memoryStore } from "@/e2e/simulation/memory-store";
import { World } from "@/e2e/simulation/world";
import { owner } from "@/lib/core/actor";

test("work that could not be saved is named to the next agent, even where the turn ended in a question", async () => {
  const world = new World(memoryStore(), 5000);
  await world.open({}, [{ name: "ada" }]);
  const ada = { kind: "agent", name: "ada" };
  const { key: card } = await world.call(owner, "createCard", { title: "A card" });
  const { lease } = await world.call(ada, "claim", { card });
  const continuation = { type: "ask", question: "Which door?" };
  await world.call(ada, "writeback", { card, fence: lease.fence, summary: "Half done.", continuation });
  await world.settle(card, { workspaceError: "The push was refused." });

  expect(await world.call(owner, "packet", { card })).toMatchObject({ lastFailure: "The push was refused." });
});
