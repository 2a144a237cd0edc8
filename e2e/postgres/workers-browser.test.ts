import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { launch, signedIn } from "../bench/pages/browser";
import { useServer } from "../support/fixture";
import { databaseFor } from "../support/postgres";
import { startServer } from "../support/server";
import { temporaryFolder } from "../support/temporary";
import { bareRemote, notesGoal, startWorker, WRITE_NOTE, workerRole } from "../workers/support";

const app = useServer({ env: { LOOPBOARD_WORKERS_ONLY: "1" } });

test("an open page shows a worker's output as it comes, also from a server that took over without the files", async () => {
  const { url, dataDir } = app.server;
  const databaseUrl = await databaseFor(dataDir);
  const worker = await startWorker({ name: "elm", server: url, queueUrl: await workerRole(databaseUrl) });
  onTestFinished(() => worker.stop());
  const marks = temporaryFolder("marks");
  const step = (name, text) => `until [ -e ${marks}/${name} ]; do sleep 0.1; done; echo "${text} ";`;
  const allow = (name) => writeFileSync(join(marks, name), "");
  await app.server.addAgent(
    "scribe",
    `${step("read", "Reading all of the old notes")} ${step("write", "Writing")} ${step("end", "Ending")} ${WRITE_NOTE}`,
  );
  const { key } = await notesGoal(app.server, bareRemote().url, 1);
  await app.owner.post(`/cards/${key}/claim`, { agent: "scribe" });

  const browser = await launch();
  onTestFinished(() => browser.close());
  const page = await signedIn(browser, app.server);
  page.setDefaultTimeout(60_000);
  await page.goto("/agents");
  await page.getByRole("listitem", { name: "elm" }).getByRole("link", { name: key }).click();
  const log = page.getByRole("log", { name: "Transcript" });
  await log.waitFor();
  allow("read");
  await log.getByText("Reading all of the old notes").waitFor();

  await app.server.stop("SIGKILL");
  allow("write");
  app.server = await startServer({ port: Number(new URL(url).port), env: { LOOPBOARD_DATABASE_URL: databaseUrl } });
  await log.getByText("Writing").waitFor();
  allow("end");
  const done = page.locator(`[data-column="done"] [data-card="${key}"]`);
  expect(await done.textContent()).toContain("Proven");
});
