import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { eventually } from "../support/client";
import { useServer } from "../support/fixture";
import { databaseFor } from "../support/postgres";
import { writableFolder } from "../support/temporary";
import { bareRemote, notesGoal, startWorker, WRITE_NOTE, workerRole } from "../workers/support";

const SECRET = "only-the-server-knows-this";
const app = useServer({ env: { LOOPBOARD_WORKERS_ONLY: "1", SHOP_API_KEY: SECRET } });
let workers = [];

beforeAll(async () => {
  const queueUrl = await workerRole(await databaseFor(app.server.dataDir));
  workers = await Promise.all(["ash", "birch"].map((name) => startWorker({ name, server: app.server.url, queueUrl })));
  await app.server.addAgent("scribe", `${WRITE_NOTE}; case $LOOPBOARD_CARD in *-5) echo yes > broken;; esac`);
});
afterAll(() => Promise.all(workers.map((worker) => worker.stop())));

async function dispatch(goal, checks) {
  const keys = [];
  for (const [at, check] of checks.entries()) {
    const input = { title: `Note ${at + 1}`, check: `test -f notes/${goal.key}-${at + 1} && ${check}` };
    keys.push((await app.owner.post(`/goals/${goal.key}/cards`, input)).key);
  }
  for (const key of keys) await app.owner.post(`/cards/${key}/claim`, { agent: "scribe" });
  return keys;
}

const onFixedPort = (then) => `node -e 'net.createServer().listen(39418, "127.0.0.1", () => { ${then} })'`;

test("one goal's checks spread over the workers, all on one port, and show their output as it comes", async () => {
  const gate = `${writableFolder("gate")}/open`;
  const checks = { test: `${onFixedPort("setTimeout(process.exit, 200)")} && test ! -e broken` };
  const { goal } = await notesGoal(app.server, bareRemote().url, 0, { checks, quota: { concurrency: 5 } });
  const say = `console.log("listening with ${SECRET.slice(0, 9)}" + "${SECRET.slice(9)}")`;
  const hold = onFixedPort(`${say}; setInterval(() => fs.existsSync("${gate}") && process.exit(), 50)`);
  const keys = await dispatch(goal, [hold, hold, hold, hold, "true"]);

  const listening = ({ runs }) => runs.filter(({ output }) => output.includes("listening"));
  const queue = await eventually(
    () => app.owner.get(`/goals/${goal.key}/queue`),
    (reply) => listening(reply).length === 4,
  );
  const runs = listening(queue);
  expect(runs.map(({ worker }) => worker).sort()).toEqual(["ash", "ash", "birch", "birch"]);
  expect(runs.flatMap(({ cards }) => cards).sort()).toEqual(keys.slice(0, 4));
  expect(runs.map(({ output }) => output)).toEqual(Array(4).fill("listening with [redacted]\n"));

  writeFileSync(gate, "");
  for (const key of keys.slice(0, 4))
    expect(await app.owner.card(key, "done")).toMatchObject({ grade: "proven", failures: 0 });
  const { verdict } = await app.owner.card(keys[4], ({ failures }) => failures > 0);
  expect(verdict.rows.filter(({ status }) => status === "failed").map(({ name }) => name)).toEqual(["run"]);
}, 200_000);

test("workers on one machine take turns at its database", async () => {
  const clients = { now: 0, most: 0 };
  const database = createServer((socket) => {
    clients.most = Math.max(clients.most, ++clients.now);
    setTimeout(() => {
      clients.now--;
      socket.end();
    }, 1000);
  }).listen(0, "127.0.0.1");
  await once(database, "listening");
  onTestFinished(() => void database.close());
  const query = `node -e 'net.connect(${database.address().port}, "127.0.0.1").resume()'`;
  const { goal } = await notesGoal(app.server, bareRemote().url, 0, { quota: { concurrency: 3 } });
  for (const key of await dispatch(goal, [query, query, query]))
    expect(await app.owner.card(key, "done")).toMatchObject({ grade: "proven", failures: 0 });
  expect(clients.most).toBe(1);
}, 200_000);
