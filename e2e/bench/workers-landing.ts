import { cpus, loadavg } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { startCluster } from "../../scripts/setup/postgres.js";
import { temporaryDatabase } from "../support/postgres";
import { makeRepository, writeFiles } from "../support/repository";
import { startServer } from "../support/server";
import { startWorker, workerRole } from "../workers/support";

const { values } = parseArgs({
  options: {
    cards: { type: "string", default: "20" },
    workers: { type: "string", default: "3" },
    "suite-seconds": { type: "string", default: "10" },
    "test-seconds": { type: "string", default: "0.5" },
  },
});
const numbers = Array.from({ length: Number(values.cards) }, (_, at) => at + 1);

/** Tests wait and do not compute, since the workers here share one machine's cores. */
const testOf = (name: string, seconds: string, claim: string): string => `const assert = require("node:assert");
require("node:test")("${name}", async () => {
  await require("node:timers/promises").setTimeout(${Number(seconds) * 1000});
  assert.ok(${claim});
});
`;

const files = {
  "test/old.test.js": testOf(
    "the rest of the suite",
    values["suite-seconds"],
    'require("../src/part1.js").size(1) === 1',
  ),
  ...Object.fromEntries(numbers.map((number) => [`src/part${number}.js`, "exports.size = (n) => n;\n"])),
};

const fixOf = (number: number) => ({
  [`src/part${number}.js`]: "exports.size = (n) => Math.abs(n);\n",
  [`test/part${number}.test.js`]: testOf(
    `part ${number}`,
    values["test-seconds"],
    `require("../src/part${number}.js").size(-2) === 2`,
  ),
});

/** From the first writeback to the last card proven. The base is warm, as it is after a turn of any length. */
async function secondsWith(count: number, cluster: string): Promise<number> {
  const databaseUrl = await temporaryDatabase(cluster);
  const server = await startServer({ env: { LOOPBOARD_DATABASE_URL: databaseUrl } });
  const { owner } = server;
  const options = { server: server.url, queueUrl: await workerRole(databaseUrl) };
  const workers = await Promise.all(
    Array.from({ length: count }, (_, at) => startWorker({ ...options, name: `worker-${at + 1}` })),
  );
  try {
    const goal = await owner.post("/goals", {
      objective: "Mend each part",
      workspace: { repo: makeRepository(files) },
      checks: { test: "node --test --test-reporter=tap", report: { format: "tap" } },
      quota: { concurrency: numbers.length, turns: 10 * numbers.length },
    });
    const writeBacks = [];
    for (const number of numbers) {
      const agent = await server.addAgent(`agent-${number}`);
      const { key } = await owner.post(`/goals/${goal.key}/cards`, { title: `Mend part ${number}`, kind: "fix" });
      const { lease, workspace } = await agent.post(`/cards/${key}/claim`, { ttlSeconds: 600 });
      writeFiles(workspace.path, fixOf(number));
      const place = `src/part${number}.js:1`;
      const rootCause = { symptomAt: place, causeAt: place, whys: ["It keeps the sign."], rule: "A size has no sign." };
      const body = { fence: lease.fence, summary: "Mended.", rootCause, continuation: { type: "done" } };
      writeBacks.push(() => agent.post(`/cards/${key}/writeback`, body));
    }
    do await sleep(1500);
    while ((await owner.get(`/goals/${goal.key}/queue`)).runs.length > 0);

    const start = performance.now();
    await Promise.all(writeBacks.map((writeBack) => writeBack()));
    for (; ; await sleep(500)) {
      const { counts } = await owner.get(`/goals/${goal.key}`);
      if (counts.verifying === 0) break;
    }
    const seconds = (performance.now() - start) / 1000;
    const { items } = await owner.get(`/goals/${goal.key}/cards?limit=1000`);
    const stuck = items.find(({ grade }) => grade !== "proven");
    if (stuck) throw new Error(`${stuck.key} was not proven: ${stuck.reason}`);
    return seconds;
  } finally {
    await Promise.all(workers.map((worker) => worker.stop()));
    await server.stop();
  }
}

const cluster = await startCluster();
try {
  const [suite, own] = [values["suite-seconds"], values["test-seconds"]];
  console.log(
    `${numbers.length} fixes of one goal finish together. The suite waits ${suite} s, and each new test ${own} s.`,
  );
  console.log(`${cpus().length} cores (${cpus()[0]?.model}), load ${loadavg()[0]?.toFixed(1)} at the start.`);
  const alone = await secondsWith(0, cluster.url);
  console.log(`The server alone: ${alone.toFixed(1)} s`);
  const helped = await secondsWith(Number(values.workers), cluster.url);
  console.log(`With ${values.workers} workers:   ${helped.toFixed(1)} s`);
  console.log(`With workers it is ${(alone / helped).toFixed(2)} times as fast. The target is more than 1.`);
  process.exitCode = helped < alone ? 0 : 1;
} finally {
  await cluster.remove();
}
