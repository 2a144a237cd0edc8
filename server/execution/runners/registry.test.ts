import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { runnerKinds } from "@/lib/model/runners";
import { findClients, runnerOf } from "./registry";

let bin;
const install = (name, script, mode = 0o755) => writeFileSync(join(bin, name), `#!/bin/sh\n${script}\n`, { mode });

beforeEach(() => {
  bin = mkdtempSync(join(tmpdir(), "loopboard-detect-"));
  vi.stubEnv("PATH", bin);
});
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(bin, { recursive: true });
});

test("finds nothing on an empty PATH", async () => {
  expect(await findClients()).toEqual([]);
});

test("lists each installed client with its version, or none where it will not say", async () => {
  install("claude", "echo '2.1.358 (Claude Code)'");
  install("codex", "echo 1.0.0", 0o644);
  install("opencode", "echo 'needs Node 22.1'; exit 1");
  expect(await findClients()).toEqual([
    {
      label: "Claude Code",
      name: "claude",
      runner: { kind: "claude-code" },
      path: `${bin}/claude`,
      version: "2.1.358",
    },
    {
      label: "OpenCode",
      name: "opencode",
      runner: { kind: "acp", preset: "opencode" },
      path: `${bin}/opencode`,
      version: null,
    },
  ]);
});

test.each(runnerKinds)("the runner %s has its module", (kind) => {
  expect(runnerOf({ kind })).toMatchObject({ kind, run: expect.any(Function) });
});
