import { describe, expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { tick } from "@/lib/decisions/board/tick";
import {
  ada,
  bo,
  CARD,
  call,
  created,
  given,
  job,
  judged,
  landed,
  OTHER,
  settled,
  writeback,
} from "@/lib/decisions/testing";

const dispatch = (card = CARD) => call(owner, "claim", { card, agent: "ada" });
const limited = (quota, more = {}) => [call(owner, "configureGoal", { quota, ...more }), created(), created(OTHER)];
const usage = { inputTokens: 1000, costUsd: 0.1 };
const done = { type: "done" };

describe.each([
  [{ costUsd: 0.05 }, "quota_exhausted"],
  [{ tokens: 500 }, "quota_exhausted"],
  [{ window: { hours: 1, costUsd: 0.05 } }, "at_capacity"],
])("once a turn has spent more than %j", (quota, code) => {
  test.each([
    ["its writeback", { usage }, {}],
    ["its runner, at its end", {}, { usage }],
    ["its writeback, where its runner knows no price", { usage }, { usage: { inputTokens: 1000 } }],
  ])("by the word of %s, no second turn starts", (_, said, measured) => {
    const board = given(limited(quota), dispatch(), writeback(done, said));
    board.when(dispatch(OTHER)).refuses("at_capacity");
    board.when(call(bo, "claim", { card: OTHER })).refuses("at_capacity");
    board.and(settled(measured));
    board.when(dispatch(OTHER)).refuses(code);
  });
});

test.each([
  [0.05, 1],
  [50, 2],
])("with a limit of $%d, autopilot starts %i of two cards at once", (costUsd, running) => {
  const board = given(limited({ costUsd }, { autopilot: true }), job(tick), job(tick));
  expect(board.state.cards.in("running")).toHaveLength(running);
});

test("autopilot runs cheap turns side by side under a small limit", () => {
  const cheap = [dispatch(), writeback(done), settled({ usage: { costUsd: 0.001 } })];
  const board = given(limited({ costUsd: 0.05 }, { autopilot: true }), created("G-3"), cheap, job(tick), job(tick));
  expect(board.state.cards.in("running")).toHaveLength(2);
});

test("a total says how many of its turns reported nothing, wherever it is shown", () => {
  const outside = (card, said) => [call(ada, "claim", { card }), writeback(done, { card, ...said }), settled({}, card)];
  const board = given(created(), created(OTHER), outside(CARD, { usage }), judged("passed"), landed);
  const exported = (format) => board.read("exportEfficiency", { goal: "G", format }).content;
  expect(exported("csv")).not.toContain("at least");
  board.and(outside(OTHER, {}), call(owner, "closeRound"));
  const partial = { costUsd: 0.1, turnsOfUnknownCost: 1, turnsOfUnknownTokens: 1 };
  expect(board.read("getDashboard")).toMatchObject({
    perSolvedCard: partial,
    agents: [partial],
    reports: [partial, {}],
  });
  expect([board.read("getGoal").spend, board.read("getAgent", { agent: "ada" })]).toMatchObject([partial, partial]);
  for (const format of ["csv", "markdown", "html"]) expect(exported(format).match(/at least 0\.1/g)).toHaveLength(4);
});
