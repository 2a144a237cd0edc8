import { afterAll, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { rendered } from "@/lib/messages/render";
import { runTurn } from "@/server/execution/runners/registry";
import { testTurn } from "@/server/execution/runners/testing";
import { picture } from "../support/attachments";
import { temporaryFolder } from "../support/temporary";
import { DUMMY_KEY, startModel } from "./support/model";

const root = temporaryFolder("providers");
const providers = ["anthropic", "openai-compatible"];
let model;

beforeAll(async () => {
  model = await startModel();
  for (const name of Object.keys(process.env)) if (name !== "PATH") vi.stubEnv(name, undefined);
  vi.stubEnv("TEST_KEY", DUMMY_KEY);
});
beforeEach(() => {
  model.requests.length = 0;
  model.refusals.length = 0;
});
afterAll(async () => {
  vi.unstubAllEnvs();
  await model.close();
});

function run(settings, turn = testTurn(root), url = model.url) {
  const usual = { kind: "llm", provider: "openai-compatible", model: "scripted", apiKeyEnv: "TEST_KEY" };
  return runTurn({ ...usual, baseUrl: `${url}/v1`, ...settings }, turn).then(rendered);
}

const longOutputs = Array.from({ length: 5 }, () => ({ run: "seq 100000" }));

test.for([
  ["anthropic", "claude-thinking", '"signature"'],
  ["openai-compatible", "claude-thinking", '"signature"'],
  ["openai-compatible", "gemini-3", '"thought_signature"'],
])("%s, %s: signatures go back, and neither a trim nor a resume breaks them", async ([provider, name, field]) => {
  const settings = { provider, model: name, historyTokens: 20_000 };
  const first = testTurn(root, { secrets: ["tiger-lily"] });
  model.play([{ run: "true" }, ...longOutputs, { run: "echo tiger-lily" }]);
  const { session } = await run(settings, first);
  expect(model.refusals).toEqual([]);
  expect(model.requests[1].body).toContain(field);
  expect(model.requests.at(-1).body).toContain(field);

  model.play([{ run: "true" }]);
  expect(await run(settings, testTurn(root, { session }))).toMatchObject({ fault: null, lastMessage: "Done." });
  expect(model.requests.at(-1).body).toContain("[redacted]");
});

test("a refusal in mid-turn leaves the pictures in, since Claude's thinking is signed together with them", async () => {
  const pictures = [{ name: "bug.png", path: "bug.png", type: "image/png", content: picture(20), seen: false }];
  model.play([{ run: "true" }, { status: 400 }]);
  const { fault } = await run({ provider: "anthropic", model: "claude-thinking" }, testTurn(root, { pictures }));
  expect(model.refusals).toEqual([]);
  expect([fault.kind, model.requests.length]).toEqual(["crash", 2]);
});

test.for(providers)("%s: a reply that is cut off is taken again, and never ends the card", async (provider) => {
  const settings = { provider, model: "claude-thinking" };
  model.play([{ run: "echo half", cutOff: true }, { say: "I have now", cutOff: true }, { say: "Whole." }]);
  const whole = await run(settings);
  expect(whole).toMatchObject({ fault: null, lastMessage: "Whole." });
  expect(whole.unfinished).toBeUndefined();
  expect(model.requests.at(-1).body).toContain("cut off");

  model.play([], { say: "I have now", cutOff: true });
  expect(await run(settings)).toMatchObject({
    lastMessage: null,
    unfinished: expect.stringContaining("maxOutputTokens"),
  });
  expect(model.refusals).toEqual([]);
});

test.for([
  ["gpt-5.5", "max_completion_tokens", 0],
  ["my-deployment", "max_completion_tokens", 1],
  ["qwen3", "max_tokens", 0],
])("%s gets its limit as %s", async ([name, field, refusals]) => {
  model.play([{ run: "true" }]);
  expect((await run({ model: name, maxOutputTokens: 900 })).fault).toBeNull();
  expect(model.requests.map(({ body }) => JSON.parse(body)[field])).toEqual([900, 900]);
  expect(model.refusals).toHaveLength(refusals);
});

test("Ollama never gets more than its context holds, and one that is too small is named", async () => {
  const prompt = `The walrus card. ${"Some detail. ".repeat(600)}`;
  const [roomy, small] = [await startModel({ ollamaContext: 12_000 }), await startModel({ ollamaContext: 4096 })];
  roomy.play(longOutputs);
  small.play(longOutputs);
  const results = [
    await run({}, testTurn(root, { prompt }), roomy.url),
    await run({}, testTurn(root, { prompt }), small.url),
  ];
  await Promise.all([roomy.close(), small.close()]);
  expect(roomy.requests.map(({ body }) => body.includes("walrus"))).toEqual(Array(6).fill(true));
  expect(results.map(({ fault }) => fault?.message)).toEqual([
    undefined,
    expect.stringMatching(/4096.*OLLAMA_CONTEXT_LENGTH/),
  ]);
  expect(small.requests).toEqual([]);
});

test.for([
  [{}, (200 * 4 + 800 * 5 + 50 * 20) / 1e6],
  [{ cacheWrite: 8 }, (200 * 4 + 800 * 8 + 50 * 20) / 1e6],
])("a write to the cache has its price: %o", async ([price, costUsd]) => {
  const turn = testTurn(root);
  model.play([{ say: "Done.", cacheWrite: 800 }]);
  await run({ provider: "anthropic", prices: { input: 4, output: 20, ...price } }, turn);
  expect(turn.events.findLast(({ type }) => type === "usage").usage).toEqual({
    inputTokens: 1000,
    outputTokens: 50,
    costUsd,
  });
});

const quota = "You exceeded your current quota, please check your plan and billing details.";
const fromGemini = { code: 429, status: "RESOURCE_EXHAUSTED", message: `${quota}\nPlease retry in 15.2s.` };

test.for([
  ["a 503 that names its wait", { status: 503, retryAfterSeconds: 120 }, "rate_limit", 120],
  ["a wait in milliseconds", { status: 429, headers: { "retry-after-ms": "30000" } }, "rate_limit", 30],
  ["Gemini's 429", { status: 429, body: [{ error: fromGemini }] }, "rate_limit", 16],
  ["OpenAI's empty account", { status: 429, body: { error: { message: quota, code: "insufficient_quota" } } }, "auth"],
])("%s takes one call", async ([, step, kind, seconds]) => {
  model.play([], step);
  const { fault } = await run({});
  expect([fault.kind, fault.retryAfterSeconds, model.requests.length]).toEqual([kind, seconds, 1]);
});

test("a Retry-After that is a date is honoured", async () => {
  model.play([], { status: 429, headers: { "retry-after": new Date(Date.now() + 3_600_000).toUTCString() } });
  expect((await run({})).fault.retryAfterSeconds).toBeGreaterThan(3000);
});
