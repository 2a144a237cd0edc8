import { expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import {
  ada,
  CARD,
  call,
  created,
  event,
  given,
  job,
  judged,
  landed,
  OTHER,
  settled,
  turn,
  writeback,
} from "@/lib/decisions/testing";
import { tick } from "./tick";

const done = [created(), turn(), judged("passed"), landed];
const ask = (more = {}) => call(owner, "askAbout", { text: "Why so?", ...more });
const asking = [done, ask(), job(tick)];
const exits = (lastMessage, card = OTHER) => settled({ ending: { type: "exited", lastMessage } }, card);
const cardOf = (goal) => goal.read("getCard", { card: CARD });

test.each(["active", "paused", "finished", "stopped"])(
  "in a goal that is %s, the author answers and nothing else moves",
  (status) => {
    const goal = given(done, call(owner, "configureGoal", { status }));
    const { asked: _, roleCards: __, ...before } = cardOf(goal);
    const { tip, round } = structuredClone({ tip: goal.state.tip, round: goal.state.round });
    goal.and(ask(), job(tick));
    expect(cardOf(goal).asked).toMatchObject([{ status: "waiting", why: "ada is looking into it" }]);
    goal.and(exits("Because."));
    expect(cardOf(goal)).toMatchObject({
      ...before,
      asked: [{ status: "answered", agent: "ada", answer: "Because." }],
    });
    expect(goal.state).toMatchObject({
      tip,
      queue: [],
      goal: { status },
      round: { index: round.index, total: 1, turns: 2 },
    });
  },
);

test.each([
  [{ result: { answer: "Yes." } }, "Yes."],
  [{ result: '{"answer":"Yes."}' }, "Yes."],
  [{ result: "Yes." }, "Yes."],
  [{ summary: "Yes.", result: { other: 1 } }, "Yes."],
])("%j is an answer", (said, answer) => {
  expect(cardOf(given(asking, writeback({ type: "done" }, { card: OTHER, ...said }))).asked[0].answer).toBe(answer);
});

test("its turn can file nothing", () => {
  const goal = given(asking);
  goal
    .when(writeback({ type: "done" }, { card: OTHER, followUps: [{ title: "More" }] }))
    .refuses("invalid", "only answers");
  goal.when(writeback({ type: "replan", reason: "No." }, { card: OTHER })).refuses("invalid", "only answers");
});

test.each([
  ["says nothing", [settled({ changed: false, ending: { type: "exited", lastMessage: null } }, OTHER)]],
  ["asks back", [call(ada, "gate", { card: OTHER, fence: 1, question: "Which line?" })]],
  ["is stopped", [call(owner, "move", { card: OTHER, column: "ready" }), settled({}, OTHER)]],
])("a turn that %s leaves no card or question open", (_, ending) => {
  const goal = given(asking, ending);
  expect(cardOf(goal).asked).toMatchObject([{ status: "unanswered", why: expect.any(String) }]);
  expect([goal.state.openGates.size, goal.state.cards.in("ready")]).toEqual([0, []]);
});

test("one that a restart cut short goes on, and a later one is told of it", () => {
  const goal = given(
    asking,
    call(owner, "configureGoal", { status: "paused" }),
    settled({ ending: { type: "interrupted" } }, OTHER),
  );
  goal.and(job(tick), exits("Because."), ask({ text: "And then?", agent: "bo" }), job(tick));
  expect(goal.read("packet", { card: "G-3" }).finished).toContain("Asked before: Why so?\nAnswered: Because.");
  expect(cardOf(goal).asked.map(({ agent }) => agent)).toEqual(["ada", "bo"]);
});

test("it is refused for an open card, without quota, and in a loaded goal that nobody has released", () => {
  given(created()).when(ask()).refuses("illegal_move", "still open");
  given(done, call(owner, "configureGoal", { quota: { turns: 1 } }))
    .when(ask())
    .refuses("quota_exhausted");
  const loaded = event("goal.loaded", undefined, { from: "G", exportedAt: "2030-01-01T00:00:00Z", workspace: null });
  given(done, loaded, call(owner, "configureGoal", { status: "paused" }))
    .when(ask())
    .refuses("not_eligible");
});
