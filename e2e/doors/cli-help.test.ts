import { chmodSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import which from "which";
import { operationNames } from "@/lib/operations";
import { verbCommand } from "@/server/cli/commands/verb";
import { verbs } from "@/server/cli/verbs/table";
import { writeFiles } from "../support/repository";
import { ownerToken, startServer } from "../support/server";
import { temporaryFolder } from "../support/temporary";
import { cli } from "./support";

test("every operation is a verb in the help, which fits on a screen", async () => {
  const { stdout, exitCode } = await cli({})(["--help"]);
  expect(exitCode).toBe(0);
  expect(verbs.map(({ operation }) => operation)).toEqual(operationNames);
  expect(stdout.split(/[\s,]+/)).toEqual(expect.arrayContaining(verbs.map(({ name }) => name)));
  expect(stdout.split("\n").length).toBeLessThan(50);
  expect((await cli({})(["help", "writeback"])).stdout).toContain("Examples:\n  loopboard writeback");
});

test("the examples use only flags that their verb has", () => {
  for (const verb of verbs) {
    const known = verbCommand(verb).options.map(({ long }) => long);
    expect(known).toEqual(expect.arrayContaining(verb.examples.join(" ").match(/--[a-z-]+/g) ?? []));
  }
});

test("options with no verb are serve's", async () => {
  expect((await cli({})(["--port", "many"])).stderr).toMatch(/0 to 65535[\s\S]*loopboard serve --help/);
});

async function doctor(env: Record<string, string>, ...args: string[]) {
  const { stdout, exitCode } = await cli(env)(["doctor", "--json", ...args]);
  const lines = JSON.parse(stdout).checks.map((check) => [check.name, `${check.status}: ${check.detail}`]);
  return { exitCode, ...Object.fromEntries(lines) };
}

function pathWith(programs: Record<string, string>): string {
  const folder = temporaryFolder("bin");
  for (const [name, says] of Object.entries(programs)) {
    writeFiles(folder, { [name]: `#!/bin/sh\necho "${says}"\n` });
    chmodSync(join(folder, name), 0o755);
  }
  return folder;
}

test("doctor reports what works", async () => {
  const server = await startServer();
  onTestFinished(() => server.stop());
  const PATH = pathWith({ codex: "codex-cli 1.2.3" });
  symlinkSync(await which("git"), join(PATH, "git"));
  expect(await doctor({ PATH, LOOPBOARD_TOKEN: ownerToken }, "--data", server.dataDir)).toMatchObject({
    node: `ok: ${process.versions.node}`,
    git: expect.stringMatching(/^ok/),
    sandbox: expect.stringMatching(/^ok: .* refused a forbidden read and write/),
    data: `ok: ${server.dataDir}`,
    server: `ok: ${server.url}`,
    token: "ok: You are owner (person).",
    clients: "ok: Codex 1.2.3",
  });
  const stranger = await doctor({ PATH, LOOPBOARD_TOKEN: "wrong", LOOPBOARD_URL: server.url });
  expect(stranger).toMatchObject({ exitCode: 1, token: expect.stringMatching(/^failed: That token is not known/) });
});

test("doctor says what to do about what does not", async () => {
  const PATH = pathWith({ git: "git version 2.9.1" });
  expect(await doctor({ PATH }, "--data", join(PATH, "git", "data"))).toMatchObject({
    exitCode: 1,
    git: "failed: Loopboard needs git 2.38 or later, and found git version 2.9.1. Install it.",
    data: expect.stringMatching(/^failed: .* is a file. Pass another --data/),
    server: expect.stringMatching(/^warning: .*loopboard serve/),
    clients: expect.stringMatching(/^warning: None is on PATH/),
  });
});
