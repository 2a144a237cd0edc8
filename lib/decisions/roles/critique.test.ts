import { expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { bo, CARD, call, created, given, judged, settled, turn, writeback } from "@/lib/decisions/testing";
import { findCard } from "@/lib/model/state";

const underCritique = [call(owner, "configureGoal", { critics: true }), created(), turn(), judged("passed")];

const votes = (verdicts) =>
  verdicts.map((verdict, index) => {
    const card = `G-${index + 2}`;
    return [
      call(bo, "claim", { card }),
      writeback({ type: "done" }, { card, result: { verdict, reasons: `I ${verdict}.` } }, bo),
      settled({ changed: false, work: null }, card),
    ];
  });

test.each([
  ["two of three pass a card", ["pass", "reject", "pass"], "passed", "verifying", 0],
  ["unsure is a rejection", ["pass", "unsure", "reject"], "rejected", "ready", 1],
  ["so it is twice over", ["pass", "unsure", "unsure"], "rejected", "ready", 1],
])("%s", (_, verdicts, outcome, column, failures) => {
  const { state } = given(underCritique, votes(verdicts));
  expect(findCard(state, CARD)).toMatchObject({
    place: { column },
    attempts: { failures },
    proof: { critique: { outcome } },
  });
});

test("the author may not be a critic", () => {
  given(underCritique).when(turn(undefined, "G-2")[0]).refuses("not_eligible");
});
