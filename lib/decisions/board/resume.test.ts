import { expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { reviewedBatch } from "@/lib/decisions/loops/advance";
import {
  CARD,
  call,
  created,
  event,
  given,
  job,
  judged,
  landed,
  settled,
  turn,
  writeback,
} from "@/lib/decisions/testing";
import { tick } from "./tick";

const dispatched = [created(), call(owner, "claim", { agent: "ada" })];
const wroteBack = (continuation) => [dispatched, writeback(continuation), settled()];
const asked = wroteBack({ type: "ask", question: "Which door?" });
const done = wroteBack({ type: "done" });
const answer = (fields = { text: "The left." }) => call(owner, "answer", fields);
const personAsks = call(owner, "gate", { question: "Is this wise?" });
const crashed = settled({ changed: false, ending: { type: "fault", fault: { kind: "crash", message: "Boom" } } });
const holderAfter = (...history) => given(history, job(tick)).state.cards.get(CARD).turns.lease?.holder;

test.each([
  ["its own question", asked, answer()],
  ["work that is sent back", done, judged("needs_person"), answer({ option: "reject" })],
  ["a new plan", wroteBack({ type: "replan", reason: "No." }), answer({ option: "keep" })],
  ["a new plan, by an edit", wroteBack({ type: "replan", reason: "No." }), call(owner, "editCard", { body: "Less" })],
  ["a monitor that is denied", wroteBack({ type: "monitor", run: "./train" }), answer({ option: "deny" })],
  ["a question that stopped its turn", dispatched, personAsks, settled(), answer()],
  [
    "several cards that are turned down at once",
    [done, judged("passed"), landed, event("card.completed", CARD, { grade: "reviewed" })],
    job((state) => reviewedBatch.ask(state, null, state.cards.all)),
    answer({ option: "reject" }),
  ],
  [
    "an acceptance that has lapsed",
    [done, judged("needs_person"), answer({ option: "accept" }), landed],
    call(owner, "editCard", { check: "true" }),
    answer({ gate: "G-Q2", option: "reject" }),
  ],
])("with autopilot off, the agent carries on after %s", (_, ...history) => {
  expect(holderAfter(history)).toBe("ada");
});

test.each([
  ["an agent that claimed the card itself", created(), turn({ type: "ask", question: "Which door?" }), answer()],
  ["a card that was at rest", wroteBack({ type: "continue", note: "More" }), personAsks, answer()],
  ["a spent quota", asked, call(owner, "configureGoal", { quota: { turns: 1 } }), answer()],
  [
    "an answer that says to wait in Ready",
    [created(CARD), call(owner, "claim", { agent: "bo" }), crashed, job(tick), crashed],
    [job(tick), crashed, job(tick), crashed, answer({ option: "ready" })],
  ],
])("no turn starts for %s", (_, ...history) => {
  expect(holderAfter(history)).toBeUndefined();
});

test("an answer that waited for quota goes on once it is raised", () => {
  const spent = call(owner, "configureGoal", { quota: { turns: 1 } });
  expect(holderAfter(asked, spent, answer(), answer({ gate: "G-Q2", option: "raise" }))).toBe("ada");
});
