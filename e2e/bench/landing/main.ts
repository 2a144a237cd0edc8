import { cpus, loadavg } from "node:os";
import { parseArgs } from "node:util";
import { eventually, type Json } from "@/e2e/support/client";
import { startServer, type TestServer } from "@/e2e/support/server";
import { addDoneCards } from "./done-cards";
import { Project, type Shape } from "./project";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { "suite-seconds": { type: "string", default: "10" }, cards: { type: "string" } },
});
const suiteSeconds = Number(values["suite-seconds"]);
const PATIENCE_MS = 3_600_000;

interface Outcome {
  seconds: number;
  /** The same, in runs of the suite with no server. */
  units: number;
  runs: { all: number; whole: number };
  /** The places, from 0, of the cards that were not proven. */
  unproven: number[];
  failures: number;
}

interface Scene extends Omit<Shape, "suiteSeconds"> {
  /** Which card also breaks an old test. */
  culprit?: number;
  doneCards?: number;
  /** Each card is begun once the one before it is done, and not all at once. */
  inTurn?: boolean;
}

/** Waits for the queue to empty and, with `fresh`, for all proof to be fresh again. */
function settled({ owner }: TestServer, goal: string, keys: string[], fresh: boolean): Promise<Json[]> {
  const judged = async () => {
    for (const key of keys)
      await eventually(
        () => owner.get(`/cards/${key}`),
        ({ column }) => column !== "verifying",
        PATIENCE_MS,
      );
    return (await owner.get(`/goals/${goal}/cards?limit=1000`)).items;
  };
  return eventually(judged, (cards) => !fresh || cards.every(({ stale }) => !stale), PATIENCE_MS);
}

/** From the first writeback until every card is judged and no proof is stale. The runs include the base's. */
async function play({ culprit, doneCards = 0, inTurn, ...shape }: Scene): Promise<Outcome> {
  const project = new Project({ ...shape, suiteSeconds });
  const unit = project.timeSuite();
  let server = await startServer();
  try {
    await project.open(server);
    if (doneCards > 0) {
      await server.stop();
      await addDoneCards(server.dataDir, project.goal, doneCards);
      server = await startServer({ dataDir: server.dataDir });
    }
    const agent = await server.addAgent("fixer");
    const numbers = Array.from({ length: shape.bugs }, (_, number) => number);
    const keys: string[] = [];
    let start = 0;
    for (const batch of inTurn ? numbers.map((number) => [number]) : [numbers]) {
      const fixes = [];
      for (const number of batch) fixes.push(await project.fix(server.owner, agent, number, number === culprit));
      // The turn lasts until the base is warm.
      await eventually(() => project.runs().whole, Boolean, PATIENCE_MS);
      start ||= performance.now();
      await Promise.all(fixes.map(({ writeBack }) => writeBack()));
      keys.push(...fixes.map(({ key }) => key));
      await settled(server, project.goal, keys.slice(-batch.length), false);
    }
    const all = await settled(server, project.goal, [], true);
    const seconds = (performance.now() - start) / 1000;
    const cards = keys.map((key) => all.find((card) => card.key === key));
    const unproven = numbers.filter((number) => cards[number].grade !== "proven");
    const failures = all.reduce((sum, card) => sum + card.failures, 0);
    return { seconds, units: seconds / unit, runs: project.runs(), unproven, failures };
  } finally {
    await server.stop();
  }
}

interface Figure {
  what: string;
  value: number;
  unit: string;
  /** Without it, the figure only informs. */
  most?: number;
  outcome: Outcome;
  /** The one card that has to fail. */
  culprit?: number;
}

async function timed(what: string, most: number, scene: Scene): Promise<Figure[]> {
  const outcome = await play(scene);
  return [{ what, value: outcome.units, unit: "suites", most, outcome, culprit: scene.culprit }];
}

async function counted(what: string, most: number | undefined, scene: Scene): Promise<Figure[]> {
  const outcome = await play(scene);
  return [{ what, value: outcome.runs.all, unit: "runs", most, outcome }];
}

const rows: Record<string, (cards?: number) => Promise<Figure[]>> = {
  one: () => timed("One fix on a warm base", 1.5, { bugs: 1 }),
  together: (bugs = 20) => timed(`${bugs} cards that finish together`, 12, { bugs }),
  broken: (bugs = 20) =>
    timed(`${bugs} cards, and one breaks an old test`, 20, { bugs, culprit: Math.floor(bugs * 0.6) }),
  "one-file": (bugs = 40) => counted(`${bugs} cards that touch one file`, 3 * bugs, { bugs, oneFile: true }),
  async done(mended = 300) {
    // Both have the same files and tests, so the done cards are all that differs.
    const scene = { bugs: 1, oneFile: true, mended };
    const [none, outcome] = [await play(scene), await play({ ...scene, doneCards: mended })];
    const what = `One landing with ${mended} done cards, against one with none`;
    return [
      { what: `${what}: time`, value: outcome.units / none.units, unit: "times", most: 1.2, outcome },
      { what: `${what}: runs`, value: outcome.runs.all / none.runs.all, unit: "times", most: 1.2, outcome },
    ];
  },
  "in-turn": (bugs = 40) =>
    counted(`${bugs} cards that touch one file, one after another`, undefined, { bugs, oneFile: true, inTurn: true }),
};

const chosen = positionals.length > 0 ? positionals : Object.keys(rows).filter((name) => name !== "in-turn");
const cards = values.cards === undefined ? undefined : Number(values.cards);
const isCount = cards === undefined || (Number.isInteger(cards) && cards > 0);
if (!chosen.every((name) => Object.hasOwn(rows, name)) || !(suiteSeconds >= 0) || !isCount) {
  console.error(`Usage: npm run bench:landing -- [${Object.keys(rows).join("|")}]... [--suite-seconds N] [--cards N]`);
  process.exit(2);
}

console.log(
  `A suite of ${suiteSeconds} s, with lint, an entry check and a hidden check. Runs are commands of any kind.`,
);
console.log(`${cpus().length} cores (${cpus()[0]?.model}), load ${loadavg()[0]?.toFixed(1)} at the start.`);
for (const name of chosen) {
  for (const { what, value, unit, most, outcome, culprit } of await rows[name](cards)) {
    const { seconds, runs, unproven, failures } = outcome;
    const guilty = culprit === undefined ? [] : [culprit];
    const isRight = unproven.join() === guilty.join() && failures === guilty.length;
    const holds = isRight && value <= (most ?? value);
    const limit = most === undefined ? "" : ` (at most ${most})`;
    console.log(`${holds ? "ok  " : "MISS"} ${what}: ${Number(value.toFixed(2))} ${unit}${limit}`);
    console.log(
      `     ${seconds.toFixed(1)} s, ${runs.all} runs, ${runs.whole} of the whole suite, load ${loadavg()[0]?.toFixed(1)}`,
    );
    if (!isRight) console.log(`     Not proven: cards ${unproven.join(", ") || "none"}, with ${failures} failures.`);
    if (!holds) process.exitCode = 1;
  }
}
