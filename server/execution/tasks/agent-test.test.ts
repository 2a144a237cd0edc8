import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { rendered } from "@/lib/messages/render";
import { sandboxPolicy } from "@/lib/model/sandbox";
import { testHost } from "@/server/execution/git/testing";
import { probeRunner } from "./agent-test";

const bin = mkdtempSync(join(tmpdir(), "loopboard probe-"));
const probe = (command) =>
  probeRunner(
    testHost(),
    { kind: "shell", command },
    new AbortController().signal,
    sandboxPolicy({ sandbox: { write: [bin] } }),
  ).then(rendered);

beforeAll(() => {
  writeFileSync(join(bin, "my-agent"), `#!/bin/sh\n: > '${bin}/ran'\n`, { mode: 0o755 });
  writeFileSync(join(bin, "plain-file"), "");
  vi.stubEnv("PATH", bin);
});
afterAll(() => {
  vi.unstubAllEnvs();
  rmSync(bin, { recursive: true });
});

test.each([
  ["my-agent --yes", true, "my-agent exists"],
  [`MODEL=big exec "${bin}/my-agent"`, true, "my-agent exists"],
  ["./scripts/agent.sh", true, "only be found in a turn"],
  ["$(my-agent) go", true, "only be found in a turn"],
  ["no-such-agent --yes", false, "no-such-agent was not found"],
  [`'${bin}/plain-file'`, false, "is not executable"],
  ["my-agent 'unclosed", false, "not valid shell"],
])("judges the command %s without running it", async (command, ok, detail) => {
  expect(await probe(command)).toEqual({ ok, detail: expect.stringContaining(detail) });
  expect(existsSync(join(bin, "ran"))).toBe(false);
});
