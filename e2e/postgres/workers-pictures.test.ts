import { PNG } from "pngjs";
import { expect, onTestFinished, test } from "vitest";
import { useServer } from "../support/fixture";
import { databaseFor } from "../support/postgres";
import { ownerToken } from "../support/server";
import { finishWith, makeSite } from "../support/site";
import { startWorker, workerRole } from "../workers/support";

const app = useServer({ env: { LOOPBOARD_WORKERS_ONLY: "1", LOOPBOARD_BROWSER: "no-such-browser" } });

test("a worker takes the pictures and the server keeps them, but runs no preview of its own", async () => {
  const queueUrl = await workerRole(await databaseFor(app.server.dataDir));
  const worker = await startWorker({ name: "camera", server: app.server.url, queueUrl });
  onTestFinished(() => worker.stop());
  const { repo, preview } = makeSite();
  const { key } = await app.goal({ workspace: { repo }, preview }, "Reword it");
  await finishWith(await app.server.addAgent("writer"), key, { "index.html": "<h1>Reworded</h1>" });

  const [{ difference }] = (await app.owner.card(key, "gated")).verdict.pictures;
  const headers = { authorization: `Bearer ${ownerToken}` };
  const reply = await fetch(`${app.server.url}/api/v1/pictures/${difference}`, { headers });
  expect(PNG.sync.read(Buffer.from(await reply.arrayBuffer())).width).toBe(1280);
  expect((await app.owner.refused(`/cards/${key}/preview`)).detail).toContain("leaves all commands to workers");
});
