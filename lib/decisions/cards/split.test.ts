import { expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { CARD, call, created, given, OTHER, turn } from "@/lib/decisions/testing";

const [THIRD, FREE] = ["G-3", "G-4"];
const threeLevels = [
  call(owner, "amendGoal", { criteria: [{ text: "It is quick" }] }),
  created(),
  created(OTHER, { parent: CARD }),
  created(THIRD, { parent: OTHER, priority: 0, criterion: "C1" }),
  created(FREE),
];
const split = (...cards) => turn({ type: "split", cards }, THIRD);
const approve = call(owner, "answer", { option: "approve" });

test("children of a third-level split keep its priority and criterion, unless they name their own", () => {
  const { state } = given(threeLevels, split({ title: "One" }, { title: "Two", priority: 3 }), approve);
  expect(state.cards.all.slice(4).map(({ statement }) => statement)).toMatchObject([
    { priority: 0, criterion: "C1" },
    { priority: 3, criterion: "C1" },
  ]);
});

test.each([
  ["would form a cycle", call(owner, "editCard", { card: FREE, dependsOn: [THIRD] }), "G-3"],
  ["waits for a dropped card", call(owner, "move", { card: FREE, column: "dropped", reason: "No" }), "dropped"],
])("a split that by now %s cannot be approved, and can be denied", (_, meanwhile, why) => {
  const board = given(threeLevels, split({ title: "One", dependsOn: [FREE] }, { title: "Two" }), meanwhile);
  board.when(approve).refuses("invalid", why);
  board.when(call(owner, "answer", { option: "deny" })).yields("gate.answered", ["card.moved", { to: "ready" }]);
});
