import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { startProxy } from "../support/proxy";
import { ownerToken } from "../support/server";
import { temporaryFolder } from "../support/temporary";
import { DUMMY_LOGIN, subscribe } from "./support/clients";
import { DUMMY_KEY } from "./support/model";
import { fixTheCalculator, openProduct } from "./support/product";
import { subjects } from "./support/subjects";

vi.setConfig({ testTimeout: 300_000 });

const named = (...names) => subjects.filter(({ name }) => names.includes(name));
const [claude, codex] = named("Claude Code", "Codex");
const proxyVariables = (url) => ({ HTTP_PROXY: url, HTTPS_PROXY: url, http_proxy: url, https_proxy: url });

// A client with a login also calls its maker. This keeps those calls on the machine.
let fence;
beforeAll(async () => {
  fence = await startProxy();
});
afterAll(() => fence.close());

async function subscribed(subject, context) {
  const env = { HTTPS_PROXY: fence.url, CODEX_API_KEY: DUMMY_KEY, ANTHROPIC_BASE_URL: "" };
  const product = await openProduct(subject, context, {}, { env });
  subscribe(product.home, product.model.url);
  // The server would take the model's address for a gateway's, so only the client is told it.
  const path = join(temporaryFolder("wrapper"), "claude");
  writeFileSync(path, `#!/bin/sh\nANTHROPIC_BASE_URL=${product.model.url} exec claude "$@"\n`, { mode: 0o755 });
  const settings = subject.name === claude.name ? { path } : {};
  return { ...product, settings, dispatch: () => product.dispatch(settings) };
}

const resetsAt = Math.floor(Date.now() / 1000) + 7200;
const limits = {
  "Claude Code": {
    status: 429,
    headers: {
      "anthropic-ratelimit-unified-status": "rejected",
      "anthropic-ratelimit-unified-reset": String(resetsAt),
      "anthropic-ratelimit-unified-representative-claim": "five_hour",
    },
  },
  Codex: { status: 429, body: { error: { type: "usage_limit_reached", plan_type: "plus", resets_at: resetsAt } } },
};

test.concurrent.for([
  { ...claude, variable: "ANTHROPIC_API_KEY" },
  { ...codex, variable: "CODEX_API_KEY" },
])("$name: the login pays, not a stray key, unless passEnv names that", async (subject, context) => {
  const { variable } = subject;
  const { owner, model, dispatch, events, key, settings } = await subscribed(subject, context);
  await dispatch();
  await events("turn.settled", 1);
  expect(model.requests.map(({ key }) => key)).toEqual([DUMMY_LOGIN]);
  expect((await owner.get("/agents/peer")).payer).toEqual({ kind: "login", detail: expect.stringContaining(variable) });

  const runner = { ...subject.runner(model.url), ...settings, passEnv: [variable] };
  expect((await owner.patch("/agents/peer", { runner })).payer).toMatchObject({ kind: "key" });
  await owner.post(`/cards/${key}/claim`, { agent: "peer" });
  await events("turn.settled", 2);
  expect(model.requests.at(-1).key).toBe(DUMMY_KEY);
});

test.concurrent.for([claude, codex])(
  "$name: a subscription's limit pauses it until the reset, and a peer goes on",
  async (subject, context) => {
    const { owner, model, dispatch, events, key, server } = await subscribed(subject, context);
    model.play([], limits[subject.name]);
    await dispatch();
    await events("turn.settled", 1);
    const { state, until } = await owner.get("/agents/peer");
    expect(state).toBe("limited");
    expect(Math.abs(Date.parse(until) / 1000 - resetsAt)).toBeLessThan(120);
    expect((await owner.get(`/cards/${key}`)).waitingOn).toMatch(/peer is at its limit until/);

    await server.addAgent("other", "true");
    expect((await events("lease.granted", 2))[1].data.holder).toBe("other");
  },
);

test.concurrent.for([
  { ...claude, status: 500 },
  { ...codex, status: 500 },
  { ...codex, status: 503, body: { error: { code: "server_is_overloaded" } } },
])("$name: a provider's $status is waited out", async ({ status, body, ...subject }, context) => {
  const { owner, model, dispatch, events } = await openProduct(subject, context);
  model.play([], { status, body });
  await dispatch();
  expect((await events("turn.faulted", 1))[0].data).toMatchObject({ response: "wait", fault: { outage: true } });
  expect((await owner.get("/agents/peer")).state).not.toBe("down");
});

// Only Linux has more than one address of loopback, so that the model can seem to be elsewhere.
test.runIf(process.platform === "linux").concurrent.for(named("Claude Code", "Codex", "llm (anthropic)"))(
  "$name: behind a proxy, model calls go through it, and no token of Loopboard's does",
  async (subject, context) => {
    const proxy = await startProxy();
    context.onTestFinished(proxy.close);
    const options = { env: proxyVariables(proxy.url), modelHost: "127.0.0.2" };
    const { owner, model, dispatch, key } = await openProduct(subject, context, {}, options);
    model.play(fixTheCalculator(subject));
    await dispatch();
    expect(await owner.card(key, "done")).toMatchObject({ grade: "proven" });
    expect(proxy.seen()).toContain(DUMMY_KEY);
    expect(proxy.seen()).not.toMatch(new RegExp(`lbt_|${ownerToken}`));
  },
);

function save(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

test.concurrent("Claude Code has skills, sub-agents and the web tools, and may wait for a background task", async (context) => {
  const { home, model, dispatch, events, owner, transcript } = await openProduct(claude, context);
  save(join(home, ".claude/skills/walrus/SKILL.md"), "---\nname: walrus\ndescription: Mine\n---\nTusks first.");
  const task = {
    description: "Look",
    prompt: "Count the seals.",
    subagent_type: "general-purpose",
    run_in_background: false,
  };
  model.play([
    { call: "Skill", input: { skill: "walrus" } },
    { call: "Agent", input: task },
    { say: "Seven seals." },
    { call: "Bash", input: { command: "sleep 20", run_in_background: true } },
    { say: "I wait for it." },
  ]);
  await dispatch({ silenceSeconds: 15 });
  await events("turn.settled", 1);
  expect(await events("turn.faulted")).toEqual([]);
  expect(model.requests[0].tools.map(({ name }) => name)).toEqual(expect.arrayContaining(["WebFetch", "WebSearch"]));
  expect(model.requests.at(-1).body).toMatch(/Tusks first.*Seven seals.*I wait for it/s);
  expect((await transcript()).filter(({ failed }) => failed)).toEqual([]);
  expect((await owner.get("/agents/peer")).tokens).toBe(model.requests.length * 1050);
});
