import { expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { ada, CARD, call, created, event, given, NOW, OTHER, settled, writeback } from "@/lib/decisions/testing";
import { rendered } from "@/lib/messages/render";
import { operationNamed } from "@/lib/operations";
import { admit } from "@/lib/operations/admit";

/** A step that records nothing: the query's reply to ada has at least this. */
const shows = (name, input, expected) => ({
  actor: ada,
  *decide(state, context) {
    const query = operationNamed(name);
    expect(rendered(query.read(new Map([["G", state]]), admit(query, input, ada), context))).toMatchObject(expected);
    yield* [];
  },
});
const next = (expected) => shows("next", { goal: "G" }, expected);
const card = (key, expected) => shows("getCard", { card: key }, expected);
const claim = (key = CARD) => call(ada, "claim", { card: key });
const unchanged = (key = CARD) => settled({ changed: false, work: null }, key);

test("a claim is refused with the reason: dependency, capability, scope, capacity, window", () => {
  const board = given(
    call(owner, "configureGoal", { quota: { concurrency: 2, window: { hours: 1, turns: 3 } } }),
    [{ writeScope: ["src/**"] }, { writeScope: ["src/b.js"] }, { needs: ["GPU"] }, {}, {}, { dependsOn: [CARD] }].map(
      (fields) => call(owner, "createCard", { title: "Work", ...fields }),
    ),
    claim(),
  );
  board.when(card("G-6", { waitingOn: expect.stringContaining(CARD) })).yields();
  board.when(claim("G-6")).refuses("dependency_open");
  board.when(claim("G-2")).refuses("scope_overlap");
  board.when(claim("G-3")).refuses("not_eligible");
  board.when(claim("G-4")).yields("lease.granted", "card.moved");
  board.when(claim("G-5")).refuses("at_capacity");
  board.when(call(ada, "release", { card: "G-4", fence: 1 })).yields("lease.ended", "card.moved");
  board.when(claim("G-5")).yields("lease.granted", "card.moved");
  board
    .when(writeback({ type: "handoff", note: "Yours." }, { card: "G-5" }))
    .yields("card.written_back", "lease.ended", "card.moved");
  board.when(unchanged("G-5")).yields("turn.settled");
  board.when(next({ decision: "wait", reason: expect.stringContaining("window"), retryAfterSeconds: 3600 })).yields();
});

test('an agent that only says "continue" backs off twice, and is stopped after three turns', () => {
  const board = given(created());
  const idleTurn = (secondsLater) => {
    board.when(next({ decision: "run" }), { secondsLater }).yields();
    board.when(claim(), { secondsLater }).yields("lease.granted", "card.moved");
    board
      .when(writeback({ type: "continue" }), { secondsLater })
      .yields("card.written_back", "lease.ended", "card.moved");
    return board.when(unchanged(), { secondsLater });
  };
  idleTurn(0).yields("turn.settled", ["card.delayed", { until: NOW + 2000 }]);
  board.when(next({ decision: "wait", retryAfterSeconds: 2 })).yields();
  idleTurn(2).yields("turn.settled", ["card.delayed", { until: NOW + 2000 + 4000 }]);
  idleTurn(6).yields("turn.settled", "gate.opened", "card.moved");
  board.when(card(CARD, { column: "gated", failures: 0 })).yields();
  board.when(next({ decision: "ask" })).yields();
});

test("ten turns with no verdict raise a gate, however busy they look", () => {
  const turns = [...Array(9).fill("ready"), "gated"].map((column, index) => [
    claim(),
    writeback({ type: "continue" }, { evidence: [{ text: `Finding ${index}` }] }),
    unchanged(),
    card(CARD, { column }),
  ]);
  given(created(), turns).when(claim()).refuses("gated");
});

test("blocked refuses a cycle, and a dropped dependency raises a gate", () => {
  const board = given(created(), created(OTHER), event("card.edited", OTHER, { dependsOn: [CARD] }), claim());
  board.when(writeback({ type: "blocked", on: [OTHER] })).refuses("invalid", "continuation.on: ");
  board
    .when(call(owner, "move", { column: "dropped", reason: "Not needed.", dropKind: "obsolete" }))
    .yields("lease.ended", "card.dropped", "card.moved", "gate.opened", ["card.moved", { to: "gated" }]);
  board.when(call(owner, "answer", { option: "without" })).yields("gate.answered", "card.edited", "card.moved");
  board.when(card(OTHER, { column: "ready", dependsOn: [], waitingOn: null })).yields();
});
