// npm run bench -- [PART...]. docs/performance.md has the method.
import { cpus } from "node:os";
import { startCluster } from "../../../scripts/setup/postgres.js";
import { projectRoot } from "../../support/server";
import type { Board } from "./boards";
import { carry } from "./carry";
import { againstCheckout, againstFloor, atScale, commandLine, startLargeBoard } from "./commands";
import { manyGoals } from "./goals";
import { places } from "./places";
import { profile } from "./profile";
import { inBrowser } from "./screen";
import { soak } from "./soak";
import { takeover } from "./takeover";
import { flushTime, ms } from "./timing";

let large: Board | undefined;
const largeBoard = async (): Promise<Board> => (large ??= await startLargeBoard());

const parts: Record<string, () => Promise<void>> = {
  floor: againstFloor,
  cycle: () => againstCheckout(process.env.BESIDE ?? projectRoot),
  cli: commandLine,
  browser: inBrowser,
  scale: async () => atScale(await largeBoard()),
  soak: async () => soak(await largeBoard(), Number(process.env.SOAK_MINUTES ?? 20)),
  goals: () => manyGoals(Number(process.env.GOALS ?? 2000)),
  profile,
  places: () => places(Number(process.env.TURNS ?? 500)),
  async postgres() {
    const cluster = await startCluster();
    await againstFloor({ LOOPBOARD_DATABASE_URL: cluster.url });
    await takeover(cluster.url);
    await cluster.remove();
  },
  async carry() {
    const cluster = await startCluster();
    await carry(cluster.url, Number(process.env.TURNS ?? 200));
    await cluster.remove();
  },
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : ["floor", "cli", "browser", "scale", "goals"];
const unknown = chosen.find((name) => !parts[name]);
if (unknown) throw new Error(`There is no part named ${unknown}. Choose from: ${Object.keys(parts).join(", ")}.`);

console.log(
  `${cpus().length} cores (${cpus()[0]?.model}). Writing and flushing a page takes ${ms(await flushTime())}.\n`,
);
console.log("| Measure | Result | Beside | Target | |\n| --- | --- | --- | --- | --- |");
for (const name of chosen) await parts[name]?.();
await large?.server.stop();
