import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { io } from "socket.io-client";
import { expect, onTestFinished, test } from "vitest";
import { exported } from "../data/support";
import { clientOf, eventually } from "../support/client";
import { useServer } from "../support/fixture";
import { addPerson } from "../support/team";

const app = useServer({ env: { LOOPBOARD_OWNER_TOKEN: "" } });
const as = (token) => clientOf(app.server.url, token);
const person = (name, role) => addPerson(app.server, name, role);
const statusOf = async (client) => (await client.request("GET", "/me")).status;

async function watch({ token }, goal) {
  const socket = io(app.server.url, {
    transports: ["websocket"],
    reconnection: false,
    forceNew: true,
    auth: { token },
  });
  onTestFinished(() => void socket.close());
  await new Promise((resolve, reject) => socket.on("connect", resolve).on("connect_error", reject));
  const cards = [];
  socket.on("board", (change) => cards.push(...change.cards.map(({ card }) => card)));
  await socket.emitWithAck("watch", goal);
  return { socket, cards };
}

test("an invitation works once, also in a race, and is good for nothing else", async () => {
  const { token, link } = await app.owner.post("/invitations", { name: "Mei" });
  expect(link).toBe(`${app.server.url}/invitation?token=${token}`);
  expect(await as(token).get("/invitation")).toMatchObject({ name: "Mei", role: "member", invitedBy: "owner" });
  await expect(watch({ token }, "X")).rejects.toThrow("Sign in");
  const signIn = await fetch(`${app.server.url}/sign-in?token=${token}`, { redirect: "manual" });
  expect(signIn.headers.get("location")).toBe("/?signIn=failed");

  const replies = await Promise.all([1, 2, 3, 4].map(() => as(token).request("POST", "/invitation")));
  expect(replies.map(({ status }) => status).sort()).toEqual([201, 401, 401, 401]);
  expect((await as(token).refused("/invitation")).detail).toContain("has been used");
  const mei = as(replies.find(({ status }) => status === 201).body.token);
  expect(await mei.get("/me")).toEqual({ kind: "person", name: "Mei", role: "member" });

  const again = await app.owner.post("/people/mei/links");
  expect(await as(again.token).post("/invitation")).toMatchObject({ name: "Mei", role: "member" });
  expect((await app.owner.refused("/invitations", { name: "Mei", role: "owner" })).field).toBe("name");
});

test("an invitation ends when it expires, is withdrawn, or its maker is no longer an owner", async () => {
  const olga = await person("Olga", "owner");
  const brief = await app.owner.post("/invitations", { name: "Late", ttlSeconds: 1 });
  const withdrawn = await app.owner.post("/invitations", { name: "Unwanted" });
  const backDoor = await olga.post("/invitations", { name: "Olga again", role: "owner" });
  await app.owner.request("DELETE", `/invitations/${withdrawn.id}`);
  await app.owner.patch("/people/Olga", { role: "member" });
  await eventually(async () => (await app.owner.get("/invitations")).items.length === 0);
  for (const { token } of [brief, withdrawn, backDoor])
    expect((await as(token).refused("/invitation")).status).toBe(401);
});

test("people and agents cannot share a name, and the built-in owner stays", async () => {
  await app.server.addAgent("robot");
  const sam = await person("Sam", "owner");
  for (const name of ["Robot", "owner", "Loopboard"])
    expect((await sam.refused("/invitations", { name })).field).toBe("name");
  expect((await sam.refused("/agents", { name: "sam" })).field).toBe("name");
  expect((await sam.request("DELETE", "/people/owner")).status).toBe(409);
  expect((await sam.request("PATCH", "/people/Owner", { role: "viewer" })).status).toBe(409);
  expect((await sam.request("DELETE", "/people/Sam")).status).toBe(200);
  expect([await statusOf(sam), await statusOf(app.owner)]).toEqual([401, 200]);
});

test("moves and answers carry the person's name, and a lease is its holder's alone", async () => {
  const { goal, keys } = await app.goal({}, "Mine", "Asked");
  const ana = await person("Ana", "member");
  const [hers, theirs] = [await watch(ana, goal.key), await watch(app.owner, goal.key)];
  const { lease } = await ana.post(`/cards/${keys[0]}/move`, { column: "running", self: true });
  const gate = await app.owner.post(`/cards/${keys[1]}/gate`, { question: "Which?" });
  expect((await ana.post(`/gates/${gate.key}/answer`, { text: "This" })).answer.by).toBe("Ana");
  const { items } = await app.owner.get(`/goals/${goal.key}/events`);
  expect(items.filter(({ actor }) => actor === "Ana").map(({ type }) => type)).toEqual(
    expect.arrayContaining(["card.moved", "gate.answered"]),
  );

  const said = ({ cards }) => cards.filter(({ key }) => key === keys[0]).map(({ next }) => next);
  await eventually(() => [hers, theirs].every(({ cards }) => cards.some(({ key }) => key === keys[1])));
  expect([said(hers), said(theirs)]).toEqual([["You are working on it"], ["Ana is working"]]);
  expect((await app.owner.get(`/cards/${keys[0]}`)).next).toBe("Ana is working");
  expect((await app.owner.refused(`/cards/${keys[0]}/move`, { column: "verifying" })).code).toBe("already_claimed");
  expect((await app.owner.refused(`/cards/${keys[0]}/release`, { fence: lease.fence })).code).toBe("forbidden");
});

