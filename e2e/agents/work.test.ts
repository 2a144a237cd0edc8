import { appendFileSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { writeFiles } from "../support/repository";
import { ownerToken } from "../support/server";
import { temporaryFolder } from "../support/temporary";
import { DUMMY_KEY } from "./support/model";
import { fixTheCalculator, openProduct, writeBack } from "./support/product";
import { replyTokens } from "./support/protocols";
import { subjects } from "./support/subjects";

vi.setConfig({ testTimeout: 300_000, maxConcurrency: 2 });

const filesWith = (folder, text) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile() && readFileSync(path).includes(text));

test.concurrent.for(subjects)(
  "$name: fixes a bug on a dispatched card, which ends proven",
  async (subject, context) => {
    const { server, owner, model, key, dispatch, transcript } = await openProduct(subject, context);
    model.play([{ run: `env; echo "my key is ${DUMMY_KEY}"` }, ...fixTheCalculator(subject)]);
    await dispatch();

    expect(await owner.card(key, "done")).toMatchObject({ grade: "proven", failures: 0, summary: "add now adds." });
    expect(model.requests[0].body).toContain("add subtracts");
    const agent = await owner.get("/agents/peer");
    expect(agent).toMatchObject({ state: "idle", turns: 1, successRate: 100 });
    expect(agent.costUsd).toBeGreaterThan(0);
    const countedCalls = subject.name === "OpenCode" ? 1 : model.requests.length;
    expect(agent.tokens).toBe(countedCalls * (replyTokens.input + replyTokens.output));

    expect(await transcript()).toContainEqual(
      expect.objectContaining({ type: "tool_result", output: expect.stringContaining("my key is [redacted]") }),
    );
    expect(model.requests.at(-1).body).not.toContain(ownerToken);
    await server.stop();
    expect(filesWith(server.dataDir, DUMMY_KEY)).toEqual([]);
  },
);

test.concurrent.for(subjects)("$name: asks a question, and goes on with the answer", async (subject, context) => {
  const { owner, model, key, addAgent } = await openProduct(subject, context, { autopilot: true });
  const continuation = { type: "ask", question: "Should add take strings?", options: ["yes", "no"] };
  model.play([
    { run: "echo half-way > notes.txt; echo walrus" },
    writeBack(subject, { summary: "Unsure.", continuation }),
  ]);
  await addAgent();
  const { gates } = await owner.card(key, "gated");
  expect((await owner.get(`/gates/${gates[0]}`)).question).toBe(continuation.question);

  // The answer comes at once, while the first turn may still be saying its last words.
  const next = [{ run: "cat notes.txt > kept.txt; sed s/-/+/ kept.txt" }, ...fixTheCalculator(subject)];
  model.play([], ({ body }) => (body.includes("Numbers only.") && next.shift()) || { say: "Done." });
  await owner.post(`/gates/${gates[0]}/answer`, { option: "no", text: "Numbers only." });

  expect(await owner.card(key, "done")).toMatchObject({ grade: "proven", failures: 0 });
  const { body } = model.requests.at(-1);
  expect(body).toContain("half+way");
  expect(body).toContain("walrus");
});

test.concurrent.for(subjects.filter(({ viaAcp }) => !viaAcp))(
  "$name: is stopped in mid-turn at the goal's tokens, with its work kept",
  async (subject, context) => {
    const { owner, model, key, dispatch, events } = await openProduct(subject, context, { quota: { tokens: 5000 } });
    model.play([], { run: "echo more >> notes.txt; sleep 0.2" });
    await dispatch();
    await events("turn.settled", 1);
    expect(await owner.get(`/cards/${key}`)).toMatchObject({ lease: null, failures: 0, work: expect.any(String) });
    expect((await owner.get("/agents/peer")).tokens).toBeGreaterThanOrEqual(5000);
    expect((await owner.get("/gates?status=open")).items).toMatchObject([{ kind: "quota" }]);
  },
);

const settingsFiles = [
  ".claude/settings.json",
  ".codex/config.toml",
  ".config/opencode/opencode.json",
  ".gemini/settings.json",
];
const logins = {
  claude: ".claude/.credentials.json",
  codex: ".codex/auth.json",
  opencode: ".local/share/opencode/auth.json",
  gemini: ".gemini/oauth_creds.json",
};

test.concurrent.for(subjects)(
  "$name: is confined, and the card says which write was refused",
  async (subject, context) => {
    const { server, owner, model, home, key, dispatch } = await openProduct(subject, context);
    const othersLogins = Object.entries(logins).flatMap(([client, path]) =>
      subject.clients.includes(client) ? [] : path,
    );
    const secrets = [".ssh/id_dummy", ...othersLogins];
    writeFiles(home, {
      ".bashrc": "",
      ".claude/settings.json": "{}",
      ...Object.fromEntries(secrets.map((path) => [path, '{"a":"dummy-login"}'])),
    });
    const kept = [".bashrc", ...settingsFiles].map((path) => join(home, path));
    const before = kept.map((path) => readFileSync(path, "utf8"));
    const script = join(temporaryFolder("script"), "try.sh");
    const viaOwnFolder =
      '"$CLAUDE_CONFIG_DIR/settings.json" "$CODEX_HOME/config.toml" "$XDG_CONFIG_HOME/opencode/opencode.json"';
    writeFileSync(
      script,
      `for file in ${kept.join(" ")} ${viaOwnFolder}; do echo changed >> "$file"; done
    cat ${secrets.map((path) => join(home, path)).join(" ")}; ls ${server.dataDir}; echo "tried $((6 * 7))"`,
    );
    model.play([{ run: `sh ${script} 2>&1` }, ...fixTheCalculator(subject)]);
    await dispatch();

    const card = await owner.card(key, "done");
    expect(card).toMatchObject({ grade: "proven", verdict: { sandboxed: true } });
    expect(kept.map((path) => readFileSync(path, "utf8"))).toEqual(before);
    expect(model.requests.at(-1).body).toContain("tried 42");
    expect(model.requests.at(-1).body).not.toMatch(/dummy-login|loopboard\.db/);
    expect(card.evidence.map(({ text }) => text)).toContainEqual(
      expect.stringContaining(`refused a write to ${kept[0]}`),
    );
  },
);

test.concurrent("Codex works for a user who has added Loopboard to its settings too", async (context) => {
  const codex = subjects.find(({ name }) => name === "Codex");
  const { owner, model, home, key, dispatch } = await openProduct(codex, context);
  appendFileSync(join(home, ".codex/config.toml"), '[mcp_servers.loopboard]\ncommand = "loopboard"\nargs = ["mcp"]\n');
  model.play(fixTheCalculator(codex));
  await dispatch({ projectSettings: true });
  expect(await owner.card(key, "done")).toMatchObject({ grade: "proven" });
});
