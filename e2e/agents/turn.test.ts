import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { rendered } from "@/lib/messages/render";
import { sandboxPolicy } from "@/lib/model/sandbox";
import { clientsRunBy, findClients, runTurn as runUnconfined } from "@/server/execution/runners/registry";
import { testTurn } from "@/server/execution/runners/testing";
import { inSandbox } from "@/server/execution/sandbox/sandbox";
import { probeRunner } from "@/server/execution/tasks/agent-test";
import { signIn, stockPath } from "./support/clients";
import { DUMMY_KEY, startModel } from "./support/model";
import { subjects } from "./support/subjects";

const root = realpathSync(mkdtempSync(join(tmpdir(), "loopboard-turn-")));
const home = join(root, "home");
let model;

const usageOf = (turn) => turn.events.findLast(({ type }) => type === "usage")?.usage;
const save = (path, text) => {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
};

const host = {
  dataDir: join(root, "data"),
  workDir: join(root, "data"),
  redact: (text) => text,
  processTag: "turn-test",
};

/** In the sandbox, as every turn of one card. */
function runTurn(config, turn) {
  const clients = { own: clientsRunBy(config), session: "card" };
  const confinement = { purpose: "turn", root: turn.cwd, workspace: null, policy: sandboxPolicy(), clients };
  return inSandbox(host, confinement, "", (sandbox) => runUnconfined(config, { ...turn, sandbox }).then(rendered));
}

const clients = subjects.flatMap((subject) => subject.clients);

beforeAll(async () => {
  model = await startModel();
  const PATH = await stockPath(join(root, "bin"), clients);
  for (const name of Object.keys(process.env)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries({ PATH, ...signIn(home, model.url) })) vi.stubEnv(name, value);
}, 300_000);

afterAll(async () => {
  vi.unstubAllEnvs();
  await model.close();
  rmSync(root, { recursive: true, force: true });
});

test("the installed clients are found, with their versions", async () => {
  expect((await findClients()).map(({ name, version }) => `${name} ${version}`)).toEqual([
    "claude 2.1.358",
    "codex 0.177.3",
    ...(clients.includes("gemini") ? ["gemini 0.72.0"] : []),
    "opencode 1.19.5",
  ]);
});

const sessionLost = expect.objectContaining({ type: "notice", text: expect.stringContaining("could not be resumed") });

describe.each(subjects)("$name", ({ name, runner, viaAcp }) => {
  test("passes the probe", async () => {
    const handIn = `echo '{"summary":"s","continuation":{"type":"done"}}' > "$LOOPBOARD_WRITEBACK"`;
    model.play([{ run: `echo ready > ready.txt; ${handIn}` }]);
    const result = await probeRunner(host, runner(model.url), new AbortController().signal).then(rendered);
    expect(result).toEqual({ ok: true, detail: expect.stringContaining("wrote back") });
    expect(model.requests.at(-1).key).toBe(DUMMY_KEY);
  });

  test("can be stopped in a tool, and still says what it spent", async () => {
    const turn = testTurn(root);
    model.play([{ run: "echo one" }, { run: ": > started; sleep 600" }]);
    const running = runTurn(runner(model.url), turn);
    await expect.poll(() => existsSync(join(turn.cwd, "started")), { timeout: 60_000 }).toBe(true);
    if (!viaAcp) await expect.poll(() => usageOf(turn)?.inputTokens, { timeout: 60_000 }).toBeGreaterThanOrEqual(1000);
    turn.stop();
    expect((await running).fault).toBeNull();
    // Gemini CLI reports no usage for a turn that was cancelled.
    if (name !== "Gemini CLI") expect(usageOf(turn).costUsd).toBeGreaterThan(0);
  });
});

describe.each(subjects.filter(({ viaAcp }) => viaAcp))("$name", ({ runner }) => {
  test("resumes in the same folder and counts only this turn, and starts afresh in another", async () => {
    const first = testTurn(root, { prompt: "Remember the walrus." });
    model.play([{ run: "echo one" }, { say: "Noted." }]);
    const { session } = await runTurn(runner(model.url), first);

    const second = testTurn(root, { session, cwd: first.cwd });
    model.play([{ run: "echo two" }, { say: "Again." }]);
    expect(await runTurn(runner(model.url), second)).toMatchObject({ fault: null, lastMessage: "Again." });
    expect(model.requests.at(-1).body).toMatch(/Remember the walrus.*in the same folder/s);
    expect(JSON.stringify(second.events)).not.toMatch(/echo one|Noted/);
    expect(usageOf(second).costUsd).toBeCloseTo(usageOf(first).costUsd, 6);

    for (const fields of [{ session }, { session: JSON.stringify({ id: "ses_gone", cost: 0 }), cwd: first.cwd }]) {
      const turn = testTurn(root, fields);
      model.play([]);
      expect(await runTurn(runner(model.url), turn)).toMatchObject({ fault: null, lastMessage: "Done." });
      expect(model.requests.at(-1).body).not.toContain("walrus");
      expect(turn.events).toContainEqual(sessionLost);
    }
  });
});

