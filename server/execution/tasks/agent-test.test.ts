import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { startModel } from "@/e2e/agents/support/model";
import { rendered } from "@/lib/messages/render";
import { sandboxPolicy } from "@/lib/model/sandbox";
import { testHost } from "@/server/execution/git/testing";
import { probeRunner } from "./agent-test";

const bin = mkdtempSync(join(tmpdir(), "loopboard probe-"));
const policy = sandboxPolicy({ sandbox: { write: [bin] } });
const probe = (runner) => probeRunner(testHost(), runner, new AbortController().signal, policy).then(rendered);
const writeBack = `echo '{"summary":"s","continuation":{"type":"done"}}' > "$LOOPBOARD_WRITEBACK"`;
const write = "echo ready > ready.txt";

beforeAll(() => {
  writeFileSync(join(bin, "my-agent"), `#!/bin/sh\n${write}\n`, { mode: 0o755 });
  writeFileSync(join(bin, "plain-file"), "");
  vi.stubEnv("PATH", bin);
});
afterAll(() => {
  vi.unstubAllEnvs();
  rmSync(bin, { recursive: true });
});

const outcomes = { passes: { ok: true }, fails: { ok: false }, "shows nothing": { ok: false, inconclusive: true } };

test.each([
  ["my-agent --yes", "passes", "changed a file"],
  [`MODEL=big exec "${bin}/my-agent"`, "passes", "changed a file"],
  [`test -s "$LOOPBOARD_PACKET" && ${writeBack}`, "passes", "wrote back"],
  ["./scripts/agent.sh", "shows nothing", "not found"],
  ["echo broken; exit 1", "shows nothing", "broken"],
  ["echo ready", "shows nothing", "changed no file"],
  [`echo '{"done":true}' > "$LOOPBOARD_WRITEBACK"`, "fails", "writeback"],
  ["echo 'Invalid API key'; exit 1", "fails", "API key"],
  ["no-such-agent --yes", "fails", "no-such-agent was not found"],
  [`'${bin}/plain-file'`, "fails", "is not executable"],
  ["my-agent 'unclosed", "fails", "not valid shell"],
])("the test of the command %s %s", async (command, outcome, detail) => {
  const expected = { ...outcomes[outcome], detail: expect.stringContaining(detail) };
  expect(await probe({ kind: "shell", command })).toEqual(expected);
});

test.each([
  ["only answers", [{ say: "ready" }], false, "cannot use its tools"],
  ["does not write back", [{ run: write }], false, "did not write back"],
  ["does the task", [{ run: `${write}; ${writeBack}` }], true, "wrote back"],
])("the test of a model that %s", async (_, steps, ok, detail) => {
  const model = await startModel();
  onTestFinished(() => model.close());
  model.play(steps);
  const runner = { kind: "llm", provider: "openai-compatible", model: "scripted", baseUrl: `${model.url}/v1` };
  expect(await probe(runner)).toEqual({ ok, detail: expect.stringContaining(detail) });
});
