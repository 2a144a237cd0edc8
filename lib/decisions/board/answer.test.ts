import { expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { fileCard } from "@/lib/decisions/cards/create";
import { ada, CARD, call, created, GATE, given, job, judged, OTHER, turn } from "@/lib/decisions/testing";

const answer = (fields) => call(owner, "answer", fields);
const awaitingAcceptance = [created(), turn(), judged("needs_person")];
const ask = (card) => call(owner, "gate", { card, question: "Which door?", options: ["drop", "left"] });

test("acceptance lands the judged work with no second run", () => {
  given(awaitingAcceptance)
    .when(answer({ option: "accept" }))
    .yields(
      "gate.answered",
      "verification.requested",
      ["card.approved", { grade: "accepted" }],
      "card.moved",
      "change.queued",
      "landing.started",
    );
});

test("text alone approves nothing", () => {
  given(awaitingAcceptance)
    .when(answer({ text: "Looks good" }))
    .yields("gate.answered", ["card.moved", { to: "ready", reason: "Answered: Looks good" }]);
});

test.each([
  [ada, { option: "accept" }, "forbidden", "Only a person"],
  [owner, {}, "invalid", "Choose an option"],
  [owner, { option: "maybe" }, "invalid", "accept, reject"],
])("%j may not answer %j", (actor, fields, code, detail) => {
  given(awaitingAcceptance)
    .when(call(actor, "answer", fields))
    .refuses(code, detail);
});

test("a question is answered once", () => {
  given(awaitingAcceptance, answer({ option: "reject" }))
    .when(answer({ option: "accept" }))
    .refuses("illegal_move", "already answered");
});

test("a repeated question joins the open one, and one answer frees both cards", () => {
  const board = given(created(), created(OTHER), ask(CARD));
  board.when(ask(OTHER)).yields(["gate.joined", { gate: GATE }], "card.moved");
  // An asker's own option named "drop" drops nothing.
  board
    .when(answer({ option: "drop" }))
    .yields("gate.answered", ["card.moved", { to: "ready" }], ["card.moved", { to: "ready" }]);
});

test("an agent's check waits for approval, and a person's own check settles that question", () => {
  const proposed = call(ada, "createCard", { title: "A card", check: "make it" });
  given()
    .when(proposed)
    .yields(["card.created", { check: null }], ["gate.opened", { context: "make it" }], "card.moved");
  given(proposed)
    .when(answer({ option: "approve" }))
    .yields("gate.answered", ["card.edited", { check: "make it" }], "card.moved");
  given(proposed)
    .when(call(owner, "editCard", { check: "mine" }))
    .yields("card.edited", "gate.withdrawn", ["card.moved", { to: "ready" }]);
});

test("the question about quota withdraws itself once the quota is raised in the settings", () => {
  const quota = (turns) => call(owner, "configureGoal", { quota: { turns } });
  const board = given(created());
  board.when(quota(0)).yields("goal.configured", ["gate.opened", { kind: "quota", blocksGoal: true }]);
  board.when(answer({ text: "More" })).refuses("invalid", "raise, pause");
  board.when(quota(5)).yields("goal.configured", ["gate.withdrawn", { reason: "No work waits for quota." }]);
});

test("a card whose dependency is dropped asks, and goes on without it", () => {
  const board = given(created(), created(OTHER, { dependsOn: [CARD] }));
  board
    .when(call(owner, "move", { column: "dropped", reason: "No" }))
    .yields("card.dropped", "card.moved", ["gate.opened", { purpose: { dropped: CARD } }], "card.moved");
  board.when(answer({ option: "without" })).yields("gate.answered", ["card.edited", { dependsOn: [] }], "card.moved");
  expect(board.state.openGates.size).toBe(0);
});

test("a problem that has come back three times asks to be restated, and says why", () => {
  given()
    .when(job((state, context) => fileCard(state, { title: "Again", failures: 3 }, context)))
    .yields(
      "card.created",
      ["gate.opened", { context: "Earlier cards for this problem failed, or it came back after them." }],
      "card.moved",
    );
});
