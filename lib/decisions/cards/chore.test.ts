import { expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { askToMerge } from "@/lib/decisions/delivery/ask";
import { ada, CARD, call, created, given, job, judged, landed, turn, writeback } from "@/lib/decisions/testing";

const chore = [created(CARD, { kind: "chore" }), turn()];
const checked = [chore, judged("passed"), landed];
const landsAs = (grade) => ["verdict.recorded", ["landing.started", { grade }]];

test("a chore that passes lands as checked, and is accepted in the question at the goal's end", () => {
  given(chore)
    .when(judged("passed"))
    .yields(...landsAs("checked"));
  const board = given(checked);
  expect(board.state.cards.get(CARD).proof.grade).toBe("checked");
  board
    .when(call(owner, "answer", { option: "accept" }))
    .yields("gate.answered", ["card.completed", { grade: "accepted" }]);
});

test("approving the merge accepts it too", () => {
  const board = given(
    checked,
    job((state) => askToMerge(state, "local")),
    call(owner, "answer", { gate: "G-Q2", option: "approve" }),
  );
  expect(board.state.cards.get(CARD).proof.grade).toBe("accepted");
});

test("a task that changes no behaviour becomes a chore by one answer", () => {
  const asked = [created(), turn(), judged("needs_person", { mayBeChore: true })];
  given(asked, call(owner, "answer", { option: "chore" }))
    .when(judged("passed"))
    .yields(...landsAs("checked"));
});

test("an agent cannot make a chore", () => {
  const cards = [{ title: "Tidy", kind: "chore" }];
  const held = [created(), call(ada, "claim", { card: CARD })];
  given()
    .when(call(ada, "createCard", cards[0]))
    .refuses("invalid", "Only a person");
  given(held)
    .when(writeback({ type: "split", cards }))
    .refuses("invalid", "Only a person");
  given(held)
    .when(writeback({ type: "done" }, { followUps: cards }))
    .refuses("invalid", "Only a person");
});
