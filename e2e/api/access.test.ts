import { execFileSync } from "node:child_process";
import { request } from "node:http";
import { io } from "socket.io-client";
import { expect, test } from "vitest";
import { eventually } from "../support/client";
import { takeTurn, useServer } from "../support/fixture";
import { agentThatWrites, calculator, makeRepository } from "../support/repository";

const app = useServer();

function raw(path, headers = {}, method = "GET") {
  return new Promise((resolve, reject) => {
    request(app.server.url + path, { method, headers }, (response) => resolve(response.resume()))
      .on("error", reject)
      .end();
  });
}

function connect(options) {
  const socket = io(app.server.url, { transports: ["websocket"], reconnection: false, forceNew: true, ...options });
  return new Promise((resolve, reject) => socket.on("connect", () => resolve(socket)).on("connect_error", reject));
}

const signIn = (query) => fetch(`${app.server.url}/sign-in?${new URLSearchParams(query)}`, { redirect: "manual" });

test("an agent's token cannot answer a gate or set a check", async () => {
  const { goal, key } = await app.goal({}, "Guarded");
  const agent = await app.server.addAgent("ambitious");
  expect((await agent.refused(`/cards/${key}/gate`, { question: "May I?" })).code).toBe("forbidden");
  const { gates } = await takeTurn(agent, key, { type: "ask", question: "May I?", options: ["yes", "no"] });
  expect((await agent.refused(`/gates/${gates[0]}/answer`, { option: "yes" })).status).toBe(403);
  expect((await agent.request("PATCH", `/cards/${key}`, { check: "true" })).status).toBe(403);
  expect((await agent.refused(`/goals/${goal.key}/amendments`, { checks: { test: "true" } })).status).toBe(403);

  const proposed = await agent.post(`/goals/${goal.key}/cards`, { title: "Mine", check: "true" });
  expect(proposed).toMatchObject({ check: null, column: "gated" });
  await app.owner.post(`/gates/${proposed.gates[0]}/answer`, { text: "Looks fine" });
  expect(await app.owner.get(`/cards/${proposed.key}`)).toMatchObject({ check: null, column: "ready" });
  const again = await agent.post(`/goals/${goal.key}/cards`, { title: "Mine too", check: "true" });
  await app.owner.post(`/gates/${again.gates[0]}/answer`, { option: "approve" });
  expect((await app.owner.get(`/cards/${again.key}`)).check).toBe("true");
});

test("a repeated question joins the open one, and one answer frees both cards", async () => {
  const { keys } = await app.goal({}, "One", "Two");
  const first = await app.owner.post(`/cards/${keys[0]}/gate`, { question: "Which database?" });
  const second = await app.owner.post(`/cards/${keys[1]}/gate`, { question: "which  database" });
  expect(second).toMatchObject({ key: first.key, cards: keys });
  await app.owner.post(`/gates/${first.key}/answer`, { text: "SQLite" });
  for (const key of keys)
    expect((await app.owner.get(`/cards/${key}/packet`)).decisions).toMatchObject([{ text: "SQLite" }]);
});

test("agents never see the hidden check or private evidence, by HTTP or socket", async () => {
  const checks = { ...calculator.quickChecks, hidden: "echo HOLDOUT; exit 1" };
  const { goal, key } = await app.goal(
    { workspace: { repo: makeRepository(calculator.files) }, checks },
    { title: "Sum", kind: "fix" },
  );
  const evidence = [{ text: "CONFIDENTIAL", private: true }];
  const agent = await app.server.addAgent("curious", agentThatWrites(calculator.fix, { ...calculator.done, evidence }));
  const socket = await connect({ auth: { token: agent.token } });
  const heard = [];
  socket.onAny((...message) => heard.push(message));
  await socket.emitWithAck("watch", goal.key);
  await app.owner.post(`/cards/${key}/claim`, { agent: "curious" });
  const card = await app.owner.card(key, ({ failures }) => failures === 1);
  await eventually(() => JSON.stringify(heard).includes('"failures":1'));
  socket.close();

  expect(JSON.stringify(card)).toMatch(/CONFIDENTIAL.*HOLDOUT/);
  const paths = ["", "/board", "/cards", "/events?limit=1000", "/next"].map((path) => `/goals/${goal.key}${path}`);
  const seen = await Promise.all(
    [...paths, `/cards/${key}/packet?full=true`, "/gates", "/goals"].map((path) => agent.get(path)),
  );
  expect(JSON.stringify([seen, heard])).not.toMatch(/HOLDOUT|CONFIDENTIAL/);
  for (const id of [card.transcript, card.verdict.rows.find(({ name }) => name === "hidden").runs[0].artifact]) {
    expect((await agent.request("GET", `/artifacts/${id}`)).status).toBe(403);
  }
});

