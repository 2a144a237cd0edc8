import { expect, test } from "vitest";
import { groundFor, ranked, tiedLeaders } from "./standings";

/** `misses` gives, by author, how many of how many tests it fails. */
const entry = (name, misses = {}, more = {}) => ({
  entry: name,
  against: Object.entries(misses).map(([testsOf, [failed, total]]) => ({ testsOf, failed, total })),
  mutants: null,
  lines: 5,
  ...more,
});
const mutants = (caught) => ({ mutants: { tried: 4, caught } });

test.each([
  ["passes", [entry("a", { b: [1, 2] }, { lines: 1 }), entry("b", { a: [0, 1] })]],
  ["passes", [entry("a", { b: [1, 1] }), entry("b", { a: [5, 50] })]],
  ["tests", [entry("a", {}, { lines: 1 }), entry("b"), entry("c", { b: [1, 3] })]],
  ["tests", [entry("a", {}, { ...mutants(1), lines: 1 }), entry("b", {}, mutants(4))]],
  ["size", [entry("a", {}, mutants(4)), entry("b", {}, { ...mutants(4), lines: 4 })]],
  ["size", [entry("a", {}, { mutants: { tried: 0, caught: 0 } }), entry("b", {}, { ...mutants(0), lines: 4 })]],
  ["tie", [entry("b"), entry("a")]],
])("the winner is decided by: %s %#", (ground, all) => {
  const [best, next] = ranked(all);
  expect([best.entry, groundFor(best, next, all)]).toEqual(["b", ground]);
});

test("mutants are tried only on leaders that the tests leave level", () => {
  const [a, b, c] = [entry("a"), entry("b"), entry("c", { a: [1, 1], b: [1, 1] })];
  expect(tiedLeaders([a, b, c])).toEqual([a, b]);
  expect(tiedLeaders([a, c])).toEqual([]);
});
