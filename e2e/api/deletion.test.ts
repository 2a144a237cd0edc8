import { existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Sqlite from "libsql";
import pg from "pg";
import { expect, test } from "vitest";
import { adding, exported, land, load, project, work } from "../data/support";
import { cli } from "../doors/support";
import { eventually } from "../support/client";
import { useServer } from "../support/fixture";
import { databaseFor } from "../support/postgres";
import { processesWith } from "../support/processes";
import { git, makeRepository, ownRepository } from "../support/repository";
import { ownerToken } from "../support/server";
import { temporaryFolder } from "../support/temporary";

// While this file is there, git hangs before it changes a ref.
const tools = temporaryFolder("tools");
const stall = join(tools, "stall");
const hangingGit = `case "$*" in *update-ref*) while [ -e ${stall} ]; do : > ${stall}ed; sleep 0.1; done;; esac; exec /usr/bin/git "$@"`;
writeFileSync(join(tools, "git"), `#!/bin/sh\n${hangingGit}\n`, { mode: 0o755 });
const app = useServer({ env: { PATH: `${tools}:${dirname(process.execPath)}:/usr/bin:/bin` } });

const { checks, scope, files } = project;
const remove = (goal: string, headers?) => app.owner.request("DELETE", `/goals/${goal}`, undefined, headers);
const stop = (goal: string) => app.owner.patch(`/goals/${goal}`, { status: "stopped" });
const statusOf = async (path: string) => (await app.owner.request("GET", path)).status;
const filesOf = (goal: string) =>
  readdirSync(app.server.dataDir, { recursive: true }).filter((path) => new RegExp(`\\b${goal}\\b`, "i").test(path));

/** The tables that hold this text. */
async function tablesWith(text: string): Promise<string[]> {
  const url = await databaseFor(app.server.dataDir);
  const database = url ? new pg.Pool({ connectionString: url }) : new Sqlite(join(app.server.dataDir, "loopboard.db"));
  const found = [];
  for (const table of [
    '"Event"',
    '"Snapshot"',
    '"Idempotency"',
    '"Document"',
    ...(url ? ["loopboard_code.parcel"] : []),
  ]) {
    const sql = `SELECT * FROM ${table}`;
    const rows = url ? (await database.query(sql)).rows : database.prepare(sql).all();
    if (JSON.stringify(rows).includes(text)) found.push(table);
  }
  await (url ? database.end() : database.close());
  return found;
}

test("a goal is deleted whole, through a kill, and the user's repository and its other goal are as they were", async () => {
  const repo = makeRepository(files);
  const agent = await app.server.addAgent("ada");
  const { goal } = await app.goal({ objective: "Doomed", workspace: { repo }, checks, scope });
  const { goal: other } = await app.goal({ objective: "Spared", workspace: { repo }, checks, scope });
  const { verdict } = await land(app.owner, agent, goal.key, "two");
  const file = (key: string) =>
    app.owner.request("POST", `/goals/${key}/cards`, { title: key }, { "idempotency-key": key });
  const [{ body: open }, { body: spared }] = [await file(goal.key), await file(other.key)];
  await work(agent, open.key, { ...adding("three"), ".env": "A=1\n" }, "continue");
  expect((await remove(goal.key)).body).toMatchObject({
    code: "illegal_move",
    detail: expect.stringContaining("Stop"),
  });
  expect(await statusOf(`/goals/${goal.key}/deletion`)).toBe(409);
  await stop(goal.key);
  const { onlyCopies, kept } = await app.owner.get(`/goals/${goal.key}/deletion`);
  expect(onlyCopies).toEqual([expect.stringContaining("has not landed: DOOMED-2"), expect.stringContaining(".env")]);
  expect(kept.join()).toContain(goal.branch);
  const archive = await exported(app.server, goal.key);
  const users = () => [git(repo, "for-each-ref"), git(repo, "status", "--porcelain")];
  const before = users();
  const shared = ownRepository(app.server, goal);
  // A restart writes its snapshot.
  app.server = await app.server.restart();
  await eventually(
    () => statusOf(`/artifacts/${verdict.diffArtifact}`),
    (status) => status === 200,
  );

  writeFileSync(stall, "");
  remove(goal.key).catch(() => {});
  await eventually(
    async () => existsSync(`${stall}ed`) && (await statusOf(`/goals/${goal.key}`)) === 404,
    Boolean,
    5000,
  );
  await app.server.stop("SIGKILL");
  rmSync(stall);
  app.server = await app.server.restart();

  await eventually(
    () => tablesWith(goal.branch),
    ({ length }) => length === 0,
  );
  expect([filesOf(goal.key), await tablesWith("DOOMED-")]).toEqual([[], []]);
  expect(git(shared, "for-each-ref")).not.toContain(goal.branch);
  expect(users()).toEqual(before);
  for (const path of [
    `/goals/${goal.key}`,
    `/goals/${goal.key}/events`,
    `/cards/${open.key}`,
    `/artifacts/${verdict.diffArtifact}`,
  ])
    expect(await statusOf(path)).toBe(404);
  expect([(await file(goal.key)).status, (await remove(goal.key)).status]).toEqual([404, 404]);
  expect((await file(other.key)).body.key).toBe(spared.key);
  await land(app.owner, agent, other.key, "four");

  // Its key is never given out again, so an old link leads nowhere.
  expect((await app.goal({ objective: "Doomed" })).goal.key).toBe("DOOMED2");
  expect(await load(app.server, archive, { key: "DOOMED" })).toMatchObject({ status: 400, field: "key" });
  expect(await load(app.server, archive)).toMatchObject({ added: true, goal: { key: "DOOMED3" } });

  await stop(other.key);
  const deleted = await remove(other.key, { "idempotency-key": "once" });
  expect([deleted.status, existsSync(shared)]).toEqual([200, false]);
  expect(await remove(other.key, { "idempotency-key": "once" })).toEqual(deleted);
}, 60_000);

test("a long command outlives a stop, and a deletion ends it and the turn that was still stopping", async () => {
  await app.server.addAgent("slow", "trap '' TERM; sleep 7301");
  const { goal, keys } = await app.goal({ objective: "Lasting" }, "Bench", "Slow");
  await app.owner.post(`/cards/${keys[0]}/monitor`, { run: "sleep 7302" });
  await eventually(() => processesWith("7302").length);
  await stop(goal.key);
  await app.owner.patch(`/goals/${goal.key}`, { status: "active" });
  await app.owner.post(`/cards/${keys[1]}/claim`, { agent: "slow" });
  await eventually(() => processesWith("7301").length);
  expect(processesWith("7302")).not.toEqual([]);

  await stop(goal.key);
  expect((await remove(goal.key)).status).toBe(200);
  expect([processesWith("7301"), processesWith("7302"), filesOf(goal.key)]).toEqual([[], [], []]);
});

test("the command line keeps the only copy of a project unless it is told to go on", async () => {
  const run = cli({ LOOPBOARD_URL: app.server.url, LOOPBOARD_TOKEN: ownerToken });
  const { goal } = await app.goal({ objective: "Fresh", loop: "build", autopilot: false });
  await stop(goal.key);
  expect((await run(["configure-goal", goal.key, "--archived"])).exitCode).toBe(0);
  expect((await run(["goals"])).stdout).not.toContain(goal.key);
  expect((await run(["goals", "--archived"])).stdout).toContain(goal.key);
  expect((await run(["delete-goal"])).exitCode).toBe(2);
  const refused = await run(["delete-goal", goal.key]);
  expect([refused.exitCode, refused.stdout + refused.stderr]).toEqual([
    2,
    expect.stringMatching(/projects\/FRESH[\s\S]*--yes/),
  ]);
  expect((await run(["delete-goal", goal.key, "--yes"])).exitCode).toBe(0);
  expect(filesOf(goal.key)).toEqual([]);
});

test("a project that another goal works on is not deleted with the goal that made it", async () => {
  const { goal } = await app.goal({ objective: "Origin", loop: "build", autopilot: false });
  await app.goal({ objective: "Sequel", workspace: { repo: goal.workspace.repo } });
  await stop(goal.key);
  expect([(await remove(goal.key)).status, existsSync(goal.workspace.repo)]).toEqual([200, true]);
});
