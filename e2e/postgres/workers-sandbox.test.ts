import { expect, onTestFinished, test } from "vitest";
import { brokenBubblewrap } from "../support/bubblewrap";
import { eventually } from "../support/client";
import { useServer } from "../support/fixture";
import { databaseFor } from "../support/postgres";
import { bareRemote, notesGoal, startWorker, WRITE_NOTE, workerRole } from "../workers/support";

const app = useServer({ env: { LOOPBOARD_WORKERS_ONLY: "1", PATH: brokenBubblewrap().PATH } });

test("a worker with no sandbox says so and takes no task until it has one, and its server needs none", async () => {
  const { PATH, mend } = brokenBubblewrap();
  const queueUrl = await workerRole(await databaseFor(app.server.dataDir));
  const options = { name: "bare", server: app.server.url, queueUrl, env: { PATH }, until: "No sandbox can start" };
  const worker = await startWorker(options);
  onTestFinished(() => worker.stop());
  await app.server.addAgent("ada", WRITE_NOTE, ["gpu"]);
  const { key } = await notesGoal(app.server, bareRemote().url, 1);
  await app.owner.post(`/cards/${key}/claim`, { agent: "ada" });

  await app.owner.card(key, ({ next }) => next === "Waits for a worker");
  const [listed] = await eventually(
    async () => (await app.owner.get("/workers")).items,
    (workers) => workers.length > 0,
  );
  expect(listed).toMatchObject({ state: "blocked", running: [], problem: expect.stringContaining("No sandbox") });

  mend();
  expect(await app.owner.card(key, "done")).toMatchObject({ failures: 0, verdict: { sandboxed: true } });
  expect((await app.owner.get("/gates")).items).toEqual([]);
});
