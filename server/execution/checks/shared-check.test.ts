import { expect, test } from "vitest";
import { gist, testGoal } from "./testing";

/** TAP with a test for each name. The first passes if the file `a` says "good", and the second if `b` does. */
const checkOf = (first: string, second: string) =>
  `echo 1..2; grep -q good a || printf 'not '; echo 'ok 1 - ${first}'; grep -q good b || printf 'not '; echo 'ok 2 - ${second}'; grep -q good a && grep -q good b`;

async function judged(row: string, names: string[], files: object, base = {}) {
  const checks = { [row]: checkOf(names[0], names[1]), report: { format: "tap" } };
  const goal = await testGoal({ a: "bad", b: "bad", ...base }, checks);
  return goal.judge(files, { card: { check: "grep -qv bad a" } });
}

test.each([
  ["its own test is mended", ["[G-1] x", "[G-2] y"], { a: "good" }, "passed"],
  ["every failing test is another card's", ["[G-3] x", "[G-2] y"], { a: "other" }, "passed"],
  ["only another card's test is mended", ["[G-1] x", "[G-2] y"], { a: "other", b: "good" }, "failed hidden"],
  ["half of its own tests are mended", ["[G-1] x", "[G-1] [G-2] y"], { a: "good" }, "failed hidden"],
  ["tests that name no card are partly mended", ["x", "[UTF-8] y"], { a: "good" }, "needs_person hidden"],
  ["no test is mended", ["x", "[G-2] y"], { a: "other" }, "failed hidden"],
])("a hidden check of several cards, where %s", async (_, names, files, expected) => {
  const verdict = await judged("hidden", names, files);
  expect(gist(verdict)).toBe(expected);
  expect(JSON.stringify([verdict.summary, verdict.limits, verdict.rows[7].detail])).not.toMatch(/\b[xy]\b|G-2/);
});

test("another card's test may not be broken", async () => {
  const verdict = await judged("hidden", ["[G-1] x", "[G-2] y"], { a: "good", b: "bad" }, { b: "good" });
  expect(gist(verdict)).toBe("failed hidden");
});

test("an entry check is shared in the same way", async () => {
  expect(gist(await judged("entry", ["[G-1] x", "[G-2] y"], { a: "good" }))).toBe("passed");
});
