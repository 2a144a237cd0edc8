import { afterAll, beforeAll } from "vitest";
import { describeTurns } from "../places/turns";
import { useServer } from "../support/fixture";
import { databaseFor } from "../support/postgres";
import { temporaryFolder } from "../support/temporary";
import { startWorker, type TestWorker, workerRole } from "../workers/support";

const home = temporaryFolder("home");
const app = useServer({ env: { LOOPBOARD_WORKERS_ONLY: "1", HOME: home } });
let worker: TestWorker;

beforeAll(async () => {
  const queueUrl = await workerRole(await databaseFor(app.server.dataDir));
  const args = ["--capability", "hidden-checks"];
  worker = await startWorker({ name: "only", server: app.server.url, queueUrl, args, env: { HOME: home } });
});
afterAll(() => worker.stop());

describeTurns(() => app.server, home);
