import { expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { ada, CARD, call, created, given, OTHER, settled, turn, writeback } from "@/lib/decisions/testing";

const byDefault = call(owner, "configureGoal", { planFirst: true });
const proposed = [created(CARD, { planFirst: true }), turn()];
const answer = (input) => call(owner, "answer", input);
const packetOf = (goal, card = CARD) => goal.read("packet", { card });

test("a planning turn's done asks a person, and is neither work nor a claim", () => {
  const goal = given(proposed);
  expect(goal.read("getCard", { card: CARD })).toMatchObject({
    column: "gated",
    work: null,
    plan: { text: "Did it." },
  });
  expect([goal.state.queue, goal.state.round.claimedLevel]).toEqual([[], 0]);
});

test.each([
  ["approval", answer({ option: "approve" }), false, { text: "Did it.", approved: true }],
  ["an edit", answer({ option: "edit", text: "Mine." }), false, { text: "Mine.", approved: true }],
  ["sending it back", answer({ option: "reject" }), true, { text: "Did it.", approved: false }],
  ["text alone", answer({ text: "Yes, fine." }), true, { text: "Did it.", approved: false }],
  ["a message", call(owner, "comment", { text: "Shorter." }), true, { text: "Did it.", approved: false }],
  ["switching it off", call(owner, "editCard", { planFirst: false }), false, null],
])("after %s the card is ready, and its packet says what to do", (_, command, planning, plan) => {
  const goal = given(proposed, command);
  expect(goal.read("getCard", { card: CARD })).toMatchObject({ column: "ready", gates: [] });
  expect(packetOf(goal)).toMatchObject({ planning, plan, handoff: null });
});

test("an edit needs its text, which the notes do not repeat", () => {
  given(proposed)
    .when(answer({ option: "edit" }))
    .refuses("invalid", "whole plan");
  expect(packetOf(given(proposed, answer({ option: "edit", text: "Mine." }))).decisions[0].text).toBe(
    "Edit and approve",
  );
});

test("a planning turn starts no other work", () => {
  const goal = given(byDefault, created(), call(ada, "claim"));
  for (const command of [
    writeback({ type: "split", cards: [{ title: "A part" }] }),
    writeback({ type: "monitor", run: "make" }),
    writeback({ type: "done" }, { followUps: [{ title: "More" }] }),
  ])
    goal.when(command).refuses("invalid", "only plans");
  goal.when(call(ada, "monitor", { run: "make", fence: 1 })).refuses("illegal_move", "only plans");
});

test("a turn that began as planning stays one, though the setting is switched off meanwhile", () => {
  const goal = given(byDefault, created(), call(ada, "claim"), call(owner, "editCard", { planFirst: false }));
  goal.and(writeback({ type: "done" }), settled());
  expect(goal.read("getCard", { card: CARD })).toMatchObject({ column: "gated", work: null });
});

test("the goal's default spares work that has begun, a person's own turn and the parts of a planned card", () => {
  expect(packetOf(given(created(), turn({ type: "continue" }), byDefault)).planning).toBe(false);
  expect(packetOf(given(byDefault, created(), call(owner, "claim"))).planning).toBe(false);
  const split = turn({ type: "split", cards: [{ title: "A part" }] });
  const goal = given(byDefault, proposed, answer({ option: "approve" }), split);
  expect(packetOf(goal, OTHER)).toMatchObject({ planning: false, plan: { text: "Did it.", approved: true } });
});

test("a person may let a card off the default, and an agent may not", () => {
  const filedBy = (actor) => given(byDefault, call(actor, "createCard", { title: "Quick", planFirst: false }));
  expect([owner, ada].map((actor) => packetOf(filedBy(actor)).planning)).toEqual([false, true]);
});
