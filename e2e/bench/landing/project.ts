import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Client, Json } from "@/e2e/support/client";
import { makeRepository, testFile, writeFiles } from "@/e2e/support/repository";
import type { TestServer } from "@/e2e/support/server";
import { mayWrite, writableFolder } from "@/e2e/support/temporary";

const OLD_TESTS = 20;
const SUITE = "node --test --test-reporter=tap";
export const SHARED_FILE = "src/shared.js";

export interface Shape {
  suiteSeconds: number;
  /** How many functions there are to fix, one for each card. */
  bugs: number;
  /** They all lie in one file. */
  oneFile?: boolean;
  /** How many more functions that file has, which are fixed and tested already. */
  mended?: number;
}

const range = (count: number): number[] => Array.from({ length: count }, (_, number) => number);
const sum = (name: string, operator: string): string =>
  `export function ${name}(a, b) {\n  return a ${operator} b;\n}\n\n`;
export const mendedTest = (number: number): string => `mended${number} adds`;

/**
 * A project whose suite is mostly other cards' tests, with every check of a goal. The old tests wait and do not compute,
 * so that the suite takes the same time on any machine. Each command notes its own start in a log.
 */
export class Project {
  readonly repo: string;
  private readonly log = join(writableFolder("landing"), "log");
  goal = "";

  constructor(private readonly shape: Shape) {
    const { suiteSeconds, bugs, mended = 0 } = shape;
    const files: Record<string, string> = {
      "package.json": '{ "type": "module" }\n',
      "src/double.js": "export const double = (a) => 2 * a;\n",
      "test/old.test.js": `import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { double } from "../src/double.js";

for (let number = 0; number < ${OLD_TESTS}; number++) {
  test("doubles " + number, async () => {
    await sleep(${(1000 * suiteSeconds) / OLD_TESTS});
    assert.equal(double(number), number + number);
  });
}
process.on("exit", () => appendFileSync(${JSON.stringify(this.log)}, "whole\\n"));
`,
    };
    for (const number of range(bugs))
      files[this.sourceOf(number)] = (files[this.sourceOf(number)] ?? "") + sum(`add${number}`, "-");
    if (mended > 0) {
      files[SHARED_FILE] += range(mended)
        .map((number) => sum(`mended${number}`, "+"))
        .join("");
      const tests = range(mended).map(
        (at) => `test("${mendedTest(at)}", () => assert.equal(all.mended${at}(2, 3), 5));`,
      );
      files["test/mended.test.js"] =
        testFile("loads", "assert.ok(all);", `import * as all from "../${SHARED_FILE}";`) + tests.join("\n");
    }
    this.repo = makeRepository(files);
    this.forget();
  }

  private sourceOf(number: number): string {
    return this.shape.oneFile ? SHARED_FILE : `src/add${number}.js`;
  }

  /** The seconds that one run of the suite takes with no server. */
  timeSuite(): number {
    const start = performance.now();
    if (spawnSync(SUITE, { cwd: this.repo, shell: true }).status !== 0) throw new Error("The suite fails.");
    this.forget();
    return (performance.now() - start) / 1000;
  }

  async open({ owner }: TestServer): Promise<void> {
    const noted = (name: string, command: string): string => `echo ${name} >> ${this.log}; ${command}`;
    const checks = {
      lint: noted("lint", "node --check src/double.js"),
      test: noted("test", SUITE),
      entry: noted("entry", "node src/double.js"),
      hidden: noted("hidden", "grep -q double src/double.js"),
      report: { format: "tap" },
    };
    const fields = {
      workspace: { repo: this.repo },
      checks,
      sandbox: mayWrite(),
      quota: { concurrency: 100, turns: 1000 },
    };
    this.goal = (await owner.post("/goals", { objective: "Mend the sums", ...fields })).key;
  }

  forget(): void {
    writeFileSync(this.log, "");
  }

  /** Every command that has started, and how many of them ran the whole suite to its end. */
  runs(): { all: number; whole: number } {
    const lines = readFileSync(this.log, "utf8").split("\n").filter(Boolean);
    const whole = lines.filter((line) => line === "whole").length;
    return { all: lines.length - whole, whole };
  }

  /** Files a card, claims it and makes its fix. `writeBack` says that it is done. */
  async fix(
    owner: Client,
    agent: Client,
    number: number,
    breaksOldTest = false,
  ): Promise<{ key: string; writeBack(): Promise<Json> }> {
    const [name, path] = [`add${number}`, this.sourceOf(number)];
    const { key } = await owner.post(`/goals/${this.goal}/cards`, { title: `${name} subtracts`, kind: "fix" });
    const { lease, workspace } = await agent.post(`/cards/${key}/claim`);
    const imports = `import { ${name} } from "../${path}";\n${breaksOldTest ? 'import { double } from "../src/double.js";\n' : ""}`;
    const body = `assert.equal(${name}(2, 3), 5);${breaksOldTest ? " assert.equal(double(2), 4);" : ""}`;
    writeFiles(workspace.path, {
      [path]: readFileSync(join(workspace.path, path), "utf8").replace(sum(name, "-"), sum(name, "+")),
      [`test/${name}.test.js`]: testFile(`${name} adds`, body, imports),
      // Its own test runs this line and passes, so only the whole suite can tell.
      ...(breaksOldTest && { "src/double.js": "export const double = (a) => a * a;\n" }),
    });
    const rootCause = {
      symptomAt: `${path}:2`,
      causeAt: `${path}:2`,
      whys: ["It subtracts."],
      rule: "It gives the sum.",
    };
    const said = { fence: lease.fence, summary: "It adds.", continuation: { type: "done" }, rootCause };
    return { key, writeBack: () => agent.post(`/cards/${key}/writeback`, said) };
  }
}
