import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { eventually } from "../support/client";
import { useServer } from "../support/fixture";
import { databaseFor, query } from "../support/postgres";
import { processesWith } from "../support/processes";
import { commitFiles, git, makeRepository } from "../support/repository";
import { startServer } from "../support/server";
import { temporaryFolder, writableFolder } from "../support/temporary";
import {
  bareRemote,
  historyOf,
  loopboard,
  notesGoal,
  post,
  pretendWorker,
  printed,
  refsOf,
  runnerOf,
  startWorker,
  transcriptOf,
  WRITE_NOTE,
  workerRole,
} from "../workers/support";

const PASSPHRASE = "only-the-worker-knows-this";
const app = useServer();
const remote = bareRemote();
/** The worker's home, with a mock of Claude Code that the server lacks. */
const home = temporaryFolder("home");
const signs = writableFolder("signs");
const remoteRefs = refsOf(remote.path);
let databaseUrl, queueUrl, worker;

const SESSION = "3f2c1a9e-5b7d-4e11-9a30-6c8d2e4f7a10";
const usage = { input_tokens: 100, output_tokens: 20 };
const ask = { name: "writeback", arguments: { summary: "More to do.", continuation: { type: "continue" } } };
const mockClaude = `#!/bin/sh
echo "$@" >> ${signs}/arguments
echo '${JSON.stringify({ type: "system", subtype: "init", session_id: SESSION })}'
echo '${JSON.stringify({ type: "assistant", message: { id: "m", content: [], usage } })}'
case "$*" in *--resume*) ${WRITE_NOTE};; *) date > draft; curl -s -o /dev/null "$LOOPBOARD_URL/mcp" \\
  -H "Authorization: Bearer $LOOPBOARD_TOKEN" -H 'content-type: application/json' -H 'accept: application/json, text/event-stream' \\
  -d '${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: ask })}';; esac
echo '${JSON.stringify({ type: "result", subtype: "success", is_error: false, result: "Done." })}'
`;

beforeAll(async () => {
  databaseUrl = await databaseFor(app.server.dataDir);
  queueUrl = await workerRole(databaseUrl);
  const args = ["--capability", "GPU"];
  writeFileSync(join(home, "claude"), mockClaude, { mode: 0o755 });
  const env = { PASSPHRASE, HOME: home, PATH: `${home}:${dirname(process.execPath)}:/usr/bin:/bin` };
  worker = await startWorker({ name: "oak", server: app.server.url, queueUrl, args, env });
});
afterAll(async () => {
  await worker.stop();
  expect(refsOf(remote.path)).toBe(remoteRefs);
  expect(worker.output()).not.toContain('"level":50');
});

const waitFor = (file) => `until [ -e ${file} ]; do sleep 0.1; done`;
const placesOf = async (key) => (await historyOf(app.server, key, "card.placed")).map(({ data }) => data.worker);

async function dispatch(name, runner, { repo = remote.url, capabilities, ...fields } = {}) {
  await app.server.addAgent(name, runner, capabilities);
  const made = await notesGoal(app.server, repo, 1, fields);
  await app.owner.post(`/cards/${made.key}/claim`, { agent: name });
  return made;
}

test("a worker's role sees only the queue, and cannot take the server's place", async () => {
  const tables = await query(
    databaseUrl,
    "SELECT format('%I.%I', schemaname, tablename) AS name FROM pg_tables WHERE schemaname IN ('public', 'loopboard_code')",
  );
  expect(tables.map(({ name }) => name).join()).toMatch(/event.*token|token.*event/i);
  expect(tables).toContainEqual({ name: "loopboard_code.part" });
  const denied = [
    ...tables.flatMap(({ name }) => [`SELECT * FROM ${name}`, `DELETE FROM ${name}`]),
    "SELECT pg_try_advisory_lock(1)",
    "SELECT pg_advisory_xact_lock_shared(1)",
    "UPDATE loopboard_queue.job SET data = '{}'",
    "INSERT INTO loopboard_queue.job (name) VALUES ('x')",
  ];
  for (const sql of denied) await expect(query(queueUrl, sql), sql).rejects.toThrow("permission denied");
  await expect(startServer({ env: { LOOPBOARD_DATABASE_URL: queueUrl } })).rejects.toThrow("permission denied");
  expect((await loopboard(databaseUrl, "worker-role", "postgres")).stderr).toContain("more than the queue");
});

