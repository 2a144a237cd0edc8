import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually, type Json } from "../../support/client";
import { temporaryDatabase } from "../../support/postgres";
import { startServer, type TestServer } from "../../support/server";
import { bareRemote, notesGoal, startWorker, workerRole } from "../../workers/support";
import { roomyQuota } from "./boards";
import { ms, quantile, row, timed } from "./timing";

const WORKERS = 4;

function processorMs({ process: { pid } }: TestServer): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 13);
  return (Number(user) + Number(system)) * 10;
}

/** What it costs the server to keep this many turns going on workers, each printing a line a second. */
export async function carry(cluster: string, turns: number): Promise<void> {
  const databaseUrl = await temporaryDatabase(cluster);
  const server = await startServer({ env: { LOOPBOARD_DATABASE_URL: databaseUrl, LOOPBOARD_WORKERS_ONLY: "1" } });
  const args = ["--concurrency", String(Math.ceil(turns / WORKERS))];
  const options = { server: server.url, queueUrl: await workerRole(databaseUrl), args };
  const workers = await Promise.all(
    Array.from({ length: WORKERS }, (_, index) => startWorker({ ...options, name: `worker-${index + 1}` })),
  );
  const talk = `exec perl -e '$| = 1; print "Still reading the code. \\n" while sleep 1'`;
  await server.addAgent("talker", talk);
  const { goal, keys } = await notesGoal(server, bareRemote().url, turns, { quota: roomyQuota });
  const running = async (): Promise<number> =>
    (await server.owner.get("/workers")).items.flatMap((worker: Json) => worker.running).length;
  for (const [index, key] of keys.entries()) {
    await server.owner.post(`/cards/${key}/claim`, { agent: "talker" });
    await eventually(async () => (await running()) > index - 10);
  }
  await eventually(async () => (await running()) === turns);
  await sleep(10_000);

  const [before, start] = [processorMs(server), performance.now()];
  const times: number[] = [];
  for (; performance.now() - start < 30_000; await sleep(200))
    times.push(await timed(() => server.owner.post(`/goals/${goal.key}/cards`, { title: "Meanwhile" })));
  const share = (processorMs(server) - before) / (performance.now() - start);
  const { items } = await server.owner.get(`/goals/${goal.key}/cards?column=running&limit=1000`);
  const kept = items.filter((card: Json) => card.lease.fence === 1).length;
  row(
    `The server's processor time, with ${turns} turns on workers`,
    `${Math.round(share * 100)}% of a core`,
    `a command meanwhile, p95: ${ms(quantile(times, 0.95))}`,
    `no turn lost (${turns - kept})`,
    kept === turns,
  );
  await Promise.all(workers.map((worker) => worker.stop()));
  await server.stop();
}
