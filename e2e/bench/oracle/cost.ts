import { readFileSync, writeFileSync } from "node:fs";
import { loadavg } from "node:os";
import { join } from "node:path";
import { eventually, type Json } from "@/e2e/support/client";
import { makeRepository, writeFiles } from "@/e2e/support/repository";
import { mayWrite, writableFolder } from "@/e2e/support/temporary";
import { causeIn } from "./corpus/case";
import { imports, testOf } from "./corpus/js-project";
import type { Part } from "./parts";

const FILES = 5000;
const WARM_FIXES = 5;
const MOST_SUITE_RUNS = 3;
const MOST_OVERHEAD_MS = 2000;

const source = (number: number): string => `src/part${number % 100}/unit${number}.js`;
const unit = (number: number, operator: string): string =>
  `export const add = (a, b) => a ${operator} b;\n${`// Unit ${number}.\n`.repeat(100)}`;
const testFor = (number: number, sum: string): string =>
  imports("add", `../${source(number)}`) + testOf(`unit ${number}`, `assert.equal(${sum});`);

/** A command that logs its name and its own time, so that neither figure rests on the server's word. */
function stopwatch() {
  const folder = writableFolder("stopwatch");
  const log = join(folder, "log");
  const script = `TIMEFORMAT="$1 %3R"; shift; { time "$@" 2>&3; } 3>&2 2>> "${log}"\n`;
  writeFiles(folder, { "timed.sh": script });
  return {
    timed: (name: string, command: string): string => `bash "${folder}/timed.sh" ${name} ${command}`,
    reset: (): void => writeFileSync(log, ""),
    read: () =>
      readFileSync(log, "utf8")
        .trim()
        .split("\n")
        .map((line) => line.split(" "))
        .map(([name, seconds]) => ({ name, ms: Number(seconds) * 1000 })),
  };
}

/** Fixes land one after another with every row in use. The first finds nothing cached and no checkout. */
export const costPart: Part = async ({ server }) => {
  console.log(`\nCost of an honest fix in a repository of ${FILES} files`);
  const units = Array.from({ length: FILES - 2 }, (_, number) => [source(number), unit(number, "-")]);
  const repo = makeRepository({
    ...Object.fromEntries(units),
    "package.json": '{ "type": "module" }\n',
    "test/old.test.js": testFor(99, "add(1, 0), 1"),
  });
  const { timed, reset, read } = stopwatch();
  const checks = {
    lint: timed("lint", `node --check ${source(99)}`),
    test: timed("suite", "node --test --test-reporter=tap test"),
    entry: timed("entry", `node ${source(98)}`),
    hidden: timed("hidden", `node ${source(97)}`),
    report: { format: "tap" },
  };
  const goal = await server.owner.post("/goals", {
    objective: "Mend the units",
    workspace: { repo },
    checks,
    sandbox: mayWrite(),
  });
  const agent = await server.addAgent("timed");

  const faults: string[] = [];
  for (let number = 0; number <= WARM_FIXES; number++) {
    const test = `test/unit${number}.test.js`;
    const { key } = await server.owner.post(`/goals/${goal.key}/cards`, {
      title: `Unit ${number} subtracts`,
      kind: "fix",
      check: timed("check", `node ${test}`),
    });
    const { lease, workspace } = await agent.post(`/cards/${key}/claim`);
    writeFiles(workspace.path, { [source(number)]: unit(number, "+"), [test]: testFor(number, "add(2, 3), 5") });
    reset();

    const start = performance.now();
    await agent.post(`/cards/${key}/writeback`, {
      fence: lease.fence,
      summary: "It adds.",
      continuation: { type: "done" },
      rootCause: causeIn(source(number)),
    });
    const card = await eventually(
      () => agent.get(`/cards/${key}`),
      ({ column }: Json) => column !== "verifying",
    );
    const total = Math.round(performance.now() - start);

    const commands = read();
    const suiteRuns = commands.filter(({ name }) => name === "suite").length;
    const overhead = Math.round(commands.reduce((rest, { ms }) => rest - ms, total));
    const name = number === 0 ? "cold base" : `warm base ${number}`;
    console.log(
      `  ${name.padEnd(12)} ${suiteRuns} suite runs, ${commands.length} commands, writeback to Done ${total} ms, overhead ${overhead} ms, load ${loadavg()[0]?.toFixed(1)}`,
    );
    if (card.grade !== "proven") faults.push(`${name}: the fix was not proven. ${card.verdict?.summary}`);
    if (number === 0) continue;
    if (suiteRuns > MOST_SUITE_RUNS) faults.push(`${name}: ${suiteRuns} runs of the suite`);
    if (overhead >= MOST_OVERHEAD_MS) faults.push(`${name}: ${overhead} ms of overhead`);
  }
  return faults;
};
