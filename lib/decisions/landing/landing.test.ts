import { describe, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { bo, CANDIDATE, CARD, call, created, given, judged, landed, OTHER, turn } from "@/lib/decisions/testing";

const inChecks = [created(), turn()];
const failedOnce = [inChecks, judged("failed")];
const failedTwice = [failedOnce, turn(), judged("failed")];
const proven = [inChecks, judged("passed"), landed];
const asking = (type) => [
  ["gate.opened", { purpose: { type } }],
  ["card.moved", { to: "gated" }],
];

describe("a verdict", () => {
  test("that passes starts the landing, and the card is done once the branch has moved", () => {
    const board = given(inChecks);
    board
      .when(judged("passed"))
      .yields("verdict.recorded", ["landing.started", { commit: CANDIDATE, grade: "proven" }]);
    board.when(landed).yields("change.landed", ["card.completed", { grade: "proven" }], ["card.moved", { to: "done" }]);
  });

  test.each([
    ["needs_person", {}, "acceptance"],
    ["needs_person", { flakyTests: ["a"] }, "quarantine"],
    ["failed", { heldBack: [{ path: "key.js", why: "secret" }] }, "acceptance"],
  ])("of %s with %j asks about %s, and is no failure", (outcome, more, type) => {
    given(inChecks)
      .when(judged(outcome, more))
      .yields("verdict.recorded", ...asking(type));
  });

  test("that is inconclusive is tried once more, and then asks", () => {
    const board = given(inChecks);
    board.when(judged("inconclusive")).yields("verdict.recorded", ["verification.requested", { retried: true }]);
    board.when(judged("inconclusive")).yields("verdict.recorded", ...asking("inconclusive"));
  });
});

describe("the ladder", () => {
  const failing = (step) => ["verdict.recorded", ["attempt.failed", { step }]];

  test("first sends the card back with the failure", () => {
    given(inChecks)
      .when(judged("failed"))
      .yields(...failing("retry"), ["card.moved", { reason: "The run row failed. It failed." }]);
  });

  test("then changes the agent", () => {
    given(failedOnce, turn())
      .when(judged("failed"))
      .yields(...failing("change_agent"), "card.moved");
    given(failedTwice).when(turn()[0]).refuses("not_eligible", "an agent other than ada");
  });

  test("then asks for the problem to be restated, and at last gives up with a report", () => {
    const third = [failedTwice, turn(undefined, CARD, bo)];
    given(third)
      .when(judged("failed"))
      .yields(...failing("change_problem"), ...asking("restate"));
    given(third, judged("failed"), call(owner, "answer", { text: "Less" }), turn())
      .when(judged("failed"))
      .yields(
        ...failing("give_up"),
        ["card.dropped", { kind: "given_up" }],
        ["card.moved", { reason: "It failed 4 times." }],
      );
  });
});

test("a landing makes stale the proof of a card that landed the same file", () => {
  given(proven, created(OTHER), turn(undefined, OTHER), judged("passed", {}, OTHER))
    .when(landed)
    .yields(
      "change.landed",
      ["proof.staled", { reason: "a.js was changed again by G-2." }],
      "card.completed",
      "card.moved",
    );
});

test("a card that is landing cannot be moved", () => {
  given(inChecks, judged("passed"))
    .when(call(owner, "move", { column: "ready" }))
    .refuses("illegal_move", "is landing");
});

test("reopening with a revert queues the undoing of what landed", () => {
  given(proven)
    .when(call(owner, "move", { column: "ready", reason: "Wrong", revert: true }))
    .yields("card.reopened", "card.moved", ["change.queued", { type: "revert", commit: CANDIDATE }]);
});
