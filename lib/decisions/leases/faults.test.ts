import { expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { tick } from "@/lib/decisions/board/tick";
import { CARD, call, created, given, job, settled } from "@/lib/decisions/testing";
import { findCard } from "@/lib/model/state";

const dispatched = call(owner, "claim", { agent: "ada" });
const faulted = (more) =>
  settled({
    changed: false,
    work: null,
    ending: { type: "fault", fault: { kind: "rate_limit", message: "No.", ...more } },
  });

test("a card waits a short while for its own agent", () => {
  const board = given(created(), dispatched, faulted({ retryAfterSeconds: 30 }));
  board.when(job(tick)).yields();
  board.when(job(tick), { secondsLater: 30 }).yields(["lease.granted", { holder: "ada" }], "card.moved");
});

test("a peer goes on at once where the wait is long", () => {
  const board = given(created(), dispatched, faulted({ retryAfterSeconds: 7200 }));
  expect(board.read("getAgent", { agent: "ada" })).toMatchObject({
    state: "limited",
    until: "2030-01-01T02:00:00.000Z",
  });
  board.when(job(tick)).yields(["lease.granted", { holder: "bo" }], "card.moved");
});

test("an outage that never ends marks the agent down at last, and costs no turn", () => {
  const board = given(created());
  const responses = [];
  for (let hour = 0; hour < 11; hour++) {
    const later = ({ actor, decide }) => ({
      actor,
      *decide(state, context) {
        for (const event of decide(state, { ...context, now: context.now + hour * 3_600_000 })) {
          if (event.type === "turn.faulted") responses.push(event.data.response);
          yield event;
        }
      },
    });
    board.and(later(dispatched), later(faulted({ outage: true })));
  }
  expect([responses, board.state.spend.turns]).toEqual([[...Array(10).fill("wait"), "down"], 0]);
});

test("work that was cut short is kept for the next turn, and is not handed in", () => {
  const ending = { type: "exited", lastMessage: "I will now", unfinished: "It was cut off." };
  const { place, turns, attempts, work } = findCard(given(created(), dispatched, settled({ ending })).state, CARD);
  expect([place.column, turns.resume, attempts.setback, work.continuation]).toEqual([
    "ready",
    "ada",
    "It was cut off.",
    null,
  ]);
});