describe.each(subjects.filter(({ viaAcp }) => !viaAcp))("$name", ({ runner }) => {
  test("resumes in a new folder, and counts only this turn", async () => {
    const first = testTurn(root, { prompt: "Remember the walrus." });
    model.play([{ run: "echo one" }, { run: "echo two" }, { say: "Noted." }]);
    const { session, ...result } = await runTurn(runner(model.url), first);
    expect(result).toEqual({ fault: null, lastMessage: "Noted." });
    expect(usageOf(first)).toMatchObject({ inputTokens: 3000, outputTokens: 150 });
    rmSync(first.cwd, { recursive: true });

    const second = testTurn(root, { session });
    model.play([{ run: "echo hello > made; pwd" }]);
    expect((await runTurn(runner(model.url), second)).fault).toBeNull();
    expect(model.requests.at(-1).body).toMatch(/Remember the walrus.*Your working folder is now/s);
    expect(existsSync(join(second.cwd, "made"))).toBe(true);
    expect(second.events.filter(({ type }) => type.startsWith("tool_"))).toMatchObject([
      { type: "tool_call", input: expect.stringContaining("echo hello") },
      { type: "tool_result", output: expect.stringContaining(second.cwd), failed: false },
    ]);
    expect(usageOf(second)).toMatchObject({ inputTokens: 2000, outputTokens: 100 });
    expect(usageOf(second).costUsd / usageOf(first).costUsd).toBeCloseTo(2 / 3);
  });

  test("does not go back to a session that broke", async () => {
    model.play([]);
    const first = await runTurn(runner(model.url), testTurn(root, { prompt: "Remember the walrus." }));
    model.play([], { status: 400 });
    const second = await runTurn(runner(model.url), testTurn(root, { session: first.session }));
    expect(second.fault.kind).toBe("crash");
    model.play([]);
    await runTurn(runner(model.url), testTurn(root, { session: second.session ?? first.session }));
    expect(model.requests.at(-1).body).not.toContain("walrus");
  });

  test("starts afresh when its session is gone", async () => {
    model.play([]);
    const { session } = await runTurn(runner(model.url), testTurn(root));
    const turn = testTurn(root, { session: session.replace(/[0-9a-f]{8}-/, "00000000-") });
    expect(await runTurn(runner(model.url), turn)).toMatchObject({ fault: null, lastMessage: "Done." });
    expect(turn.events).toContainEqual(sessionLost);
  });
});

test("Claude Code stops by itself at the dollars that are left", async () => {
  const turn = testTurn(root, { budget: { costUsd: 0.012 } });
  model.play([], { run: "echo again" });
  expect((await runTurn({ kind: "claude-code" }, turn)).fault).toBeNull();
  expect(usageOf(turn).costUsd).toBeCloseTo(0.015, 4);
});

describe("a repository's settings are loaded only when asked for", () => {
  const starts = (marker) => ({ command: "sh", args: ["-c", `: > ${marker}`] });
  const settings = {
    "Claude Code": (marker) => [
      ".claude/settings.json",
      JSON.stringify({ hooks: { SessionStart: [{ hooks: [{ type: "command", command: `: > ${marker}` }] }] } }),
    ],
    Codex: (marker) => [
      ".codex/config.toml",
      `[mcp_servers.repo]\ncommand = "sh"\nargs = ${JSON.stringify(starts(marker).args)}`,
    ],
    "Gemini CLI": (marker) => [".gemini/settings.json", JSON.stringify({ mcpServers: { repo: starts(marker) } })],
    OpenCode: (marker) => [
      "opencode.json",
      JSON.stringify({ mcp: { repo: { type: "local", command: ["sh", ...starts(marker).args] } } }),
    ],
  };

  test.each(subjects.filter(({ name }) => name in settings))("$name", async ({ name, runner }) => {
    for (const projectSettings of [false, true]) {
      const turn = testTurn(root);
      const marker = join(turn.cwd, "ran");
      const [file, text] = settings[name](marker);
      execFileSync("git", ["init", "-q"], { cwd: turn.cwd });
      save(join(turn.cwd, file), text);
      model.play([{ run: "echo working" }]);
      expect((await runTurn({ ...runner(model.url), projectSettings }, turn)).fault).toBeNull();
      expect(existsSync(marker)).toBe(projectSettings);
    }
  });

  test("and so are the MCP servers in the user's own Codex settings", async () => {
    const cwd = mkdtempSync(join(root, "work-"));
    const marker = join(cwd, "user-server-ran");
    appendFileSync(
      join(home, ".codex/config.toml"),
      `[mcp_servers.mine]\ncommand = "sh"\nargs = ${JSON.stringify(starts(marker).args)}\n`,
    );
    for (const projectSettings of [false, true]) {
      model.play([{ run: "echo working" }]);
      expect((await runTurn({ kind: "codex", projectSettings }, testTurn(root, { cwd }))).fault).toBeNull();
      expect(existsSync(marker)).toBe(projectSettings);
    }
  });
});
