import { expect, test } from "vitest";
import { owner, system } from "@/lib/core/actor";
import { roleNamed, roleNameSchema } from "@/lib/decisions/roles";
import { ada, bo, CARD, call, created, given, settled, writeback } from "@/lib/decisions/testing";
import { findCard } from "@/lib/model/state";
import { fitted, fullPacket } from "./packet";
import { promptOf } from "./prompt";

const goal = call(owner, "amendGoal", {
  criteria: [{ text: "It adds", check: "node cli.js 2 3" }],
  checks: { test: "npm test" },
});
const roleCard = (name, card = CARD, serves = null) =>
  created(card, { kind: "role", role: { name, serves, lens: null, round: 1 } });

function prompt(history, { card = CARD, actor = system } = {}) {
  const { state } = given(goal, history);
  const context = { actor, now: 0, agents: new Map(), documents: { memory: new Map() } };
  const packet = fitted(fullPacket(state, findCard(state, card), context));
  return promptOf(packet, { conflicts: [] }, { mcp: true, writebackFile: "writeback.json" });
}

test.each([
  [{ kind: "fix" }, true],
  [{ kind: "task" }, true],
  [{ kind: "task", writeScope: ["docs/**", "README.md"] }, false],
  [{ kind: "chore" }, false],
  [{ kind: "experiment" }, false],
])("whether %j is told to add a failing test: %s", (fields, isTold) => {
  expect(prompt(created(CARD, fields)).includes("a test that fails without")).toBe(isTold);
});

test("a card, its parts and its critics are told the criterion that it serves, with its check", () => {
  const cards = [created(CARD, { criterion: "C1" }), created("G-2", { parent: CARD }), roleCard("critic", "G-3", CARD)];
  for (const card of [CARD, "G-2", "G-3"]) expect(prompt(cards, { card })).toMatch(/It adds\n.*node cli\.js 2 3/);
});

test("a reviewer is told of quote, and a planner of kinds", () => {
  expect(prompt(roleCard("reviewer"))).toContain('"quote":');
  expect(prompt(roleCard("planner"))).toContain('"kind":');
});

test("a repair request shows the refused result, to no other agent", () => {
  const result = { verdict: "maybe", reasons: "It rounds down." };
  const refused = [roleCard("critic"), call(ada, "claim"), writeback({ type: "done" }, { result }), settled()];
  expect(prompt(refused)).toContain(JSON.stringify(result));
  expect(prompt([refused, call(ada, "claim")], { actor: ada })).toContain(JSON.stringify(result));
  expect(prompt(refused, { actor: bo })).not.toContain("It rounds down.");
});

test.each(roleNameSchema.options.filter(roleNamed))(
  "the example that the %s is shown has its result's shape",
  (name) => {
    const { result, example } = roleNamed(name);
    expect(result.safeParse(example).error).toBeUndefined();
  },
);
