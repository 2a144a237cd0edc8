import { expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { ada, CARD, call, created, given, judged, OTHER, turn, writeback } from "@/lib/decisions/testing";

const twoCards = [created(), created(OTHER)];
const ask = (card, fields) => call(owner, "gate", { card, question: "Which table?", ...fields });
const yes = (consequence) => ({ options: [{ id: "yes", label: "Yes", consequence }] });

test.each([
  [{ question: "May I drop it?", context: "The cache" }, { context: "The orders table" }],
  [{ question: "May I drop it?" }, {}],
  [{ question: "可以删掉它吗？" }, {}],
  [{ question: "OK to drop?" }, {}],
  [{ question: "Delete the table which is unused?" }, {}],
  [{ question: "可以删除吗？" }, {}],
  [{ question: "Which one?" }, {}],
  [{ question: "Drop the table?", kind: "permission" }, {}],
  [{ context: "a_b" }, { context: "A_B" }],
  [{ recommendation: "Orders" }, { recommendation: "Users" }],
  [{ context: "Orders" }, { kind: "production" }],
  [yes("The cache goes."), yes("The orders go.")],
])("%j, and the same with %j on another card, are two questions", (first, differences) => {
  given(twoCards, ask(CARD, first))
    .when(ask(OTHER, { ...first, ...differences }))
    .yields("gate.opened", "card.moved");
});

test.each([
  {},
  { question: "用哪个数据库？" },
  { question: "May I drop it?", context: "The orders table", kind: "permission" },
])("two cards that both ask %j share the question", (fields) => {
  given(twoCards, ask(CARD, fields)).when(ask(OTHER, fields)).yields("gate.joined", "card.moved");
});

test("a card that repeats its own question adds none", () => {
  const fields = { question: "May I drop it?" };
  given(created(), ask(CARD, fields)).when(ask(CARD, fields)).yields();
});

test("a command is approved for one card at a time", () => {
  const proposed = (title) => call(ada, "createCard", { title, check: "make it" });
  expect(given(proposed("One"), proposed("Two")).state.openGates.size).toBe(2);
  const watching = (card) => [call(ada, "claim", { card }), writeback({ type: "monitor", run: "./train" }, { card })];
  expect(given(twoCards, watching(CARD), watching(OTHER)).state.openGates.size).toBe(2);
});

test("a flaky test is one question, whichever cards meet it", () => {
  const flaky = (card) => [turn(undefined, card), judged("needs_person", { flakyTests: ["a"] }, card)];
  expect([...given(twoCards, flaky(CARD), flaky(OTHER)).state.openGates]).toMatchObject([{ cards: [CARD, OTHER] }]);
});
