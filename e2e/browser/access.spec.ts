import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { allowed, expectedCode, gatherCallers, probeOf, wrongCells } from "../doors/caller-table";
import { clientOf } from "../support/client";
import { ownerToken, projectRoot, startServer, type TestServer } from "../support/server";
import { everythingStored } from "../support/team";
import { startTlsProxy, type TlsProxy } from "../support/tls-proxy";
import { cardIn, drag } from "./support";

test.describe.configure({ mode: "default" });
test.use({ ignoreHTTPSErrors: true });

let proxy: TlsProxy;
let server: TestServer;
test.beforeAll(async () => {
  proxy = await startTlsProxy();
  const started = await startServer({ env: { LOOPBOARD_PUBLIC_URL: proxy.url } });
  expect(started.output()).toContain(`Sign in: ${proxy.url}/sign-in`);
  const url = /running at (\S+)/.exec(started.output())[1];
  const owner = clientOf(url, ownerToken);
  const addAgent = async (name, command) =>
    clientOf(url, (await owner.post("/agents", { name, runner: { kind: "shell", command } })).token);
  server = { ...started, url, owner, addAgent };
  proxy.upstream = Number(new URL(url).port);
});
test.afterAll(async () => {
  proxy.close();
  await server.stop();
});

function actionId(): string {
  const manifest = readFileSync(join(projectRoot, ".next/server/server-reference-manifest.json"), "utf8");
  const ids = Object.keys(JSON.parse(manifest).node);
  expect(ids).toHaveLength(1);
  return ids[0];
}

async function newCard(): Promise<{ goal: string; key: string }> {
  const { key: goal } = await server.owner.post("/goals", { objective: "Guarded" });
  return { goal, key: (await server.owner.post(`/goals/${goal}/cards`, { title: "Secret plan" })).key };
}

test("the server action admits and refuses as the table says, and takes only a person's token", async () => {
  const { goal, tokens } = await gatherCallers(server);
  const before = await everythingStored(server.owner);
  const headers = { "next-action": actionId(), origin: server.url };
  const act = async (caller, body) => {
    const reply = await fetch(server.url, {
      method: "POST",
      headers,
      body: typeof body === "string" ? body : JSON.stringify([`Bearer ${tokens[caller]}`, ...body]),
    });
    return /"code":"(\w+)"/.exec(await reply.text())?.[1];
  };
  const expected = (name, caller) =>
    ["agent", "turn", "invitee"].includes(caller) ? "unauthenticated" : expectedCode(name, caller);
  const codeOf = (name, caller) => act(caller, [name, probeOf(name, goal)]);
  expect(await wrongCells(allowed.keys(), codeOf, expected)).toEqual([]);

  const odd = [
    [],
    ["__proto__", {}],
    [{ toString: 0 }],
    ["whoami", null],
    "[broken",
    `["Bearer ${ownerToken}",${"[".repeat(99_999)}${"]".repeat(99_999)}]`,
    ["createGoal", { objective: "x".repeat(1e6) }],
  ];
  const codes = await Promise.all(odd.map((body) => act("owner", body)));
  expect(codes).toEqual(["invalid", "not_found", "invalid", "invalid", "invalid", "invalid", "too_large"]);
  expect((await fetch(`${server.url}/goals/%E0%A4%A`)).status).toBe(400);
  expect(await everythingStored(server.owner)).toEqual(before);
});

test("a page on another origin can neither read nor write, by HTTP or socket", async ({ page }) => {
  const { goal } = await newCard();
  const before = await everythingStored(server.owner);
  // Another port is the same site, and this page is even given the token: the hardest case.
  const other = createServer((_, response) => response.setHeader("content-type", "text/html").end("<p>Elsewhere"));
  await once(other.listen(0, "127.0.0.1"), "listening");

  const attempt = () =>
    page.evaluate(
      async ({ url, goal, action, authorization }) => {
        const outcome = (promise) => promise.then(String, () => "blocked");
        const send = (path, init) => fetch(url + path, { headers: { authorization }, ...init });
        const cards = `/api/v1/goals/${goal}/cards`;
        const socket = new WebSocket(`${url.replace("http", "ws")}/socket.io/?EIO=4&transport=websocket`);
        const opened = new Promise((resolve, reject) => Object.assign(socket, { onopen: resolve, onerror: reject }));
        const seen = {
          socket: await outcome(opened.then(() => "open")),
          polling: await outcome(send("/socket.io/?EIO=4&transport=polling").then(({ status }) => status)),
          read: await outcome(send(cards).then(async (reply) => (await reply.json()).items[0].title)),
        };
        await outcome(send(cards, { method: "POST", body: '{"title":"By fetch"}' }));
        const body = JSON.stringify([authorization, "createCard", { goal, title: "By action" }]);
        await outcome(
          send("/", { method: "POST", headers: { "next-action": action }, body }).then((reply) => reply.text()),
        );
        return seen;
      },
      { url: server.url, goal, action: actionId(), authorization: `Bearer ${ownerToken}` },
    );

  await page.goto(`http://127.0.0.1:${other.address().port}`);
  expect(await attempt()).toEqual({ socket: "blocked", polling: "blocked", read: "blocked" });
  const framed = page.waitForEvent("framenavigated");
  await page.setContent(`<iframe src="${server.url}/goals/${goal}"></iframe>
    <form method="post" enctype="text/plain" action="${server.url}/api/v1/goals/${goal}/cards">
      <button name='{"title":"By form' value='"}'>Send</button>
    </form>`);
  await expect((await framed).locator("body")).not.toContainText("Secret plan");
  await page.getByRole("button").click();
  await expect(page.locator("body")).toContainText("another Origin");
  other.close().closeAllConnections();
  expect(await everythingStored(server.owner)).toEqual(before);

  // The same attempts do work from the server's own origin, so it was the origin that stopped them.
  await page.goto(`${server.url}/api/v1/health`);
  expect(await attempt()).toEqual({ socket: "open", polling: "200", read: "Secret plan" });
  expect((await server.owner.get(`/goals/${goal}/cards`)).items).toHaveLength(3);
});

for (const rewritesHost of [false, true]) {
  test(`the board works behind a TLS proxy that ${rewritesHost ? "rewrites" : "keeps"} Host`, async ({ page }) => {
    proxy.rewritesHost = rewritesHost;
    const { goal, key } = await newCard();
    const { link } = await server.owner.post("/invitations", { name: `Far ${goal}` });
    expect(link).toContain(`${proxy.url}/invitation?`);
    await page.goto(link);
    await page.getByRole("button", { name: /^Join as/ }).click();
    await expect(page.getByTitle(`Signed in as Far ${goal}`)).toBeVisible();
    expect(await page.context().cookies()).toEqual([]);
    await page.goto(`${proxy.url}/goals/${goal}`);
    await drag(page, key, "backlog");
    await server.owner.card(key, "backlog");

    const offline = page.getByRole("status").filter({ hasText: "Offline" });
    const { handshakes } = proxy;
    proxy.state = "away";
    proxy.cutSockets();
    await expect.poll(() => proxy.handshakes).toBeGreaterThan(handshakes);
    await expect(offline).toBeVisible();
    proxy.state = "up";
    await expect(offline).toHaveCount(0);
    await server.owner.post(`/cards/${key}/move`, { column: "ready" });
    await expect(cardIn(page, "ready", key)).toBeVisible();
  });
}
