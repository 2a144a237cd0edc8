import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "libsql";
import { expect, onTestFinished, test } from "vitest";
import { eventually } from "../support/client";
import { processesWith } from "../support/processes";
import { git } from "../support/repository";
import { startServer } from "../support/server";
import { killWhileStarting, killWithGit, logs, Phases, seeded } from "./support/kill";
import { Load, writesIn } from "./support/load";
import { checks, everyItem, logLines, makeProject, work } from "./support/project";

const KILLS = Number(process.env.LOOPBOARD_KILLS ?? 200);
const SEED = Number(process.env.LOOPBOARD_SEED ?? 1);

/** What to wait for in the server's log, and the longest time from there to the kill. */
const aims = {
  turn: { after: "lease.granted", ms: 150 },
  check: { after: "verdict.recorded", ms: 300 },
  landing: { after: "landing.started", ms: 25 },
  anywhere: { after: null, ms: 1500 },
};
const phaseNames = ["turn", "check", "landing"];

test(`${KILLS} kills under load lose nothing, repeat nothing and leave nothing behind`, {
  timeout: 120_000 + KILLS * 30_000,
}, async () => {
  const random = seeded(SEED);
  let server = await startServer({ env: { LOOPBOARD_LOG_LEVEL: "info" } });
  onTestFinished(() => server.stop());
  const { owner } = server;
  const repo = makeProject();
  // Every turn and check leaves a process behind, which only the server can end.
  const straggler = `sleep 600.${process.pid}`;
  const linger = `(${straggler} > /dev/null 2>&1 &)`;
  const quota = { turns: 1_000_000, concurrency: 10 };
  const board = await owner.post("/goals", { objective: "Board", quota });
  const code = await owner.post("/goals", {
    objective: "Code",
    workspace: { repo },
    checks: checks(linger),
    quota,
    autopilot: true,
  });
  for (const name of ["ada", "bo"]) await server.addAgent(name, `${linger}; sleep 0.05; ${work}`);

  const load = new Load();
  for (const name of ["one", "two", "three"]) {
    const agent = await server.addAgent(name);
    load.repeat(() => load.cycle(agent, board.key));
  }
  const outsider = await server.addAgent("outsider", undefined, ["outside"]);
  load.repeat(async () => load.done(owner, await load.cycle(outsider, code.key, { needs: ["outside"] })));
  for (let feeder = 0; feeder < 2; feeder++)
    load.repeat(async () => load.done(owner, await load.create(owner, code.key)));

  const tally = { kills: 0, turn: 0, check: 0, landing: 0, gitKilled: 0, alsoWhileStarting: 0 };
  const phases = new Phases();
  const errors = [];
  let [seen, startMs] = [0, 500];
  const missed = () => phaseNames.find((phase) => tally[phase] === 0);
  // A landing is over in milliseconds, so a short run goes on until each phase has been hit.
  while (tally.kills < KILLS || (missed() && tally.kills < KILLS + 20)) {
    const aim = tally.kills < KILLS ? Object.values(aims)[tally.kills % 4] : { ...aims[missed()], ms: 0 };
    const [delay, withGit, again, share] = [random() * aim.ms, random() < 0.5, random() < 0.1, random()];
    if (aim.after) await logs(server, aim.after);
    await sleep(delay);
    if (withGit) tally.gitKilled += await killWithGit(server);
    else await server.stop("SIGKILL");
    const killedAt = Date.now();
    errors.push(...logLines(server.output()).filter(({ level }) => level >= 50));
    if (again) await killWhileStarting(server, share * startMs);
    const startedAt = Date.now();
    server = await server.restart("SIGKILL");
    startMs = Date.now() - startedAt;

    const { items } = await owner.get(`/goals/${code.key}/events?limit=1000&cursor=${seen}`);
    for (const event of items.filter(({ at }) => new Date(at).getTime() <= killedAt)) {
      phases.add(event);
      seen = event.seq;
    }
    for (const [phase, underWay] of Object.entries(phases.now())) tally[phase] += Number(underWay);
    tally.alsoWhileStarting += Number(again);
    tally.kills++;
  }
  await load.stop();
  expect(missed()).toBeUndefined();

  const cards = await eventually(
    () => everyItem(owner, `/goals/${code.key}/cards`),
    (all) => all.every(({ column }) => column === "done" || column === "gated"),
  );
  expect(cards.filter(({ grade, failures }) => grade !== "proven" || failures > 0)).toEqual([]);
  expect((await owner.get("/gates?status=open")).items).toEqual([]);
  const [boardEvents, events] = await Promise.all(
    [board, code].map(({ key }) => everyItem(owner, `/goals/${key}/events`)),
  );
  expect(writesIn([...boardEvents, ...events]).sort()).toEqual(load.acknowledged.sort());
  for (const log of [boardEvents, events]) expect(log.every(({ seq }, index) => seq === index + 1)).toBe(true);
  expect(events.filter(({ type }) => type === "turn.faulted")).toEqual([]);

  const landed = events.filter(({ type }) => type === "change.landed");
  expect(landed.map(({ card }) => card).sort()).toEqual(cards.map(({ key }) => key).sort());
  const history = git(repo, "log", "--reverse", "--format=%H %s", `main..${code.branch}`).split("\n");
  expect(history.map((line) => line.split(":")[0])).toEqual(landed.map(({ card, data }) => `${data.commit} ${card}`));
  expect(git(repo, "diff", "--name-only", "main", code.branch).split("\n")).toHaveLength(2 * cards.length);

  const worktrees = () => readdirSync(join(server.dataDir, "worktrees", code.branch.replace("loopboard/", "")));
  await eventually(worktrees, (left) => left.length === 0, 30_000);
  expect(processesWith(straggler)).toEqual([]);
  await server.stop();
  expect([...errors, ...logLines(server.output()).filter(({ level }) => level >= 50)]).toEqual([]);

  expect(git(repo, "worktree", "list").split("\n")).toHaveLength(1);
  expect(git(repo, "status", "--porcelain")).toBe("");
  git(repo, "fsck", "--full", "--strict");
  git(repo, "gc", "--quiet");
  const database = new Database(join(server.dataDir, "loopboard.db"));
  expect(database.prepare("PRAGMA integrity_check").all()).toEqual([{ integrity_check: "ok" }]);
  database.close();
  const writes = { acknowledged: load.acknowledged.length, repeated: load.repeated };
  console.log({ seed: SEED, ...tally, ...writes, landed: landed.length });
});
