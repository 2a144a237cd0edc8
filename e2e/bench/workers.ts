import { cpus, loadavg } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { startCluster } from "../../scripts/setup/postgres.js";
import { temporaryDatabase } from "../support/postgres";
import { startServer } from "../support/server";
import { bareRemote, notesGoal, startWorker, WRITE_NOTE, workerRole } from "../workers/support";

const TARGET = 3.5;
const { values } = parseArgs({
  options: { cards: { type: "string", default: "8" }, "turn-seconds": { type: "string", default: "25" } },
});
const [cards, turnSeconds] = [Number(values.cards), Number(values["turn-seconds"])];

/** From autopilot to the last card proven. Each worker runs one turn at a time, and fetches the code on the clock. */
async function secondsWith(count: number, cluster: string): Promise<number> {
  const databaseUrl = await temporaryDatabase(cluster);
  const server = await startServer({ env: { LOOPBOARD_DATABASE_URL: databaseUrl, LOOPBOARD_WORKERS_ONLY: "1" } });
  const options = { server: server.url, queueUrl: await workerRole(databaseUrl), args: ["--concurrency", "1"] };
  const workers = await Promise.all(
    Array.from({ length: count }, (_, index) => startWorker({ ...options, name: `worker-${index + 1}` })),
  );
  try {
    await server.addAgent("waiter", `sleep ${turnSeconds}; ${WRITE_NOTE}`);
    const { goal } = await notesGoal(server, bareRemote().url, cards, { quota: { concurrency: 8 } });
    const start = performance.now();
    await server.owner.patch(`/goals/${goal.key}`, { autopilot: true });
    for (; ; await sleep(200)) {
      const { items } = await server.owner.get(`/goals/${goal.key}/cards?limit=1000`);
      if (items.every(({ grade }) => grade === "proven")) return (performance.now() - start) / 1000;
      const stuck = items.find(({ column }) => column === "gated" || column === "dropped");
      if (stuck) throw new Error(`${stuck.key} was not proven: ${stuck.reason}`);
    }
  } finally {
    await Promise.all(workers.map((worker) => worker.stop()));
    await server.stop();
  }
}

const cluster = await startCluster();
console.log(`${cards} cards, each with a turn that waits ${turnSeconds} s and a check of its own.`);
console.log(`${cpus().length} cores (${cpus()[0]?.model}), load ${loadavg()[0]?.toFixed(1)} at the start.`);
const four = await secondsWith(4, cluster.url);
console.log(`Four workers: ${four.toFixed(1)} s`);
const one = await secondsWith(1, cluster.url);
console.log(`One worker:   ${one.toFixed(1)} s`);
console.log(`Four are ${(one / four).toFixed(2)} times as fast. The target is ${TARGET}.`);
await cluster.remove();
process.exitCode = one / four >= TARGET ? 0 : 1;
