import { expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { call, created, given, judged, landed, OTHER, turn } from "@/lib/decisions/testing";
import { say } from "@/lib/messages/message";

const row = (name, status, detail, output?) => {
  const run = { label: "", side: "candidate", command: "t", commit: "", exitCode: 1, durationMs: 1, cached: false };
  return { name, status, detail, runs: output ? [{ ...run, output, artifact: null }] : [] };
};
const override = call(owner, "move", { column: "done", reason: "I know." });
const anotherLands = [
  created(OTHER),
  turn(undefined, OTHER),
  judged("passed", { candidate: "d".repeat(40) }, OTHER),
  landed,
];
const asked = (board) => board.read("listGates", { status: "open" }).items;

test.each([
  ["the same failure", row("run", "failed", "It failed.", "not ok 1 - a"), true],
  ["another test's failure", row("run", "failed", "b fails too.", "not ok 1 - a"), false],
  ["a failure that only the output shows", row("run", "failed", "It failed.", "not ok 1 - a\nnot ok 2 - b"), false],
])("an override meets %s on a new tip", (_, found, lands) => {
  const shown = judged("failed", { rows: [row("run", "failed", "It failed.", "not ok 1 - a")] });
  const board = given(created(), turn(), shown, anotherLands, override, judged("failed", { rows: [found] }));
  expect([board.state.landing !== null, asked(board).length]).toEqual([lands, Number(!lands)]);
});

test("an override first runs the rows that the failure had stopped, and asks about what they find", () => {
  const lint = row("lint", "failed", "Untidy.");
  const stopped = row("run", "skipped", say("row.afterFailure", { row: "lint" }));
  const board = given(created(), turn(), judged("failed", { rows: [lint, stopped] }), override);
  expect(board.state.landing).toBeNull();
  board.and(judged("failed", { rows: [lint, row("run", "failed", "Sums are wrong.")] }));
  expect(asked(board)).toMatchObject([{ context: expect.stringContaining("Sums are wrong.") }]);
  board.and(call(owner, "answer", { option: "override" }));
  expect(board.state.landing.grade).toBe("overridden");
});

test("an acceptance says what passed, and covers only what it showed", () => {
  const verdict = (detail) =>
    judged("needs_person", { rows: [row("scope", "needs_person", detail), row("run", "passed", "12 tests pass.")] });
  const board = given(created(), turn(), verdict("It changes a.lock."), anotherLands);
  expect(asked(board)[0].context).toMatch(/a\.lock[\s\S]*passed[\s\S]*12 tests pass/);
  board.and(call(owner, "answer", { option: "accept" }), verdict("It changes a.lock and the CI."));
  expect(asked(board)).toMatchObject([{ context: expect.stringContaining("the CI") }]);
});

test("an acceptance does not cover a new tip on which no check could run", () => {
  const board = given(
    created(),
    turn(),
    judged("needs_person"),
    anotherLands,
    call(owner, "answer", { option: "accept" }),
  );
  board.when(judged("inconclusive", { rows: [] })).yields("verdict.recorded", "verification.requested");
});
