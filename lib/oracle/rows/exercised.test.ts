import { expect, test } from "vitest";
import { rendered } from "@/lib/messages/render";
import { hunksOf, removedNames } from "@/lib/oracle/changes/hunks";
import { parse } from "@/server/execution/checks/parser";
import { exercisedRow } from "./exercised";

/** The suite takes `suiteMs`, and each probe `probeMs`. Marks show the first hunk as run, and `fails` says what a probe finds. */
async function judged(oldText, newText, { suiteMs, probeMs, fails }) {
  const [before, after] = [await parse("a.js", oldText), await parse("a.js", newText)];
  const work = {
    card: { kind: "fix" },
    checks: { test: "test" },
    scope: {},
    diff: { changes: [{ path: "a.js" }], renames: [] },
    turnedGreen: "test",
    provingTests: [],
    quarantined: [],
    flaky: [],
    files: async () => [{ path: "a.js", oldPath: "a.js", oldText, newText, before, after }],
    async run(tree, command, { altered } = {}) {
      const isMarked = command !== "test";
      const ok = tree !== "red" && (!altered || isMarked || !fails(altered["a.js"]));
      return {
        ok,
        report: null,
        output: "",
        lastLine: "# ran: 0",
        run: { output: "", durationMs: altered ? probeMs : suiteMs },
      };
    },
  };
  return rendered(await exercisedRow.judge(work));
}

const old = "function f(n) {\n  return n;\n}\n";
const fixed = "function f(n) {\n  const m = n + 2;\n  return m > 7 ? n : m;\n}\n";
const fails = (text) => text.includes("n - 2");

test("a mutant that survives is advice, and blocks nothing", async () => {
  expect(await judged(old, fixed, { suiteMs: 10_000, probeMs: 400, fails })).toMatchObject({
    status: "passed",
    survivors: [{ path: "a.js", line: 3, was: ">", now: ">=" }],
  });
});

test("mutants get only what is left of a quarter of the suite's time", async () => {
  expect((await judged(old, fixed, { suiteMs: 10_000, probeMs: 1000, fails })).survivors).toEqual([]);
});

test("hunks that the budget does not reach are listed, and never passed", async () => {
  const more = (value) => `function g() {\n  return ${value};\n}\nfunction h() {\n  return ${value};\n}\n`;
  const probes = { suiteMs: 10_000, probeMs: 10_000, fails: () => true };
  const { status, detail } = await judged(old + more("a"), fixed + more("b"), probes);
  expect(status).toBe("needs_person");
  expect(detail).toMatch(/budget of 30 seconds.*\na\.js:9\n- return a;\n\+ return b;$/);
});

test("a Rust lifetime is a type, and so no change to run", async () => {
  const [oldText, newText] = [
    "impl<'a, 'b> Size for &'a Text<'b> {\n  pub fn size<'c>(&'c self, f: Form) -> usize { 1 }\n}\n",
    "impl<'b> Size for &Text<'b> {\n  pub fn size(&self, f: Form<'_>) -> usize { 1 }\n}\n",
  ];
  const files = [{ oldPath: "a.rs", before: await parse("a.rs", oldText), after: await parse("a.rs", newText) }];
  expect([hunksOf(files).length, removedNames(files)]).toEqual([0, []]);
});
