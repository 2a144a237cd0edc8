import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { io } from "socket.io-client";
import { expect, onTestFinished, test } from "vitest";
import { eventually } from "../support/client";
import { useServer } from "../support/fixture";
import { databaseFor } from "../support/postgres";
import { processesWith } from "../support/processes";
import { git } from "../support/repository";
import { writableFolder } from "../support/temporary";
import {
  bareRemote,
  historyOf,
  notesGoal,
  post,
  printed,
  refsOf,
  runnerOf,
  startWorker,
  WRITE_NOTE,
  workerRole,
} from "../workers/support";

const CARDS = 60;
/** Told from any other sleep on this machine by its length. */
const HANG = `sleep 600.${process.pid}`;
const hanging = () => processesWith(HANG).filter((row) => /^\S+\s+sleep/.test(row.trim()));
const app = useServer({ env: { LOOPBOARD_WORKERS_ONLY: "1" } });

test(`three workers prove ${CARDS} cards, though one is killed in a turn and one in a check`, async () => {
  const { server, owner } = app;
  const queueUrl = await workerRole(await databaseFor(server.dataDir));
  const workers = await Promise.all(
    ["ash", "birch", "cedar"].map((name) => startWorker({ name, server: server.url, queueUrl })),
  );
  onTestFinished(() => Promise.all(workers.map((worker) => worker.stop())));
  const named = (name) => workers.find((worker) => worker.name === name);
  const socket = io(server.url, { auth: { token: owner.token }, transports: ["websocket"] });
  onTestFinished(() => socket.close());
  const grown = new Set();
  socket.on("artifact", ({ id }) => grown.add(id));
  await eventually(() => socket.connected);

  // The first turn of card 1 says "done" and then hangs, so its work is nowhere but on its worker.
  const done = post("writeback", { summary: "Done.", continuation: { type: "done" } });
  const marks = writableFolder("marks");
  const hang = `echo draft > draft; echo "Half way there "; until [ -e ${marks}/go ]; do sleep 0.1; done; ${done}; touch ${marks}/said; ${HANG}`;
  await server.addAgent(
    "scribe",
    `case "$LOOPBOARD_CARD/$LOOPBOARD_FENCE" in *-1/1) ${hang};; *-2/1) echo "Stuck "; ${HANG};; esac; ${WRITE_NOTE}`,
  );
  const remote = bareRemote();
  const remoteRefs = refsOf(remote.path);
  // The first check of all hangs too.
  const checks = { lint: `if mkdir ${marks}/checked; then echo hangs; ${HANG}; fi` };
  const { goal, keys } = await notesGoal(server, remote.url, CARDS, { checks, quota: { concurrency: 6 } });
  await owner.post(`/cards/${keys[0]}/claim`, { agent: "scribe" });

  await printed(server, keys[0], "Half way there");
  const running = await owner.get(`/cards/${keys[0]}`);
  expect(running.column).toBe("running");
  await eventually(() => grown.has(running.transcript));
  const first = named(await runnerOf(server, keys[0]));
  writeFileSync(join(marks, "go"), "");
  await eventually(() => existsSync(join(marks, "said")));
  await first.stop("SIGKILL");

  // The second victim dies with a turn that has said nothing, and with the check if that is its too.
  await owner.patch(`/goals/${goal.key}`, { autopilot: true });
  await printed(server, keys[1], "Stuck");
  const checking = await eventually(async () =>
    (await owner.get(`/goals/${goal.key}/queue`)).runs.find(({ output }) => output.includes("hangs")),
  );
  const victims = [...new Set([await runnerOf(server, keys[1]), checking.worker])].map(named);
  for (const victim of victims) await victim.stop("SIGKILL");
  workers.push(...(await Promise.all(victims.map((victim) => victim.again()))));

  for (const key of keys) expect(await owner.card(key, "done")).toMatchObject({ grade: "proven", failures: 0 });
  workers.push(await first.again());
  await eventually(() => hanging().length === 0);

  const { repository, branch, tip } = await owner.get(`/goals/${goal.key}`);
  const landed = git(repository, "log", "--format=%s", `main..${branch}`).split("\n");
  expect(landed.map((subject) => subject.split(":")[0]).sort()).toEqual([...keys].sort());
  expect(git(repository, "ls-tree", "--name-only", `${tip}:notes`).split("\n").sort()).toEqual([...keys].sort());
  for (const key of keys) expect(await historyOf(server, key, "change.landed")).toHaveLength(1);
  const placed = await Promise.all(keys.map((key) => historyOf(server, key, "card.placed")));
  expect(new Set(placed.flat().map(({ data }) => data.worker))).toEqual(new Set(["ash", "birch", "cedar"]));

  // The first victim hands in its edits once it is back, though that job ended long ago.
  const left = `refs/${branch}/turns/${keys[0]}/1`;
  await eventually(() => git(repository, "for-each-ref", left));
  expect(git(repository, "show", `${left}:draft`)).toBe("draft");
  expect(refsOf(remote.path)).toBe(remoteRefs);
  expect(readdirSync(server.dataDir).filter((name) => ["worktrees", "checks"].includes(name))).toEqual([]);
  expect((await owner.get("/agents/scribe")).state).toBe("idle");
}, 600_000);