test("a foreign Host or Origin is refused, on HTTP and on sockets", async () => {
  const authorization = `Bearer ${app.owner.token}`;
  const origin = "http://localhost:1";
  expect((await raw("/api/v1/goals", { authorization })).statusCode).toBe(200);
  expect((await raw("/api/v1/goals", { authorization, host: "rebound.example" })).statusCode).toBe(403);
  expect((await raw("/", { authorization, host: "rebound.example" })).statusCode).toBe(403);
  expect((await raw("/api/v1/goals", { authorization, origin })).statusCode).toBe(403);
  expect((await raw("/sign-in", { origin }, "POST")).statusCode).toBe(403);
  (await connect({ extraHeaders: { authorization, origin: app.server.url } })).close();
  await expect(connect({ extraHeaders: { authorization, origin } })).rejects.toThrow();
  await expect(connect({ extraHeaders: { authorization, host: "rebound.example" } })).rejects.toThrow();
  await expect(connect({})).rejects.toThrow("Sign in");
  await expect(connect({ auth: { token: { toString: 0 } } })).rejects.toThrow("Sign in");
});

test("only a person's token signs a browser in, and no cookie is set or accepted", async () => {
  const { token } = app.owner;
  const page = await signIn({ token });
  expect([page.headers.get("set-cookie"), page.headers.get("cache-control")]).toEqual([null, "no-store"]);
  const cookie = `${/setItem\("(\w+)"/.exec(await page.text())[1]}=${token}`;
  expect((await raw("/api/v1/goals", { cookie })).statusCode).toBe(401);
  await expect(connect({ extraHeaders: { cookie, origin: app.server.url } })).rejects.toThrow("Sign in");
  const agent = await app.server.addAgent("visitor");
  expect((await signIn({ token: agent.token })).headers.get("location")).toBe("/?signIn=failed");
  const reply = await raw("/api/v1/goals");
  expect([reply.statusCode, reply.headers["content-type"]]).toEqual([401, "application/problem+json"]);
});

test("signing in keeps a place on this site, and no other", async () => {
  async function placeAfter(next, token = app.owner.token) {
    const reply = await signIn({ token, next });
    return (
      reply.headers.get("location") ?? JSON.parse(/location\.replace\((.*?)\)<\/script>/.exec(await reply.text())[1])
    );
  }
  expect(await placeAfter('/?</script>"\\#</script>')).toBe("/?%3C/script%3E%22\\#%3C/script%3E");
  expect(await placeAfter("/goals/CART?card=CART-1", "wrong")).toBe("/goals/CART?card=CART-1&signIn=failed");
  expect(await placeAfter("/goals/CART?card=CART-1&signIn=failed")).toBe("/goals/CART?card=CART-1");
  expect(await placeAfter("/购物\r\nX: y")).toBe("/%E8%B4%AD%E7%89%A9X:%20y");
  const elsewhere = ["//a.test", "/\\a.test", "/\t/a.test", "/.//a.test", "https://a.test", "javascript:1", "//", ""];
  for (const next of elsewhere) expect([next, await placeAfter(next)]).toEqual([next, "/"]);
});

test("a replaced token stops working at once, on an open socket too", async () => {
  const agent = await app.server.addAgent("leaky");
  const socket = await connect({ auth: { token: agent.token } });
  await app.owner.post("/agents/leaky/token");
  expect((await agent.request("GET", "/goals")).status).toBe(401);
  await eventually(() => socket.disconnected);
});

test("a repeated Idempotency-Key returns the first reply and changes nothing", async () => {
  const { goal } = await app.goal();
  const file = (title) =>
    app.owner.request("POST", `/goals/${goal.key}/cards`, { title }, { "idempotency-key": "once" });
  const [first, ...repeats] = await Promise.all([file("Once"), file("Once"), file("Once")]);
  expect(repeats).toEqual([first, first]);
  expect((await file("Other")).body.code).toBe("idempotency_mismatch");
  expect((await app.owner.get(`/goals/${goal.key}/cards`)).items).toHaveLength(1);
});

test("a write with no body works, and a body over the limit is refused, with or without a length", async () => {
  const { goal } = await app.goal();
  const curl = (path, ...args) =>
    JSON.parse(
      execFileSync(
        "curl",
        ["-s", "-H", `Authorization: Bearer ${app.owner.token}`, ...args, `${app.server.url}/api/v1${path}`],
        { input: " ".repeat(args.includes("@-") ? 1_100_000 : 0), encoding: "utf8" },
      ),
    );
  expect(curl(`/goals/${goal.key}/claim`, "-X", "POST").decision).toBe("wait");
  expect(curl("/goals", "--data-binary", "@-").code).toBe("too_large");
  expect(curl("/goals", "--data-binary", "@-", "-H", "Transfer-Encoding: chunked").code).toBe("too_large");
});

test("bad input is refused with the field that is wrong", async () => {
  const { goal } = await app.goal();
  const refusal = (body) => app.owner.refused(`/goals/${goal.key}/cards`, body);
  expect(await refusal({})).toMatchObject({ status: 400, code: "invalid", detail: "title: is required" });
  expect((await refusal({ title: "a", prority: 1 })).field).toBe("prority");
  expect((await refusal("{oops")).detail).toContain("not valid JSON");
  expect((await refusal(`{"title":${"[".repeat(50_000)}${"]".repeat(50_000)}}`)).detail).toContain("nested");
  expect((await app.owner.refused("/goals", { objective: "x", workspace: { repo: "/no/such/folder" } })).field).toBe(
    "workspace.repo",
  );
  expect(
    (await app.owner.post(`/goals/${goal.key.toLowerCase()}/cards`, '\ufeff{"title":"Saved by Notepad"}')).key,
  ).toBe(`${goal.key}-1`);
});