test("a new role holds at once, and a viewer holds no card and sees no password", async () => {
  const checks = { test: "curl http://me:hunter2-hunter2@127.0.0.1/" };
  const { goal, key } = await app.goal({ checks }, "Held");
  const vik = await person("Vik", "member");
  await vik.post(`/cards/${key}/claim`);
  await app.owner.patch("/people/vik", { role: "viewer" });
  expect(await vik.get(`/cards/${key}`)).toMatchObject({ column: "ready", lease: null });
  const refusal = await vik.refused(`/cards/${key}/move`, { column: "backlog" });
  expect(refusal).toMatchObject({ status: 403, detail: expect.stringContaining("A viewer can only read") });
  for (const move of (await vik.get(`/cards/${key}/moves`)).items)
    expect(move).toMatchObject({ allowed: false, reason: refusal.detail });
  for (const path of [`/goals/${goal.key}`, `/goals/${goal.key}/events`]) {
    expect(JSON.stringify(await app.owner.get(path))).toContain("hunter2");
    expect(JSON.stringify(await vik.get(path))).not.toContain("hunter2");
  }
  await app.owner.patch("/people/vik", { role: "member" });
  expect((await vik.post(`/cards/${key}/move`, { column: "backlog" })).column).toBe("backlog");
});

/** It resolves once the server has read the headers, and so the token. */
async function begin(client, method, path) {
  const headers = { authorization: `Bearer ${client.token}`, expect: "100-continue" };
  const call = request(`${app.server.url}/api/v1${path}`, { method, headers, agent: false });
  const status = once(call, "response").then(([response]) => response.resume().statusCode);
  call.flushHeaders();
  await once(call, "continue");
  return { call, status };
}

test.for([
  ["a revoked token", (_, id) => `/tokens/${id}`, 200],
  ["a removed person", (name) => `/people/${name}`, 401],
])("%s stops at once: on a socket, a long poll and a write under way", async ([name, pathOf, otherToken]) => {
  const { goal } = await app.goal();
  const browser = await person(name, "member");
  const { id, token } = await browser.post("/tokens", { name: "Script" });
  const script = as(token);
  const { socket } = await watch(script, goal.key);
  const poll = await begin(script, "GET", `/goals/${goal.key}/next?wait=300`);
  poll.call.end();
  const write = await begin(script, "POST", `/goals/${goal.key}/cards`);

  await app.owner.request("DELETE", pathOf(name, id));
  write.call.end('{"title":"Too late"}');
  expect([await poll.status, await write.status, await statusOf(script)]).toEqual([401, 401, 401]);
  await eventually(() => socket.disconnected);
  expect(await statusOf(browser)).toBe(otherToken);
  expect((await app.owner.get(`/goals/${goal.key}/cards`)).items).toEqual([]);
});

test("tokens are listed to their person and to owners, and no secret is listed or stored", async () => {
  const [kim, lee] = [await person("Kim", "viewer"), await person("Lee", "member")];
  const keyed = { "idempotency-key": "secret" };
  const { body: made } = await kim.request("POST", "/tokens", { name: "Wall display" }, keyed);
  const { body: invitation } = await app.owner.request("POST", "/invitations", { name: "Noor" }, keyed);
  expect((await kim.get("/tokens")).items).toMatchObject([
    { id: made.id, name: "Wall display", origin: "named", usedAt: null, current: false },
    { person: "Kim", origin: "invitation", current: true },
  ]);
  expect((await lee.request("DELETE", `/tokens/${made.id}`)).status).toBe(404);
  const listed = JSON.stringify([await app.owner.get("/tokens"), await app.owner.get("/invitations")]);
  expect(listed).toContain("Wall display");
  const files = readdirSync(app.server.dataDir).filter((name) => name.startsWith("loopboard.db"));
  const stored = files.map((name) => readFileSync(join(app.server.dataDir, name), "latin1")).join();
  for (const { token } of [kim, made, invitation]) expect(listed + stored).not.toContain(token);
  expect(listed).not.toContain("hash");
});

