import { expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { ada, CARD, call, created, given, judged, landed, settled, turn } from "@/lib/decisions/testing";

const amend = (choice) => call(owner, "amendGoal", { objective: "Another goal", cards: { [CARD]: choice } });
const unfinished = turn({ type: "continue", note: "Half." });
const places = {
  backlog: [unfinished, call(owner, "move", { column: "backlog" })],
  ready: [unfinished],
  running: [unfinished, call(ada, "claim")],
  verifying: [turn()],
  gated: [turn(), judged("needs_person")],
  monitoring: [unfinished, call(owner, "monitor", { run: "make bench" })],
};

test.each(Object.entries(places))("Redo starts a card in %s afresh, and tells its next turn why", (column, steps) => {
  expect(given(created(), steps).state.cards.get(CARD).place.column).toBe(column);
  // A turn that was cut short saves its work afterwards.
  const { state } = given(created(), steps, amend("redo"), settled());
  expect(state.cards.get(CARD)).toMatchObject({ place: { column: "ready", gates: [] }, work: { commit: null } });
  expect(JSON.stringify(state.cards.get(CARD).attempts)).toContain("goal.objectiveAmended");
  expect([state.openGates.size, state.queue]).toEqual([0, []]);
});

test("a turn that the server had started is started again, even with autopilot off", () => {
  const { state } = given(created(), call(owner, "claim", { agent: "ada" }), amend("redo"), settled());
  expect(state.cards.get(CARD).turns.resume).toBe("ada");
});

const done = [created(), turn(), judged("passed"), landed];

test("Redo is refused where the goal is finished, since no turn would start", () => {
  given(done, call(owner, "configureGoal", { status: "finished" }))
    .when(amend("redo"))
    .refuses("illegal_move", "finished");
});

test("Cancel says that the card was cancelled, and that landed work stays", () => {
  given(created())
    .when(amend("cancel"))
    .yields("goal.amended", "card.dropped", ["card.moved", { reason: expect.stringContaining("Cancelled") }]);
  given(done)
    .when(amend("cancel"))
    .yields("goal.amended", "card.dropped", ["card.moved", { reason: expect.stringContaining("stays on the") }]);
});
