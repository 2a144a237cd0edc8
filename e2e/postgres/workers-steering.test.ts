import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { attach, picture } from "../support/attachments";
import { useServer } from "../support/fixture";
import { databaseFor } from "../support/postgres";
import { bareRemote, notesGoal, startWorker, transcriptOf, WRITE_NOTE, workerRole } from "../workers/support";

const app = useServer({ env: { LOOPBOARD_WORKERS_ONLY: "1" } });

test("a worker's turns get the attachments, and what its planning turn changed stays behind", async () => {
  const queueUrl = await workerRole(await databaseFor(app.server.dataDir));
  const worker = await startWorker({ name: "far", server: app.server.url, queueUrl });
  onTestFinished(() => worker.stop());
  await app.server.addAgent(
    "ada",
    `if grep -q '"planning":true' "$LOOPBOARD_PACKET"; then echo early > early.txt; cd "$LOOPBOARD_ATTACHMENTS"; sha256sum *
    else ${WRITE_NOTE}; fi`,
    ["gpu"],
  );
  const { key, goal } = await notesGoal(app.server, bareRemote().url, 1, { planFirst: true });
  const shot = await attach(app.server, key, "shot.png", picture(1));
  const lost = await attach(app.server, key, "lost.txt", "Lost.");
  rmSync(join(app.server.dataDir, "artifacts", goal.key, `attachment-${lost.sha256}`));
  await app.owner.post(`/cards/${key}/claim`, { agent: "ada" });

  const { gates, plan } = await app.owner.card(key, "gated");
  expect(plan.text).toBe(`${shot.sha256}  shot.png`);
  expect(await transcriptOf(app.server, key)).toContain("lost.txt is not on this server's disk");
  await app.owner.post(`/gates/${gates[0]}/answer`, { option: "approve" });
  expect((await app.owner.card(key, "done")).verdict.files).toEqual([`notes/${key}`]);
});