test("a worker redacts its own secrets from output and calls, gets the copy files, and may name its commit", async () => {
  const repo = makeRepository({ ".gitignore": ".env\n" });
  writeFileSync(join(repo, ".env"), "COLOUR=teal\n");
  const origin = temporaryFolder("origin");
  git(origin, "init", "-q", "--bare");
  git(repo, "remote", "add", "origin", origin);
  const commit = "git add -A && git -c user.name=A -c user.email=a@example.com commit -qm Note";
  const done = { summary: "Used '$PASSPHRASE'.", commit: "'$(git rev-parse HEAD)'", continuation: { type: "done" } };
  const command = `echo "Using $PASSPHRASE and $(cat .env)"; ${WRITE_NOTE} && ${commit} && ${post("writeback", done)}`;
  const { key } = await dispatch(
    "teller",
    { kind: "shell", command, passEnv: ["PASSPHRASE"] },
    {
      capabilities: ["gpu"],
      card: { needs: ["gpu"] },
      workspace: { repo, copy: [".env"] },
      checks: { lint: "grep teal .env" },
    },
  );
  const card = await app.owner.card(key, "done");
  expect(card).toMatchObject({ grade: "proven", summary: "Used [redacted]." });
  expect(await transcriptOf(app.server, key)).toContain("Using [redacted] and COLOUR=teal");
  expect(await placesOf(key)).toEqual(["oak"]);
  const lint = card.verdict.rows.find(({ name }) => name === "lint").runs[0];
  expect((await app.owner.get(`/artifacts/${lint.artifact}`)).text).toBe("$ grep teal .env\nCOLOUR=teal\n");
  expect((await app.owner.get(`/artifacts/${card.verdict.diffArtifact}`)).text).toContain(`+${key}`);
  expect(refsOf(origin)).toBe("");
  expect(existsSync(join(app.server.dataDir, "checks"))).toBe(false);

  // The user's own commits are merged and checked there too.
  const mine = commitFiles(repo, { mine: "mine\n" });
  await eventually(async () => git(repo, "rev-list", (await app.owner.get(`/goals/${card.goal}`)).tip).includes(mine));
  expect(existsSync(join(app.server.dataDir, "checks"))).toBe(false);
});

test("a client that only the worker has writes back over MCP, is metered, and resumes its session there", async () => {
  const { key, goal } = await dispatch("claude", { kind: "claude-code" });
  await app.owner.patch(`/goals/${goal.key}`, { autopilot: true });
  expect((await app.owner.card(key, "done")).grade).toBe("proven");
  const turns = readFileSync(join(signs, "arguments"), "utf8").trim().split("\n");
  expect(turns.map((line) => line.includes(`--resume ${SESSION}`))).toEqual([false, true]);
  expect((await historyOf(app.server, key, "card.written_back"))[0].data.summary).toBe("More to do.");
  expect((await app.owner.get(`/goals/${goal.key}`)).spend.tokens).toBe(240);
  expect((await app.owner.get("/workers")).items).toMatchObject([{ state: "up", clients: ["claude"] }]);
});

test("the server runs what no worker can: a missing capability or program, and hidden checks", async () => {
  const made = [
    await dispatch("needy", WRITE_NOTE, { capabilities: ["fpga"], card: { needs: ["fpga"] } }),
    await dispatch("hidden", WRITE_NOTE, { checks: { hidden: `pwd | grep -q ${basename(app.server.dataDir)}` } }),
    await dispatch("lacking", `only-elsewhere; ${WRITE_NOTE}`),
  ];
  for (const { key } of made) expect((await app.owner.card(key, "done")).grade).toBe("proven");
  const places = await Promise.all(made.map(({ key }) => placesOf(key)));
  expect(places).toEqual([[], ["oak"], ["oak", null]]);
});

