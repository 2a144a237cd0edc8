import { expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { askToMerge } from "@/lib/decisions/delivery/ask";
import { lostBranch } from "@/lib/decisions/landing/history";
import { end } from "@/lib/decisions/loops/phase";
import { waitingOn } from "@/lib/decisions/scheduling/peers";
import { CARD, call, created, event, GATE, given, job, judged, landed, OTHER, turn } from "@/lib/decisions/testing";
import { english } from "@/lib/messages/render";
import { newLoop } from "@/lib/model/loop";
import { restore, snapshotOf } from "@/lib/state/snapshot";
import { boardChange } from "@/lib/views/board";
import { arrival } from "./arrival";

const becomes = (status, more = {}) => call(owner, "configureGoal", { status, ...more });
const asked = [created(), call(owner, "gate", { question: "Round up?" })];
const proven = [created(), turn(), judged("passed"), landed];
const merge = job((state) => askToMerge(state, "local"));
const asking = ({ openGates }) => [...openGates].map(({ key }) => key);

test("a stopped goal asks nothing, also after a restart, and asks the same again once it is resumed", () => {
  const board = given(asked, becomes("stopped"));
  expect([asking(board.state), board.state.openGates.size]).toEqual([[], 0]);
  const restarted = restore(JSON.parse(JSON.stringify(snapshotOf(board.state))));
  expect([asking(restarted), restarted.openGates.about("question").length]).toEqual([[], 1]);
  board.when(call(owner, "answer", { text: "Yes" })).refuses("illegal_move", "Resume");

  board.when(becomes("active")).yields("goal.status_changed");
  expect(asking(board.state)).toEqual([GATE]);
  board.when(call(owner, "answer", { text: "Yes" })).yields("gate.answered", ["card.moved", { to: "ready" }]);
});

test("a verdict that arrives after the stop waits with its question", () => {
  const board = given(created(), turn(), becomes("stopped"), judged("needs_person"));
  expect(asking(board.state)).toEqual([]);
  board.when(becomes("active")).yields("goal.status_changed");
  expect(asking(board.state)).toEqual([GATE]);
});

test.each([
  ["closeRound", {}],
  ["gateGoal", { question: "Why?" }],
  ["gate", { question: "Why?" }],
])("%s is refused on an ended goal", (name, input) => {
  given(created(), becomes("stopped"))
    .when(call(owner, name, input))
    .refuses("illegal_move", "The goal is stopped");
});

test("a finished goal's work is merged, whether the merge was first asked for before or after its end", () => {
  for (const before of [[], [merge]]) {
    const board = given(proven, before, becomes("finished"));
    expect(asking(board.state)).toEqual([]);
    given(proven, before, becomes("finished"), merge)
      .when(call(owner, "answer", { option: "approve" }))
      .yields("gate.answered", "delivery.started");
  }
});

test("a merge of an ended goal brings back the question that it needs answered", () => {
  const lost = job((state) => lostBranch.ask(state, null, "main", ["trunk"]));
  expect(asking(given(proven, becomes("finished"), lost).state)).toEqual([]);
  expect(asking(given(proven, becomes("finished"), lost, merge).state)).toEqual([GATE]);
});

test("a merge that needs a conflict resolved says that the goal has to be resumed", () => {
  given(proven, becomes("finished"), created(OTHER, { merges: "d".repeat(40) }))
    .when(merge)
    .refuses("illegal_move", "Resume");
});

test("an ended loop is not resumed, but its goal can go on without it", () => {
  const board = given();
  board.state.loop = newLoop("build");
  board
    .when(job(() => end({ success: false, summary: "Out of rounds.", missing: [] })))
    .yields("loop.ended", "goal.status_changed");
  for (const status of ["active", "paused"]) board.when(becomes(status)).refuses("illegal_move", "loop has ended");
  board.when(becomes("active", { withoutLoop: true })).yields("goal.status_changed");
  board.when(becomes("paused")).yields("goal.status_changed");
  board.when(becomes("active")).yields("goal.status_changed");
});

test("a proposal that was turned down cannot be resumed past its question", () => {
  const board = given(event("goal.proposed", undefined, { folder: "/x", approved: false }));
  board.state.loop = newLoop("build");
  board
    .when(job(() => end({ success: false, summary: "No.", missing: [] })))
    .yields("loop.ended", "goal.status_changed");
  board.when(becomes("active", { withoutLoop: true })).refuses("illegal_move", "never started");
});

test("a loaded goal that was stopped before its commands were approved resumes with that one answer", () => {
  const loaded = event("goal.loaded", undefined, { from: "G", exportedAt: "2030-01-01T00:00:00Z", workspace: null });
  const arrived = [loaded, becomes("paused"), job((state) => arrival.ask(state, null, state, "active"))];
  const board = given(arrived, becomes("stopped"));
  expect(asking(board.state)).toEqual([]);
  given(arrived, becomes("stopped"), becomes("active"))
    .when(call(owner, "answer", { option: "resume" }))
    .yields("gate.answered", "goal.released", ["goal.status_changed", { status: "active" }]);
});

test("only an ended goal is archived, and resuming takes it out again", () => {
  const archive = call(owner, "configureGoal", { archived: true });
  given().when(archive).refuses("illegal_move", "Stop or finish");
  const board = given(becomes("stopped"), archive);
  expect(board.state.goal.archived).toBe(true);
  board.when(becomes("active")).yields("goal.status_changed");
  expect(board.state.goal.archived).toBe(false);
});

test("a stop ends long commands only when it is asked to", () => {
  const running = [created(), call(owner, "monitor", { card: CARD, run: "make bench" })];
  given(running).when(becomes("stopped")).yields("goal.status_changed");
  given(running)
    .when(becomes("stopped", { endLongCommands: true }))
    .yields("goal.status_changed", "monitor.ended", ["card.moved", { to: "ready" }]);
});

test("a card does not say that it waits for an answer which nobody is asked for", () => {
  const { state } = given(asked, becomes("stopped"));
  expect(english(waitingOn(state, state.cards.get(CARD), {}))).toContain("stopped");
});

test.each([
  [[becomes("stopped")], "Resume it"],
  [[becomes("stopped"), becomes("active")], "Answer its question"],
])("an open board is told what a card with a question now waits for: %#", (changes, next) => {
  const change = given(asked, changes).view((state, context) =>
    boardChange(state, 0, [{ type: "goal.status_changed" }], context),
  );
  expect(change.cards).toMatchObject([{ card: { key: CARD, next: expect.stringContaining(next) } }]);
});
