import { expect, onTestFinished, test } from "vitest";
import { eventually } from "@/e2e/support/client";
import { useServer } from "@/e2e/support/fixture";
import { databaseFor, query } from "@/e2e/support/postgres";
import {
  bareRemote,
  historyOf,
  notesGoal,
  pretendWorker,
  printed,
  startWorker,
  workerRole,
} from "@/e2e/workers/support";

const app = useServer({ env: { LOOPBOARD_WORKERS_ONLY: "1" } });

test("an offer whose worker dies before its first call goes to another, and leaves the queue once it has started", async () => {
  const { server } = app;
  const queueUrl = await workerRole(await databaseFor(server.dataDir));
  const offers = () => query(queueUrl, "SELECT id FROM loopboard_queue.job");
  await server.addAgent("scribe", "echo Started; sleep 600");
  const { key } = await notesGoal(server, bareRemote().url, 1);
  await pretendWorker(queueUrl, []);
  await app.owner.post(`/cards/${key}/claim`, { agent: "scribe" });
  const [{ id }] = await eventually(offers, (rows) => rows.length);
  await query(queueUrl, "UPDATE loopboard_queue.job SET state = 'active', started_on = now()");

  const worker = await startWorker({ name: "oak", server: server.url, queueUrl });
  onTestFinished(() => worker.stop());
  await printed(server, key, "Started");
  expect((await historyOf(server, key, "card.placed")).map(({ data }) => data)).toMatchObject([
    { worker: "oak", job: id },
  ]);
  await eventually(offers, (rows) => rows.length === 0);
});
