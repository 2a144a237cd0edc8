import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { afterAll, beforeAll, expect, test } from "vitest";
import { eventually } from "../support/client";
import { bin, ownerToken, startServer, type TestServer } from "../support/server";
import { mayWrite, temporaryFolder, writableFolder } from "../support/temporary";
import { cli, connectMcp, goalWithBug } from "./support";

let server: TestServer;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

function bridge(variables: Record<string, string>) {
  const env = { HOME: temporaryFolder("home"), LOOPBOARD_URL: server.url, ...variables };
  return connectMcp(new StdioClientTransport({ command: process.execPath, args: [bin, "mcp"], env }));
}

test("the bridge starts while the server is down, says so, and works once it is up", async () => {
  const { goal, card } = await goalWithBug(server);
  const { token } = await server.addAgent("peer");
  await server.stop();
  const { tools, use, refused } = await bridge({ LOOPBOARD_TOKEN: token });
  expect((await tools()).map(({ name }) => name)).toContain("claim");
  expect(await refused("next", { goal })).toEqual({ code: "unavailable", detail: expect.stringContaining(server.url) });

  server = await server.restart();
  const { fence } = (await use("claim", { goal })).lease;
  expect(await refused("heartbeat", { fence })).toMatchObject({ code: "invalid", field: "card" });
  expect(await refused("heartbeat", { card, fence: fence + 1 })).toMatchObject({ code: "stale_fence" });
  await use("writeback", { card, fence, summary: "Half way.", continuation: { type: "continue" } });
  expect(await server.owner.get(`/cards/${card}`)).toMatchObject({ column: "ready", summary: "Half way." });
});

test("with no token each call says what to set, and the owner's is not used instead", async () => {
  const { refused } = await bridge({ LOOPBOARD_OWNER_TOKEN: ownerToken });
  expect(await refused("goals")).toEqual({
    code: "unauthenticated",
    detail: expect.stringContaining("LOOPBOARD_TOKEN"),
  });
});

test("a turn's token needs neither card nor fence", async () => {
  const { goal, card } = await goalWithBug(server);
  await server.owner.patch(`/goals/${goal}`, { sandbox: mayWrite() });
  const file = join(writableFolder("turn"), "token");
  await server.addAgent("runner", `printf %s "$LOOPBOARD_TOKEN" > ${file}.new && mv ${file}.new ${file}; sleep 600`);
  await server.owner.post(`/cards/${card}/claim`, { agent: "runner" });
  await eventually(() => existsSync(file));
  const { tools, use } = await bridge({ LOOPBOARD_TOKEN: readFileSync(file, "utf8") });
  expect((await tools()).map(({ name }) => name)).not.toContain("claim");
  expect(await use("gate", { question: "Which way?" })).toMatchObject({ status: "open", cards: [card] });
});

test("the bridge ends when its client closes its input", async () => {
  expect(await cli({})(["mcp"])).toMatchObject({ exitCode: 0, stdout: "" });
});
