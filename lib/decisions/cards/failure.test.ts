import { expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { CARD, call, created, given, job, turn, WORK } from "@/lib/decisions/testing";
import { fileCard } from "./create";

const body = "All that a person wrote.";
const failedThrice = job((state, context) => fileCard(state, { title: "Again", body, failures: 3 }, context));
const answer = (fields) => call(owner, "answer", { text: "Start with the parser.", ...fields });

test.each([
  [{}, `${body}\n\nStart with the parser.`],
  [{ option: "restate" }, `${body}\n\nStart with the parser.`],
  [{ option: "replace" }, "Start with the parser."],
])("the answer %j leaves the description %j", (fields, expected) => {
  given(failedThrice)
    .when(answer(fields))
    .yields("gate.answered", ["card.restated", { body: expected }], "card.moved");
});

test.each(["restate", "replace"])("to %s with the same words is refused", (option) => {
  given(failedThrice)
    .when(answer({ option, text: body }))
    .refuses("invalid", "text");
});

test("where an agent asks for a new plan, a note alone changes neither the description nor the work", () => {
  const { state } = given(created(CARD, { body }), turn({ type: "replan", reason: "No parser." }), answer({}));
  expect(state.cards.get(CARD)).toMatchObject({
    statement: { body, notes: [{ text: "Start with the parser." }] },
    work: { commit: WORK },
    place: { column: "ready" },
  });
});
