// From starting the server inside a repository to a first card running, with no time for reading or typing:
//   npm run build && node scripts/run-ts.js e2e/bench/first-run.ts
import { firstRun, repositoryWithClient } from "../browser/first-run";
import { startServerIn } from "../browser/support";
import { launch } from "./pages/browser";

const { repo, PATH } = repositoryWithClient();
const browser = await launch();
const seconds: Record<string, number> = {};
const started = performance.now();
function reached(step: string): void {
  seconds[step] = Number(((performance.now() - started) / 1000).toFixed(1));
}

const server = await startServerIn(repo, { env: { PATH } });
try {
  reached("The server prints its link");
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(server.signInLink);
  await firstRun(page, reached);
  console.table(seconds);
} finally {
  await browser.close();
  await server.stop();
}
