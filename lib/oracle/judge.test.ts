import { expect, test } from "vitest";
import { judge } from "./judge";

const entry = { mode: "100644", blob: "b" };
const rootCause = { symptomAt: "a.js:1", causeAt: "a.js:2", whys: ["w"], rule: "r" };

/** `failures` has the output of each "tree command" that fails. Every other run passes. */
async function rowsOf({ checks = {}, failures = {}, card = {}, scope = {} }) {
  const { outcome, rows } = await judge({
    checks,
    scope,
    card: { kind: "fix", writeScope: [], rootCause, ...card },
    ownCheck: card.check ?? null,
    quarantined: [],
    heldBack: [],
    baseFiles: ["a.js", "b.js", "a.test.js"],
    diff: { changes: [{ path: "a.js", before: entry, after: entry }], renames: [] },
    async read(paths) {
      const texts = new Map(paths.filter((path) => /^[ab]\.js$/.test(path)).map((path) => [path, "1\n2\n"]));
      return { before: texts, after: texts };
    },
    files: async () => [],
    remember: async () => {},
    async run(tree, command) {
      const output = failures[`${tree} ${command}`];
      const ok = output === undefined;
      return { ok, output: output ?? "", trouble: null, report: null, lastLine: "", run: { exitCode: ok ? 0 : 1 } };
    },
  });
  return { outcome, ...Object.fromEntries(rows.map(({ name, status }) => [name, status])) };
}

test("with nothing to tell base from candidate, a person is asked", async () => {
  expect(await rowsOf({})).toMatchObject({ outcome: "needs_person", run: "skipped", red: "skipped" });
  expect(await rowsOf({ card: { kind: "task" } })).toMatchObject({ outcome: "needs_person", cause: "skipped" });
  expect(await rowsOf({ card: { kind: "experiment" } })).toMatchObject({ outcome: "needs_person", metric: "skipped" });
});

test.each([
  [{ causeAt: "./a.js:2" }, "passed"],
  [{ causeAt: "a.js:3" }, "failed"],
  [{ causeAt: "new.js:1" }, "failed"],
  [{ causeAt: "b.js:1", symptomNote: "n" }, "failed"],
  [{ symptomAt: "b.js:1" }, "failed"],
  [{ symptomAt: "b.js:1", symptomNote: "It only calls a.js." }, "passed"],
])("the root cause %j is %s", async (change, cause) => {
  expect(await rowsOf({ card: { rootCause: { ...rootCause, ...change } } })).toMatchObject({ cause });
});

test.each([
  ["a.js:9:1 unused x\n1 problem", "passed"],
  ["a.js:1:1 unused x\nb.js:2:1 unused z", "failed"],
  ["a.js:1:1 unused x\na.js:2:1 unused x", "failed"],
])("against a red base, lint that prints %j is %s", async (output, lint) => {
  const failures = { "base lint": "a.js:1:1 unused x\nb.js:1:1 unused y\n2 problems", "candidate lint": output };
  expect(await rowsOf({ checks: { lint: "lint" }, failures })).toMatchObject({ lint });
});

test.each([
  ["own", "not ok 7 - b", "passed"],
  ["own", "not ok 1 - c", "needs_person"],
  ["own", "not ok 1 - a\nnot ok 2 - b\nnot ok 3 - c", "failed"],
  [null, "not ok 2 - b", "failed"],
])("with no report and the check %j, a red suite that prints %j is %s", async (check, output, run) => {
  const failures = { "base test": "not ok 1 - a\nnot ok 2 - b", "candidate test": output };
  expect(await rowsOf({ checks: { test: "test" }, card: { check }, failures })).toMatchObject({ run });
});

test.each([
  [{ scope: { allow: ["src"] } }, "needs_person"],
  [{ scope: { protect: ["*.js"] } }, "needs_person"],
  [{ card: { writeScope: ["b.js"] } }, "needs_person"],
  [{ scope: { allow: ["*.js"] }, card: { writeScope: ["a.js"] } }, "passed"],
])("proven work under %j is %s", async ({ scope, card }, outcome) => {
  const work = { scope, card: { ...card, check: "own" }, failures: { "red own": "" } };
  expect(await rowsOf(work)).toMatchObject({ outcome, red: "passed" });
});
