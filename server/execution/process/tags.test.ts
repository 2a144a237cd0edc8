import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import which from "which";
import { startProcess } from "./run";
import { killTagged, taggedProcesses } from "./tags";

test("where ps hides the environment of system programs, as on macOS, a command is still found and ended", async (context) => {
  const bin = mkdtempSync(join(tmpdir(), "loopboard-ps-"));
  writeFileSync(join(bin, "ps"), `#!/bin/sh\nshift\nexec ${await which("ps")} axww "$@"\n`, { mode: 0o755 });
  vi.stubEnv("PATH", `${bin}:${process.env.PATH}`);
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("darwin");
  const stop = new AbortController();
  context.onTestFinished(() => {
    stop.abort();
    platform.mockRestore();
    vi.unstubAllEnvs();
    rmSync(bin, { recursive: true });
  });
  const start = (tag) =>
    startProcess({
      file: "/bin/sh",
      args: ["-c", "sleep 60; :"],
      cwd: bin,
      env: {},
      launcher: null,
      tag,
      signal: stop.signal,
    });
  const [tag, otherTag] = [`test-${randomUUID()}`, `test-${randomUUID()}`];
  const [command, other] = [start(tag), start(otherTag)];

  expect(await taggedProcesses(tag)).toContain(command.child.pid);
  await killTagged(tag);
  expect((await command.ended).exitCode).toBeNull();
  expect(await taggedProcesses(tag)).toEqual([]);
  expect(await taggedProcesses(otherTag)).toContain(other.child.pid);
  stop.abort();
  await other.ended;
  expect(await taggedProcesses(otherTag)).toEqual([]);
});
