import { expect, test } from "vitest";
import { eventually } from "../support/client";
import { useServer } from "../support/fixture";
import { testCluster } from "../support/postgres";
import { startServer } from "../support/server";

const app = useServer({ env: { LOOPBOARD_OWNER_TOKEN: "" } });

test("after kill -9 under load, every acknowledged write is there, and tokens and leases still work", async () => {
  const { goal, key } = await app.goal({}, "Held");
  const [agent, firstOwner] = [await app.server.addAgent("steady"), app.owner];
  const { lease } = await agent.post(`/cards/${key}/claim`);
  const acknowledged = new Map();
  const writers = Array.from({ length: 8 }, async (_, writer) => {
    for (let count = 0; ; count++) {
      const card = await agent.post(`/goals/${goal.key}/cards`, { title: `${writer}/${count}` }).catch(() => null);
      if (!card) return;
      acknowledged.set(card.key, card.title);
    }
  });
  await eventually(() => acknowledged.size > 200);
  app.server.process.kill("SIGKILL");
  await Promise.all(writers);
  app.server = await app.server.restart("SIGKILL");

  const stored = new Map();
  for (let cursor = "0"; cursor; ) {
    const page = await firstOwner.get(`/goals/${goal.key}/cards?limit=1000&cursor=${cursor}`);
    for (const card of page.items) stored.set(card.key, card.title);
    cursor = page.nextCursor;
  }
  expect([...acknowledged].filter(([card, title]) => stored.get(card) !== title)).toEqual([]);
  expect((await agent.post(`/cards/${key}/heartbeat`, { fence: lease.fence })).column).toBe("running");
});

test("a clean restart gives the same board", async () => {
  const { goal, keys } = await app.goal({}, "One", { title: "Two", priority: 0 }, "Three");
  await app.owner.post(`/cards/${keys[2]}/gate`, { question: "Why?" });
  const before = await app.owner.get(`/goals/${goal.key}/board`);
  app.server = await app.server.restart();
  expect(await app.owner.get(`/goals/${goal.key}/board`)).toEqual(before);
});

test.skipIf(testCluster)("a second server on the same data folder is refused", async () => {
  await expect(startServer({ dataDir: app.server.dataDir })).rejects.toThrow(`Another Loopboard, at ${app.server.url}`);
});
