import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { rendered } from "@/lib/messages/render";
import { runTurn } from "@/server/execution/runners/registry";
import { testTurn } from "@/server/execution/runners/testing";
import { DUMMY_KEY, startModel } from "./support/model";

const root = mkdtempSync(join(tmpdir(), "loopboard-llm-"));
let model;
let config;

beforeAll(async () => {
  model = await startModel();
  config = { kind: "llm", provider: "anthropic", model: "scripted", baseUrl: `${model.url}/v1`, apiKeyEnv: "TEST_KEY" };
  for (const name of Object.keys(process.env)) if (name !== "PATH") vi.stubEnv(name, undefined);
  vi.stubEnv("TEST_KEY", DUMMY_KEY);
});

afterAll(async () => {
  vi.unstubAllEnvs();
  await model.close();
  rmSync(root, { recursive: true, force: true });
});

const call = (name, input) => ({ call: name, input });

async function resultsOf(turn, steps, settings = {}) {
  model.play(steps);
  expect((await runTurn({ ...config, ...settings }, turn).then(rendered)).fault).toBeNull();
  return turn.events.flatMap(({ type, failed, output }) =>
    type === "tool_result" ? `${failed ? "FAILED " : ""}${output}` : [],
  );
}

test("writes, edits, reads and searches", async () => {
  const results = await resultsOf(testTurn(root), [
    call("write", { path: "src/a.txt", content: "one\ntwo\ntwo" }),
    call("edit", { path: "src/a.txt", oldText: "one", newText: "$& first" }),
    call("edit", { path: "src/a.txt", oldText: "two", newText: "" }),
    call("read", { path: "src/a.txt" }),
    call("read", { path: "." }),
    call("search", { pattern: "f.rst|'; exit 9" }),
    call("search", { pattern: "(" }),
    call("read", {}),
    { run: "echo no; exit 3" },
    call("run", { command: "sleep 600", timeoutSeconds: 1 }),
  ]);
  expect(results).toEqual([
    "Written.",
    "Edited.",
    expect.stringMatching(/^FAILED .*more than once/),
    "1\t$& first\n2\ttwo\n3\ttwo\n",
    "src/",
    "src/a.txt:1:$& first\n",
    expect.stringMatching(/^FAILED The search failed/),
    expect.stringMatching(/^FAILED Invalid input/),
    "FAILED Exit code 3.\nno\n",
    expect.stringMatching(/^FAILED Stopped/),
  ]);
});

test("an edit keeps a file's BOM and CRLF", async () => {
  const turn = testTurn(root);
  writeFileSync(join(turn.cwd, "a.txt"), "\ufeffone\r\ntwo\r\nthree\r\n");
  await resultsOf(turn, [call("edit", { path: "a.txt", oldText: "one\ntwo", newText: "1\n2" })]);
  expect(readFileSync(join(turn.cwd, "a.txt"), "utf8")).toBe("\ufeff1\r\n2\r\nthree\r\n");
});

test("the file tools stay in the worktree", async () => {
  const turn = testTurn(root);
  writeFileSync(join(root, "outside.txt"), "private");
  symlinkSync(root, join(turn.cwd, "link"));
  symlinkSync(join(root, "new.txt"), join(turn.cwd, "dangling"));
  const results = await resultsOf(turn, [
    ...["../outside.txt", join(root, "outside.txt"), "link/outside.txt"].map((path) => call("read", { path })),
    ...["../new.txt", "link/new.txt", "dangling", ".git"].map((path) => call("write", { path, content: "" })),
    call("search", { pattern: "private", path: "link" }),
    call("search", { pattern: "private" }),
  ]);
  expect(results).toEqual([...Array(8).fill(expect.stringMatching(/^FAILED /)), "No match."]);
  expect(existsSync(join(root, "new.txt"))).toBe(false);
});

test("commands do not get the key, and a printed one is not saved with the session", async () => {
  const turn = testTurn(root, { secrets: ["tiger-lily"] });
  writeFileSync(join(turn.cwd, "settings"), `${DUMMY_KEY} tiger-lily`);
  expect(await resultsOf(turn, [{ run: 'echo "[$TEST_KEY]"; cat settings' }])).toEqual([`[]\n${DUMMY_KEY} tiger-lily`]);
  const saved = readdirSync(turn.sessionDir)
    .map((name) => readFileSync(join(turn.sessionDir, name), "utf8"))
    .join();
  expect(saved).toContain("[redacted]");
  expect(saved).not.toContain(DUMMY_KEY);
  expect(saved).not.toContain("tiger-lily");
});

test("a long turn keeps its prompt and its last results, in a request of bounded size", async () => {
  const steps = Array.from({ length: 8 }, (_, index) => ({ run: `seq 1000000; echo end of ${index}` }));
  await resultsOf(testTurn(root, { prompt: "The walrus card." }), steps, { historyTokens: 20_000 });
  const { body } = model.requests.at(-1);
  expect(body.length).toBeLessThan(90_000);
  expect(JSON.parse(body).messages.slice(0, 2)).toMatchObject([
    { role: "user", content: [{ text: "The walrus card." }] },
    { role: "assistant" },
  ]);
  expect(body).toContain("1000000\\nend of 7");
});

test("a provider's passing error is tried again, and a slow tool is no hang", async () => {
  const results = await resultsOf(testTurn(root), [{ status: 503 }, { run: "sleep 4; echo late" }], {
    silenceSeconds: 3,
  });
  expect(results).toEqual(["late\n"]);
});

test("the turn ends at its limit of calls, and has no cost without prices", async () => {
  const turn = testTurn(root);
  model.play(Array(5).fill({ run: "true" }));
  const { unfinished } = await runTurn({ ...config, maxSteps: 2 }, turn).then(rendered);
  expect(turn.events.findLast(({ type }) => type === "usage").usage).toEqual({ inputTokens: 2000, outputTokens: 100 });
  expect(unfinished).toContain("limit of 2 model calls");
});

test("a missing key is named, and the provider's usual key goes to no other address", async () => {
  const { fault } = await runTurn({ ...config, apiKeyEnv: "UNSET_KEY" }, testTurn(root)).then(rendered);
  expect(fault).toEqual({ kind: "auth", message: expect.stringContaining("Set UNSET_KEY") });
  vi.stubEnv("ANTHROPIC_API_KEY", DUMMY_KEY);
  await resultsOf(testTurn(root), [], { apiKeyEnv: undefined });
  expect(model.requests.at(-1).key).toBeFalsy();
});
