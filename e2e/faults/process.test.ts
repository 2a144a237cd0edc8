import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, openSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { createServer } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { clientOf, eventually } from "../support/client";
import { processesWith } from "../support/processes";
import { git, ownRepository } from "../support/repository";
import { bin, ownerToken, startServer } from "../support/server";
import { mayWrite, temporaryFolder } from "../support/temporary";
import { Load, writesIn } from "./support/load";
import { checks, everyItem, logLines, makeProject, outcome, pause, provenBlameless, work } from "./support/project";

const secret = "correct-horse-battery-staple";

test("SIGTERM under load answers what is in flight, saves the turn's work and exits with 0; the log tells all of it", async () => {
  const first = await startServer({ env: { LOOPBOARD_LOG_LEVEL: " INFO ", DEPLOY_TOKEN: secret } });
  let server = first;
  onTestFinished(() => server.stop());
  const { owner } = server;
  const [repo, wait] = [makeProject(), pause()];
  const code = await owner.post("/goals", {
    objective: "Code",
    workspace: { repo },
    checks: checks(),
    sandbox: mayWrite(),
  });
  const board = await owner.post("/goals", { objective: "Board", quota: { turns: 100_000, concurrency: 10 } });
  const { key } = await owner.post(`/goals/${code.key}/cards`, { title: "Card" });
  await server.addAgent("ada", `${work}; ${wait.command}`);
  await owner.post(`/cards/${key}/claim`, { agent: "ada" });
  const load = new Load();
  const agent = await server.addAgent("client");
  for (let client = 0; client < 4; client++) load.repeat(() => load.cycle(agent, board.key));

  // The server has begun on this request, whose body comes only after the signal.
  const headers = { authorization: `Bearer ${ownerToken}`, "content-type": "application/json", expect: "100-continue" };
  const slow = request(`${server.url}/api/v1/goals/${code.key}/cards`, { method: "POST", headers });
  const slowReply = once(slow, "response").then(([response]) => json(response));
  slowReply.catch(() => {});
  const waiting = owner.get(`/goals/${code.key}/next?wait=60`);
  await Promise.all([once(slow, "continue"), wait.reached(), eventually(() => load.acknowledged.length > 30)]);

  const exited = once(server.process, "close");
  server.process.kill("SIGTERM");
  await eventually(() => first.output().includes("turn.settled") && first.output().includes("server.stopping"));
  slow.end(JSON.stringify({ title: "Slow", column: "backlog" }));
  expect(await slowReply).toMatchObject({ title: "Slow" });
  expect(await waiting).toHaveProperty("decision");
  expect(await exited).toEqual([0, null]);
  const own = ownRepository(first, code);
  const saved = git(own, "for-each-ref", "--format=%(objectname)", `refs/loopboard/*/turns/${key}/1`);
  expect(git(own, "show", `${saved}:src/${key}.txt`)).toBe("made");
  expect(processesWith(wait.command)).toEqual([]);

  wait.release();
  server = await server.restart();
  await load.stop();
  expect(await outcome(owner, key)).toEqual(provenBlameless);
  expect(writesIn(await everyItem(owner, `/goals/${board.key}/events`)).sort()).toEqual(load.acknowledged.sort());

  const gate = await owner.post(`/cards/${code.key}-2/gate`, { question: `Is ${secret} confidential?` });
  await owner.post(`/gates/${gate.key}/answer`, { text: "A confidential answer." });
  await server.stop();
  await eventually(() => server.output().includes("server.stopped"));
  const lines = logLines(first.output() + server.output());
  const told = lines.filter(({ goal }) => goal !== board.key);
  expect(told.filter(({ card }) => !card).map(({ event }) => event)).toEqual(
    "server.started goal.created server.stopping server.stopped server.started server.stopping server.stopped".split(
      " ",
    ),
  );
  expect(told.filter(({ card }) => card)).toMatchObject([
    { event: "lease.granted", goal: code.key, card: key, holder: "ada", fence: 1 },
    { event: "lease.ended", end: "stopped" },
    { event: "turn.settled", changed: true },
    { event: "lease.granted", fence: 2 },
    { event: "lease.ended", end: "writeback" },
    { event: "turn.settled" },
    { event: "verdict.recorded", outcome: "passed" },
    { event: "landing.started" },
    { event: "change.landed", commit: git(repo, "rev-parse", code.branch) },
    { event: "card.completed", grade: "proven" },
    { event: "gate.opened", gate: gate.key },
    { event: "gate.answered", gate: gate.key },
  ]);
  expect(JSON.stringify(lines)).not.toMatch(new RegExp([secret, ownerToken, agent.token, "confidential"].join("|")));
});

