import { expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { tick } from "@/lib/decisions/board/tick";
import { ownJobs } from "@/lib/decisions/landing/queue";
import {
  ada,
  bo,
  CARD,
  call,
  created,
  event,
  given,
  job,
  judged,
  OTHER,
  settled,
  turn,
  writeback,
} from "@/lib/decisions/testing";
import { rendered } from "@/lib/messages/render";
import { findCard } from "@/lib/model/state";

const checks = { test: "node --test", report: { format: "tap" } };
const onGoal = (more = {}) => [
  call(owner, "amendGoal", { checks }),
  call(owner, "configureGoal", { examiner: true, ...more }),
];
const waiting = [onGoal(), created(), turn(), judged("passed")];
const cases = [{ path: "test/edge.test.js", content: "edge" }];
const examines = (result) => [
  call(bo, "claim", { card: OTHER }),
  writeback({ type: "done" }, { card: OTHER, result }, bo),
  settled({ changed: false, work: null }, OTHER),
];
const examinationIn = ({ state }) => rendered(ownJobs(state)[0].input().verify.examination);

test("work that passes waits for an examiner, which starts with autopilot off", () => {
  given(onGoal(), created(), turn())
    .when(judged("passed"))
    .yields(["card.created", { role: { name: "examiner", serves: CARD } }], "examination.opened", "card.assigned", [
      "card.resuming",
      { agent: "bo" },
    ]);
  expect(given(waiting).state.queue).toEqual([]);
});

test("its cases go to the oracle, also at the next attempt, with the author's dispute", () => {
  const examined = [waiting, examines({ cases })];
  expect(examinationIn(given(examined))).toMatchObject({ cases, dispute: null });
  const again = [examined, judged("failed"), turn({ type: "done", dispute: "Not asked." })];
  expect(examinationIn(given(again))).toMatchObject({ cases, dispute: "Not asked." });
  given(again).when(judged("passed")).yields("verdict.recorded", "landing.started");
});

test("a card that is reworded is examined anew", () => {
  const reworded = [
    waiting,
    examines({ cases }),
    judged("failed"),
    call(owner, "editCard", { title: "Another" }),
    turn(),
  ];
  expect(examinationIn(given(reworded)).cases).toEqual([]);
  expect(findCard(given(reworded, judged("passed")).state, CARD).proof).toMatchObject({
    examiner: "G-3",
    examining: true,
  });
});

test.each(["src/add.js", "../test/a.test.js", "/test/a.test.js", ".git/test/a.js"])("%s is no case", (path) => {
  const { state } = given(waiting, examines({ cases: [{ path, content: "x" }] }));
  expect(findCard(state, OTHER)).toMatchObject({ place: { column: "ready" }, attempts: { invalidResults: 1 } });
});

test.each([
  ["hands in nothing usable twice", [examines({}), examines({})], "could not go on"],
  ["asks a question", turn({ type: "ask", question: "Which?" }, OTHER, bo), "could not go on"],
  ["has no quota left", [call(owner, "configureGoal", { quota: { turns: 1 } })], "No quota"],
])("a card goes on without an examiner that %s", (_, steps, why) => {
  const after = given(waiting, steps);
  expect(examinationIn(after)).toMatchObject({ cases: [], whyNone: expect.stringContaining(why) });
  expect(findCard(after.state, OTHER).place).toMatchObject({ column: "dropped", gates: [] });
  expect(findCard(given(waiting, steps, judged("passed")).state, CARD).proof.verdict.outcome).toBe("passed");
});

test("nor does it wait for one that never starts", () => {
  given(waiting)
    .when(job(tick), { secondsLater: 121 * 60 })
    .yields("card.dropped", "card.moved", "examination.closed", "change.queued");
});

test("a card that is taken back lets go of its examiner", () => {
  const { state } = given(waiting, event("card.moved", CARD, { from: "verifying", to: "ready", reason: "Back." }));
  expect(findCard(state, OTHER).place.column).toBe("dropped");
  expect(findCard(state, CARD).proof).toMatchObject({ examiner: null, examining: false });
});

test("the author may not take the examiner's card, and no goal has an examiner unasked", () => {
  given(waiting)
    .when(call(ada, "claim", { card: OTHER }))
    .refuses("not_eligible");
  given(call(owner, "amendGoal", { checks }), created(), turn())
    .when(judged("passed"))
    .yields("verdict.recorded", "landing.started");
});
