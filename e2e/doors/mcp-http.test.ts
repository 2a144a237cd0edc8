import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { afterAll, beforeAll, expect, test } from "vitest";
import { eventually } from "../support/client";
import { calculator, writeFiles } from "../support/repository";
import { ownerToken, startServer, type TestServer } from "../support/server";
import { mayWrite, writableFolder } from "../support/temporary";
import { connectMcp, goalWithBug } from "./support";

let server: TestServer;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

function connect(token: string) {
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  return connectMcp(new StreamableHTTPClientTransport(new URL("/mcp", server.url), { requestInit }));
}

test("an agent finds a goal, fails a check, reads why, and then proves its fix", async () => {
  const { goal, card } = await goalWithBug(server);
  const { client, use, refused } = await connect((await server.addAgent("peer")).token);
  expect(client.getServerVersion()?.name).toBe("loopboard");
  expect((await use("goals")).items).toContainEqual(expect.objectContaining({ key: goal, objective: "Sums" }));
  expect(await use("next", { goal })).toMatchObject({ decision: "run", card: { key: card } });

  const first = await use("claim", { goal });
  const { fence } = first.lease;
  expect(first.packet.card.title).toBe("add subtracts");
  expect(await use("heartbeat", { card, fence })).toMatchObject({ column: "running" });
  writeFiles(first.workspace.path, calculator.falseFix);
  await use("writeback", { card, fence, ...calculator.done });
  await server.owner.card(card, (seen) => seen.failures === 1);
  expect(JSON.stringify((await use("card", { card })).verdict)).toContain("adds two numbers");
  expect(await refused("heartbeat", { card, fence })).toMatchObject({ code: "stale_fence" });

  const second = await use("claim", { card });
  writeFiles(second.workspace.path, calculator.fix);
  await use("writeback", { card, fence: second.lease.fence, ...calculator.done });
  await server.owner.card(card, "done");
  expect(await use("card", { card })).toMatchObject({ grade: "proven", verdict: { outcome: "passed" } });
});

test("an agent files a card, releases it and asks about it, and no token can answer over MCP", async () => {
  const goal = (await server.owner.post("/goals", { objective: "Notes" })).key;
  const { use, refused } = await connect((await server.addAgent("asker")).token);
  const card = (await use("file_card", { goal, title: "Write them" })).key;
  await use("release", { card, fence: (await use("claim", { card })).lease.fence });
  const { lease } = await use("claim", { card });
  const gate = await use("gate", { card, fence: lease.fence, question: "How long?", options: ["short", "long"] });
  expect(await use("claim", { goal })).toMatchObject({ decision: "ask" });
  expect(await refused("claim")).toMatchObject({ code: "invalid", field: "card" });
  expect(await refused("writeback", { card })).toMatchObject({ code: "invalid", field: "summary" });

  const asOwner = await connect(ownerToken);
  expect(await asOwner.refused("answer", { gate: gate.key, option: "short" })).toMatchObject({ code: "not_found" });
  expect((await use("cards", { goal })).items).toMatchObject([{ key: card, column: "gated" }]);
});

test("an agent proposes a goal, plays a role, and is told plainly when its result is refused", async () => {
  const { use, tools } = await connect((await server.addAgent("player")).token);
  const goal = (await use("propose_goal", { objective: "Count words", autopilot: false })).key;
  const [start] = (await use("loop", { goal })).questions;
  await server.owner.post(`/gates/${start.key}/answer`, { option: "start" });
  const play = async (result) => {
    const { card, lease, packet } = await use("claim", { goal });
    expect(packet).toMatchObject({ role: "goal", resultExample: { criteria: [{}] } });
    return use("writeback", {
      card: card.key,
      fence: lease.fence,
      summary: "Terms.",
      continuation: { type: "done" },
      result,
    });
  };
  expect(await play({ objective: "Count" })).toMatchObject({
    resultRefused: expect.stringContaining("criteria"),
    column: "ready",
  });
  const accepted = await play({ objective: "Count", criteria: [{ text: "It counts", check: "true" }] });
  expect([accepted.column, accepted.resultRefused]).toEqual(["done", undefined]);
  expect((await use("loop", { goal })).phase).toBe("approving");
  expect((await tools()).find(({ name }) => name === "writeback").inputSchema.properties.result).toMatchObject({
    type: "object",
  });

  const invented = { title: "It leaks", location: "src/add.js:1", symbols: ["parseSum"], repro: "false" };
  expect((await use("finding", { goal: (await goalWithBug(server)).goal, ...invented })).status).toBe("discarded");
  const handed = await use("propose_goal", { objective: "Count lines" });
  expect((await use("loop", { goal: handed.key, wait: 50 })).stalled).toContain("No agent has a runner");
});

test("a turn sees only its card's tools, and need name neither card nor fence", async () => {
  const { goal, card } = await goalWithBug(server);
  const other = await goalWithBug(server);
  await server.owner.patch(`/goals/${goal}`, { sandbox: mayWrite() });
  const file = join(writableFolder("turn"), "token");
  await server.addAgent("runner", `printf %s "$LOOPBOARD_TOKEN" > ${file}.new && mv ${file}.new ${file}; sleep 600`);
  await server.owner.post(`/cards/${card}/claim`, { agent: "runner" });
  await eventually(() => existsSync(file));
  const { tools, use, refused } = await connect(readFileSync(file, "utf8"));

  const offered = await tools();
  expect(offered.map(({ name }) => name)).toEqual(["packet", "heartbeat", "writeback", "gate", "release", "card"]);
  expect(offered.find(({ name }) => name === "writeback")?.inputSchema.required).toEqual(["summary", "continuation"]);
  expect((await use("packet")).card.key).toBe(card);
  expect(await refused("card", { card: other.card })).toMatchObject({ code: "forbidden" });
  expect(await refused("claim", { goal: other.goal })).toMatchObject({ code: "forbidden" });
  await use("writeback", { summary: "Stuck.", continuation: { type: "ask", question: "Which way?" } });
  await server.owner.card(card, "gated");
});

test("input schemas are plain objects, and the whole list is small", async () => {
  const tools = await (await connect(ownerToken)).tools();
  for (const { inputSchema } of tools) expect(inputSchema).toMatchObject({ type: "object", properties: {} });
  expect(JSON.stringify(tools)).not.toMatch(/"(\$ref|\$schema|oneOf|allOf|const|prefixItems)"/);
  expect(JSON.stringify(tools).length).toBeLessThan(16_000);
});

test("a request without a known token is refused", async () => {
  await expect(connect("wrong")).rejects.toThrow(/not known/);
});
