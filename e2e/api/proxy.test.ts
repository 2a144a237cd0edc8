import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, beforeAll, expect, test } from "vitest";
import { eventually } from "../support/client";
import { startProxy } from "../support/proxy";
import { agentThatWrites, calculator, makeRepository } from "../support/repository";
import { ownerToken, startServer } from "../support/server";

const forTools = { ALL_PROXY: "socks5://127.0.0.1:1", GOPROXY: "off", GOPRIVATE: "corp.example" };
let proxy;
let server;

beforeAll(async () => {
  proxy = await startProxy();
  server = await startServer({ env: { http_proxy: proxy.url, ...forTools } });
});
afterAll(async () => {
  await server.stop();
  proxy.close();
});

async function receiver(host, context, answer = (response) => response.end()) {
  const times = [];
  const http = createServer((request, response) => answer(response, times.push(Date.now()), request.resume()));
  await once(http.listen(0, host), "listening");
  const { id } = await server.owner.post("/webhooks", { url: `http://${host}:${http.address().port}/hook` });
  context.onTestFinished(async () => {
    await server.owner.request("DELETE", `/webhooks/${id}`);
    http.close().closeAllConnections();
  });
  return { id, times };
}

async function ask(question) {
  const { key } = await server.owner.post("/goals", { objective: question });
  await server.owner.post(`/goals/${key}/gate`, { question });
}

test("a turn's token goes straight to the server, and turns and checks get the tools' proxy settings", async () => {
  const hasSettings = Object.entries(forTools)
    .map(([name, value]) => `[ "$${name}" = ${value} ]`)
    .join(" && ");
  const whoAmI = `python3 -c 'import os, urllib.request as u; e = os.environ; u.urlopen(u.Request(e["LOOPBOARD_URL"] + "/api/v1/me", headers={"Authorization": "Bearer " + e["LOOPBOARD_TOKEN"]}))'`;
  await server.addAgent("ada", `${whoAmI} && ${hasSettings} && ${agentThatWrites(calculator.fix, calculator.done)}`);
  const goal = await server.owner.post("/goals", {
    objective: "Mend the calculator",
    workspace: { repo: makeRepository(calculator.files) },
    checks: { ...calculator.checks, lint: hasSettings },
  });
  const { key } = await server.owner.post(`/goals/${goal.key}/cards`, { title: "add subtracts", kind: "fix" });
  await server.owner.post(`/cards/${key}/claim`, { agent: "ada" });
  const ended = await eventually(
    () => server.owner.get(`/cards/${key}`),
    ({ column }) => ["done", "gated"].includes(column),
  );
  expect(proxy.seen()).toBe("");
  expect(ended.grade).toBe("proven");
});

// Only Linux has more than one address of loopback, so that a receiver can seem to be elsewhere.
test.runIf(process.platform === "linux")(
  "a webhook goes through the proxy, unless it is for this machine",
  async (context) => {
    const [far, near] = [await receiver("127.0.0.2", context), await receiver("127.0.0.1", context)];
    await ask("Which walrus?");
    await eventually(
      () => far.times.length + near.times.length,
      (count) => count === 2,
    );
    expect(proxy.seen().match(/POST http:\/\/[\d.]+/g)).toEqual(["POST http://127.0.0.2"]);
    expect(proxy.seen()).toContain("Which walrus?");
    expect(proxy.seen()).not.toContain(ownerToken);
  },
);

test("a webhook's Retry-After holds back every question", async (context) => {
  const busyAtFirst = (response, count) => response.writeHead(count === 1 ? 429 : 200, { "retry-after": "3" }).end();
  const { id, times } = await receiver("127.0.0.1", context, busyAtFirst);
  await ask("First?");
  await eventually(
    () => server.owner.get("/webhooks"),
    ({ items }) => items.find((hook) => hook.id === id).lastDelivery,
  );
  await ask("Second?");
  await eventually(
    () => times.length,
    (count) => count === 3,
  );
  expect(times[1] - times[0]).toBeGreaterThanOrEqual(2900);
});