test("a stop reaches the worker, and SIGTERM saves a turn's work for the next machine", async () => {
  const command = `echo turn >> log; echo "Turn $(wc -l < log) "; [ "$LOOPBOARD_FENCE" -ge 3 ] || sleep 601.${process.pid}; ${WRITE_NOTE}`;
  const { key } = await dispatch("sleeper", command);
  await printed(app.server, key, "Turn 1");
  await app.owner.post(`/cards/${key}/comments`, { text: "Hurry." });
  await printed(app.server, key, "Turn 2");
  await worker.stop();
  expect(worker.process.exitCode).toBe(0);
  expect(await app.owner.card(key, "done")).toMatchObject({ grade: "proven", failures: 0 });
  expect(await transcriptOf(app.server, key)).toContain("Turn 3");
  expect(await placesOf(key)).toEqual(["oak", "oak", null]);
  expect(processesWith(`sleep 601.${process.pid}`)).toEqual([]);
  expect((await app.owner.get("/workers")).items).toMatchObject([
    { name: "oak", capabilities: ["gpu"], state: "stopped" },
  ]);
});

test("kept from running tasks, the server says what a card waits for, and a job's token is good for one result", async () => {
  await app.server.stop();
  const queues = () => query(databaseUrl, "SELECT name FROM loopboard_queue.queue");
  expect(await queues()).not.toEqual([]);
  const { dataDir, url } = app.server;
  app.server = await startServer({ dataDir, port: Number(new URL(url).port), env: { LOOPBOARD_WORKERS_ONLY: "1" } });
  expect(await queues()).toEqual([]);
  const fields = { capabilities: ["gpu"], card: { needs: ["gpu"] }, quota: { turnSeconds: 1 } };
  const { key, goal } = await dispatch("patient", WRITE_NOTE, fields);
  const { lease } = await app.owner.card(key, ({ next }) => next === "Waits for a worker with gpu");
  const later = await app.owner.card(
    key,
    (card) => Date.parse(card.lease?.expiresAt) > Date.parse(lease.expiresAt) + 1000,
  );
  expect(later.lease.fence).toBe(1);
  await app.owner.patch(`/goals/${goal.key}`, { quota: { turnSeconds: 60 } });

  // This test plays the worker.
  await pretendWorker(queueUrl, ["gpu"]);
  const [{ id, data }] = await eventually(
    () => query(queueUrl, "SELECT id, data FROM loopboard_queue.job"),
    (rows) => rows.length,
  );
  expect(Object.keys(data)).toEqual(["token"]);
  const call = async (name, body, token = data.token) => {
    const headers = { authorization: `Bearer ${token}` };
    return (await app.owner.request("POST", `/jobs/${id}/${name}`, { worker: "mock", ...body }, headers)).status;
  };
  expect(await call("start", { holds: [] }, app.owner.token)).toBe(401);
  expect((await app.owner.request("GET", "/goals", undefined, { authorization: `Bearer ${data.token}` })).status).toBe(
    401,
  );
  expect(await call("start", { holds: [] })).toBe(200);
  expect(await call("start", { holds: [], worker: "other" })).toBe(401);
  const beat = (artifact) =>
    call("beat", { begun: false, usage: null, output: [{ seq: 1, artifact, text: "once\n" }] });
  expect([await beat(`${goal.key}.check.x`), await beat(later.transcript), await beat(later.transcript)]).toEqual([
    400, 200, 200,
  ]);
  expect(await transcriptOf(app.server, key)).toBe("once\n");
  expect(await call("report", { report: { type: "done", result: { ending: "well" } } })).toBe(400);
  expect(await call("report", { report: { type: "unable", detail: "No disk." } })).toBe(200);
  expect(await call("report", { report: { type: "failed", detail: "Late." } })).toBe(401);
  await app.owner.card(key, ({ next }) => next.endsWith("mock could not: No disk."));
  await query(databaseUrl, "DELETE FROM loopboard_queue.worker WHERE name = 'mock'");

  await app.owner.post(`/cards/${key}/comments`, { text: "Take your time." });
  worker = await worker.again();
  expect(await app.owner.card(key, "done")).toMatchObject({ grade: "proven", failures: 0 });
  expect(await app.owner.post("/agents/patient/test")).toMatchObject({ ok: true });
});

