import { expect, test } from "vitest";
import { timesLeft } from "./queue-status";

const queue = (...stages) =>
  stages.map((given, at) => {
    const [stage, note] = given.split(" ");
    return { card: `G-${at + 1}`, stage, type: note === "sync" ? note : "card", splitting: note === "splitting" };
  });
const running = (purpose, spentMs, ...cards) => ({ purpose, spentMs, cards, runs: [{}] });
const usual = { own: 2, stack: 10 };

test("a stack lands together, and those that are ready when it ends share the next", () => {
  const tasks = [running("stack", 4, "G-2", "G-3"), running("own", 1, "G-5")];
  expect(timesLeft(queue("landing", "stack", "stack", "waiting", "own", "own"), tasks, usual)).toEqual([
    0, 6, 6, 16, 16, 16,
  ]);
});

test("own rows that end after a stack has begun wait for the one after, and a merge has a check of its own", () => {
  const tasks = [running("own", 0, "G-1"), running("own", 0, "G-2")];
  expect(timesLeft(queue("own", "own", "own", "waiting sync"), tasks, usual)).toEqual([12, 12, 22, 32]);
});

test("the suite's run on the tip stands in for a first stack, and an overdue check has nothing left", () => {
  expect(timesLeft(queue("stack"), [running("stack", 3, "G-1")], { base: 8 })).toEqual([5]);
  expect(timesLeft(queue("stack", "waiting"), [running("stack", 30, "G-1")], usual)).toEqual([0, 10]);
  expect(timesLeft(queue("own", "own"), [running("own", 30, "G-1")], usual)).toEqual([0, 20]);
});

test("no time is given with no earlier run, or behind a stack that is being split", () => {
  expect(timesLeft(queue("stack", "own"), [], {})).toEqual([Number.NaN, Number.NaN]);
  expect(timesLeft(queue("stack splitting", "waiting"), [], usual)).toEqual([Number.NaN, Number.NaN]);
});