test("signing out ends an invited browser's token, and leaves a pasted one to its other uses", async () => {
  const post = (path, headers) => fetch(app.server.url + path, { method: "POST", redirect: "manual", headers });
  const { token } = await app.owner.post("/invitations", { name: "Tam" });
  const [invited] = /lbo_[\w-]+/.exec(await (await post(`/join?token=${token}`)).text());
  expect((await post(`/join?token=${token}`)).headers.get("location")).toBe("/invitation");
  for (const [held, after] of [
    [invited, 401],
    [app.owner.token, 200],
  ]) {
    expect(await statusOf(as(held))).toBe(200);
    expect((await post("/sign-out", { authorization: `Bearer ${held}` })).status).toBe(204);
    expect(await statusOf(as(held))).toBe(after);
  }
});

/** Sent in one packet, so that they share a commit. */
async function together(...calls) {
  const socket = connect(Number(new URL(app.server.url).port), "127.0.0.1");
  onTestFinished(() => void socket.destroy());
  const written = calls.map(([{ token }, route, fields = {}]) => {
    const body = JSON.stringify(fields);
    const headers = `host: 127.0.0.1\r\nauthorization: Bearer ${token}\r\ncontent-length: ${body.length}`;
    return `${route.replace(" ", " /api/v1")} HTTP/1.1\r\n${headers}\r\n\r\n${body}`;
  });
  let replies = "";
  socket.on("data", (text) => (replies += text)).write(written.join(""));
  const statuses = () => [...replies.matchAll(/HTTP\/1.1 (\d+)/g)].map(([, status]) => Number(status));
  return eventually(statuses, ({ length }) => length === calls.length);
}

test("a write that shares its commit with its caller's removal or demotion is refused", async () => {
  const [vera, noor] = [await person("Vera", "owner"), await person("Noor", "member")];
  const { key } = await app.goal({}, "Tempting");
  const back = [vera, "POST /invitations", { name: "Vera", role: "owner" }];
  expect(await together([app.owner, "DELETE /people/Vera"], back)).toEqual([200, 401]);
  const demotion = [app.owner, "PATCH /people/Noor", { role: "viewer" }];
  expect(await together(demotion, [noor, `POST /cards/${key}/claim`])).toEqual([200, 403]);
});

test("an upload that ends after its sender was removed adds no goal", async () => {
  const [rui, { goal }] = [await person("Rui", "member"), await app.goal()];
  const archive = await exported(app.server, goal.key);
  const headers = { authorization: `Bearer ${rui.token}`, expect: "100-continue" };
  const upload = request(`${app.server.url}/api/v1/goals/load?key=LATE`, { method: "POST", headers });
  await once(upload, "continue");
  await app.owner.request("DELETE", "/people/Rui");
  const [response] = await once(upload.end(archive), "response");
  expect(response.resume().statusCode).toBe(401);
  expect((await app.owner.request("GET", "/goals/LATE")).status).toBe(404);
});

test("retiring an agent ends its turn", async () => {
  await app.server.addAgent("bot", "sleep 600");
  const { key } = await app.goal({}, "Held");
  await app.owner.post(`/cards/${key}/claim`, { agent: "bot" });
  await app.owner.request("DELETE", "/agents/bot");
  expect(await app.owner.get(`/cards/${key}`)).toMatchObject({ column: "ready", lease: null, failures: 0 });
});

test("people, roles, revocations and invitations outlive a crash", async () => {
  const [kept, gone] = [await person("Kept", "member"), await person("Gone", "member")];
  const invitation = await app.owner.post("/invitations", { name: "Later" });
  await app.owner.patch("/people/Kept", { role: "viewer" });
  await app.owner.request("DELETE", "/people/Gone");
  const earlier = app.owner;
  app.server = await app.server.restart("SIGKILL");
  expect([(await kept.get("/me")).role, await statusOf(gone), await statusOf(earlier)]).toEqual(["viewer", 401, 200]);
  expect((await as(invitation.token).post("/invitation")).name).toBe("Later");
});

test("a key in a person's command is redacted on a socket from the moment that its person is a viewer", async () => {
  const key = `ghp_${"a1B2".repeat(9)}`;
  const { goal } = await app.goal({});
  const { cards } = await watch(await person("Tove", "member"), goal.key);
  const checkHeard = async (title) => {
    await app.owner.post(`/goals/${goal.key}/cards`, { title, check: `probe ${key}` });
    return (await eventually(() => cards.find((card) => card.title === title))).check;
  };
  expect(await checkHeard("As a member")).toContain(key);
  await app.owner.patch("/people/Tove", { role: "viewer" });
  expect(await checkHeard("As a viewer")).not.toContain(key);
  await app.owner.patch("/people/Tove", { role: "member" });
  expect(await checkHeard("As a member again")).toContain(key);
});