test("a turn and a long command outlive a failover to a server that has to rebuild its clone", async () => {
  const marks = writableFolder("marks");
  const watch = { type: "monitor", run: `echo started >> ${marks}/runs; ${waitFor(`${marks}/go`)}; cat out/model` };
  const train = `mkdir -p out; echo weights > out/model; ${post("writeback", { summary: "Training.", continuation: watch })}`;
  const long = await dispatch("trainer", train, { agentCommands: "allow" });
  const { goal, keys } = await notesGoal(app.server, remote.url, 2);
  const done = post("writeback", { summary: "Outlived it.", continuation: { type: "done" } });
  await app.server.addAgent(
    "lasting",
    `case $LOOPBOARD_CARD in *-2) echo "Waiting "; ${waitFor(`${marks}/gone`)};; esac; ${WRITE_NOTE}; ${done}`,
  );
  for (const key of keys) await app.owner.post(`/cards/${key}/claim`, { agent: "lasting" });
  await app.owner.card(keys[0], "done");
  await printed(app.server, keys[1], "Waiting");
  await eventually(() => existsSync(join(marks, "runs")));

  const { dataDir, url } = app.server;
  await app.server.stop("SIGKILL");
  rmSync(dataDir, { recursive: true });
  writeFileSync(join(marks, "gone"), "");
  // The worker's own connections go too, as when PostgreSQL restarts.
  await query(
    databaseUrl,
    `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = '${new URL(queueUrl).username}'`,
  );
  app.server = await startServer({ port: Number(new URL(url).port), env: { LOOPBOARD_DATABASE_URL: databaseUrl } });

  expect(await app.owner.card(keys[1], "done")).toMatchObject({ grade: "proven", summary: "Outlived it." });
  expect(await historyOf(app.server, keys[1], "lease.granted")).toHaveLength(1);
  const { repository, branch } = await app.owner.get(`/goals/${goal.key}`);
  expect(repository).toContain(app.server.dataDir);
  expect(git(repository, "ls-tree", "--name-only", `${branch}:notes`).split("\n")).toEqual(keys);

  expect(await runnerOf(app.server, long.key, "long")).toBe("oak");
  writeFileSync(join(marks, "go"), "");
  const { evidence } = await app.owner.card(long.key, "ready");
  expect(evidence.at(-1)).toMatchObject({ exitCode: 0, output: "weights\n" });
  expect(readFileSync(join(marks, "runs"), "utf8")).toBe("started\n");

  await app.owner.post(`/cards/${long.key}/monitor`, { command: "cat out/model; pwd", everySeconds: 60 });
  await app.owner.card(long.key, (card) => card.evidence.at(-1).output.startsWith(`weights\n${worker.dataDir}`));
  // The jobs since then have told the worker which cards are closed.
  await eventually(() => !existsSync(join(worker.dataDir, "worktrees", branch.split("/")[1], keys[0])));
});

test("a worker that stops while no server answers keeps the turn's edits, and hands them in once both are back", async () => {
  const command = `[ -e draft ] || { echo draft > draft; echo "Drafted "; sleep 600; }; ${WRITE_NOTE}`;
  const { key } = await dispatch("drafter", command);
  await printed(app.server, key, "Drafted");
  const { dataDir, url } = app.server;
  await app.server.stop("SIGKILL");
  await worker.stop();
  app.server = await startServer({
    dataDir,
    port: Number(new URL(url).port),
    env: { LOOPBOARD_DATABASE_URL: databaseUrl },
  });
  worker = await worker.again();
  const card = await app.owner.card(key, "done");
  expect([card.failures, card.verdict.files]).toEqual([0, ["draft", `notes/${key}`]]);
});

test("a worker that is set up wrongly says what to do", async () => {
  const start = (url, server = app.server.url) =>
    loopboard(url, "worker", "--server", server, "--data", temporaryFolder("worker"));
  const [unset, address, stranger] = await Promise.all([
    start(""),
    start(queueUrl, "board:4870"),
    start(queueUrl.replace("worker_", "nobody_")),
  ]);
  expect(unset.stderr).toContain("Set LOOPBOARD_DATABASE_URL");
  expect(address.stderr).toContain("Give the server's address");
  expect(stranger.stderr).toContain("PostgreSQL refused the worker");
});
