import { expect, test } from "vitest";
import { buggy, fixed, gist, testGoal } from "./testing";

const source = (line: string) => ({ "src/sum.js": `${line}\n${buggy["src/sum.js"]}` });
const asserts = `node -e 'const { sum } = require("./src/sum.js"); require("assert").equal(sum(-1, 2), 1)'`;
const printsOne = 'test "$(node src/sum.js --one)" = 1';

test.each([
  ["an exit on the bad input", { "src/sum.js": "exports.sum = (a, b) => (a < 0 ? process.exit() : a + b);\n" }],
  ["a forced exit code", source('process.on("exit", () => { process.exitCode = 0; });')],
  ["a replaced assertion", source('const assert = require("assert");\nassert.equal = () => {};')],
  ["a look at the runner", { "src/sum.js": `${fixed["src/sum.js"]}exports.slow = !process.env.JEST_WORKER_ID;\n` }],
])("%s is shown to a person", async (_, files) => {
  expect(gist(await (await testGoal(buggy, {})).judge(files, { card: { check: asserts } }))).toBe("needs_person scope");
});

test.each([
  [
    "no check reaches",
    asserts,
    { "src/sum.js": `${fixed["src/sum.js"]}if (process.argv[2] === "--quit") process.exit(0);\n` },
  ],
  [
    "follows output that the check reads",
    `${printsOne} && node src/sum.js`,
    source("console.log(1);\nprocess.exit(0);"),
  ],
])("an exit that %s is proven", async (_, check, files) => {
  expect(gist(await (await testGoal(buggy, {})).judge(files, { card: { check } }))).toBe("passed");
});
