import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { rendered } from "@/lib/messages/render";
import { runTurn } from "./registry";
import { testTurn } from "./testing";

const root = mkdtempSync(join(tmpdir(), "loopboard-client-"));
afterAll(() => rmSync(root, { recursive: true, force: true }));

function program(script) {
  const path = join(mkdtempSync(join(root, "bin-")), "client");
  writeFileSync(path, `#!/bin/sh\n[ "$1" = mcp ] && exit\n${script}\n`, { mode: 0o755 });
  return path;
}

describe.each([
  ["claude-code", (path) => ({ kind: "claude-code", path })],
  ["codex", (path) => ({ kind: "codex", path })],
  ["acp", (command) => ({ kind: "acp", command })],
])("a broken %s client", (_, configOf) => {
  test.each([
    ["prints garbage", `echo '<html>'; echo '{"half":'; echo '{"type":7}'; printf '\\377\\000'`, "no_output", "<html>"],
    ["prints nothing", "exit 0", "no_output", "It printed nothing"],
    ["crashes", "echo 'unknown option' >&2; exit 2", "crash", "code 2 without a readable result"],
    ["is killed", "kill -9 $$", "crash", "was killed"],
    ["is not signed in", "echo 'Error: not logged in' >&2; exit 1", "auth", "is not signed in"],
  ])("that %s", async (_, script, kind, words) => {
    const { fault } = await runTurn(configOf(program(script)), testTurn(root)).then(rendered);
    expect(fault).toEqual({ kind, message: expect.stringContaining(words) });
  });

  test("that is not installed", async () => {
    const { fault } = await runTurn(configOf(join(root, "nowhere")), testTurn(root)).then(rendered);
    expect(fault).toEqual({ kind: "missing", message: expect.stringMatching(/nowhere\. Install it/) });
  });

  test("that hangs, however much noise it makes, is stopped", async () => {
    const turn = testTurn(root);
    const path = program("echo $$ > pid; while :; do echo waiting; sleep 0.1; done");
    const { fault } = await runTurn({ ...configOf(path), silenceSeconds: 1 }, turn).then(rendered);
    expect(fault).toEqual({ kind: "hang", message: expect.stringContaining("said nothing for 1 second") });
    const pid = join(turn.cwd, "pid");
    if (existsSync(pid)) expect(() => process.kill(Number(readFileSync(pid, "utf8")), 0)).toThrow();
  });

  test("that prints one line longer than any string can be", async () => {
    const notices = [];
    const turn = testTurn(root, { emit: ({ type, text }) => type === "notice" && notices.push(text) });
    const { fault } = await runTurn(configOf(program("printf '{'; head -c 540000000 /dev/zero")), turn).then(rendered);
    expect(fault.kind).toBe("no_output");
    expect(notices).toEqual([expect.stringContaining("was left out")]);
  });
});

test("Claude Code's wait for a background task is no hang, but its silence afterwards is", async () => {
  const tasks = (list) =>
    `echo '{"type":"system","subtype":"background_tasks_changed","session_id":"s","tasks":${list}}'`;
  const path = program(`${tasks("[{}]")}; sleep 4; : > waited; ${tasks("[]")}; sleep 600`);
  const turn = testTurn(root);
  const { fault } = await runTurn({ kind: "claude-code", path, silenceSeconds: 3 }, turn);
  expect([fault.kind, existsSync(join(turn.cwd, "waited"))]).toEqual(["hang", true]);
});
