import { expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { bo, CARD, call, given, job, OTHER, settled, writeback } from "@/lib/decisions/testing";
import { findCard } from "@/lib/model/state";
import { sendToPlanner } from "./cards";

const body = "All that a person wrote.";
function planned(...cards) {
  return given(
    call(owner, "createCard", { title: "Too big", body }),
    job((state) => sendToPlanner(state, findCard(state, CARD), "It failed.")),
    call(bo, "claim", { card: OTHER }),
    writeback({ type: "done" }, { card: OTHER, result: { cards } }, bo),
    settled({ changed: false, work: null }, OTHER),
  ).state;
}

test.each([
  [{ title: "Narrower" }, body],
  [{ title: "Narrower", body: "Only the parser." }, "Only the parser."],
])("the new plan %j leaves the description %j", (card, expected) => {
  expect(findCard(planned(card), CARD).statement).toMatchObject({ title: "Narrower", body: expected });
});

test("a plan that keeps the title and gives no description changes nothing, and is refused", () => {
  expect(findCard(planned({ title: "Too big" }), OTHER).attempts.invalidResults).toBe(1);
});

test("a planner may file a chore", () => {
  const state = planned({ title: "Move the parser", kind: "chore" }, { title: "Mend it", kind: "fix" });
  expect(findCard(state, "G-3").statement.kind).toBe("chore");
});