test("a second server is refused for as long as the first lives, even asleep, and no longer", async () => {
  let server = await startServer();
  onTestFinished(() => server.stop("SIGKILL"));
  const second = async () => (await startServer({ dataDir: server.dataDir })).stop();
  server.process.kill("SIGSTOP");
  await expect(second()).rejects.toThrow(`Another Loopboard, at ${server.url}, is using ${server.dataDir}`);

  // Seen from another container, the first server's process id means nothing, or names some other process.
  const claimToBe = (pid) =>
    writeFileSync(join(server.dataDir, "server.json"), JSON.stringify({ pid, url: server.url }));
  claimToBe(2 ** 22 + 1);
  await expect(second()).rejects.toThrow("Another Loopboard");
  await server.stop("SIGKILL");
  claimToBe(process.pid);
  server = await server.restart();
});

const serveArgs = (dataDir) => [bin, "serve", "--port", "0", "--data", dataDir, "--no-open"];

test("a bad log level is refused with the choices", () => {
  const env = { LOOPBOARD_LOG_LEVEL: "verbose" };
  const { status, stderr } = spawnSync(process.execPath, serveArgs(temporaryFolder("data")), { env, encoding: "utf8" });
  expect(status).toBeGreaterThan(0);
  expect(stderr).toMatch(/^loopboard: LOOPBOARD_LOG_LEVEL.*"verbose".*info, warn/);
});

test.for(["a closed pipe", ...(existsSync("/dev/full") ? ["a full disk"] : [])])(
  "logging to %s does no harm",
  async (to) => {
    const env = { LOOPBOARD_LOG_LEVEL: "info", LOOPBOARD_OWNER_TOKEN: ownerToken };
    const stderr = to === "a full disk" ? openSync("/dev/full", "w") : "pipe";
    const child = spawn(process.execPath, serveArgs(temporaryFolder("data")), {
      env,
      stdio: ["ignore", "pipe", stderr],
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    const exited = once(child, "exit");
    child.stderr?.destroy();
    const [printed] = await Promise.race([once(child.stdout, "data"), exited]);
    const owner = clientOf(/http:\S+/.exec(String(printed))[0], ownerToken);
    for (const objective of ["One", "Two"]) await owner.post("/goals", { objective });
    child.kill("SIGTERM");
    expect(await exited).toEqual([0, null]);
  },
);

test("a git remote that never answers does not hold up a shutdown", async () => {
  const stalled = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void stalled.close());
  await once(stalled, "listening");
  const server = await startServer();
  const origin = temporaryFolder("origin");
  git(origin, "clone", "-q", "--bare", makeProject(), ".");
  const workspace = { repo: `file://${origin}` };
  const goal = await server.owner.post("/goals", { objective: "Remote", workspace, checks: checks() });
  const { key } = await server.owner.post(`/goals/${goal.key}/cards`, { title: "Card" });
  await server.addAgent("ada", work);
  await server.owner.post(`/cards/${key}/claim`, { agent: "ada" });
  await server.owner.card(key, "done");
  const gate = await server.owner.post(`/goals/${goal.key}/merge`);
  const url = `http://127.0.0.1:${stalled.address().port}/stalled.git`;
  git(goal.repository, "config", `url.${url}.insteadOf`, workspace.repo);
  const reached = once(stalled, "connection");
  await server.owner.post(`/gates/${gate.key}/answer`, { option: "approve" });
  const [connection] = await reached;
  onTestFinished(() => void connection.destroy());
  await server.stop();
  expect(server.process.exitCode).toBe(0);
});
