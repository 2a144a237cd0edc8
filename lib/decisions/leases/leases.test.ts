import { describe, expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { tick } from "@/lib/decisions/board/tick";
import {
  ada,
  bo,
  CARD,
  call,
  created,
  event,
  given,
  job,
  OTHER,
  settled,
  turn,
  WORK,
  writeback,
} from "@/lib/decisions/testing";

const claimed = call(ada, "claim");

describe("a claim", () => {
  test("grants the next fence, and moves the card", () => {
    given(created(), turn({ type: "continue" }))
      .when(call(bo, "claim"))
      .yields(
        ["lease.granted", { holder: "bo", fence: 2, dispatched: false }],
        ["card.moved", { to: "running", reason: "bo has it." }],
      );
  });

  test.each([
    ["already_claimed", [created(), call(bo, "claim")]],
    ["gated", [created(), call(owner, "gate", { question: "Which?" })]],
    ["illegal_move", [created(CARD, { column: "backlog" })]],
    ["dependency_open", [created(), created(OTHER), event("card.edited", CARD, { dependsOn: [OTHER] })]],
    [
      "scope_overlap",
      [
        created(CARD, { writeScope: ["src"] }),
        created(OTHER, { writeScope: ["src/a.js"] }),
        call(bo, "claim", { card: OTHER }),
      ],
    ],
    ["not_eligible", [created(CARD, { needs: ["gpu"] })]],
    ["quota_exhausted", [created(), call(owner, "configureGoal", { quota: { turns: 0 } })]],
  ])("is refused as %s", (code, history) => {
    given(history).when(claimed).refuses(code);
  });

  test("expires with no heartbeat, and its fence is then refused", () => {
    const board = given(created(), claimed);
    board.when(job(tick), { secondsLater: 299 }).yields();
    board
      .when(job(tick), { secondsLater: 300 })
      .yields(["lease.ended", { end: "expired" }], ["card.moved", { to: "ready" }]);
    board.when(writeback({ type: "done" }), { secondsLater: 301 }).refuses("stale_fence", "its work is kept");
  });
});

describe("a writeback", () => {
  test("of done asks for a check, which is queued once the work is saved", () => {
    const board = given(created(), claimed);
    board
      .when(writeback({ type: "done" }))
      .yields(
        "card.written_back",
        "lease.ended",
        ["verification.requested", { attempt: true }],
        ["card.moved", { to: "verifying" }],
      );
    board.when(settled()).yields(["turn.settled", { work: WORK }], ["change.queued", { card: CARD }]);
  });

  test("by another agent is refused", () => {
    given(created(), claimed)
      .when(writeback({ type: "done" }, {}, bo))
      .refuses("forbidden", "held by ada");
  });

  test("of a split files the children, which the card then waits for", () => {
    const board = given(created(CARD, { priority: 0 }), claimed);
    board
      .when(writeback({ type: "split", cards: [{ title: "Half" }] }))
      .yields(
        "card.written_back",
        "lease.ended",
        ["card.created", { parent: CARD, priority: 0 }],
        ["card.moved", { to: "ready" }],
      );
    expect(board.state.cards.get(CARD).statement).toMatchObject({ children: [OTHER], dependsOn: [OTHER] });
  });

  test("with two options of one id is refused before anything is recorded", () => {
    given(created(), claimed)
      .when(writeback({ type: "ask", question: "Which?", options: ["a", "a"] }))
      .refuses("invalid", "options");
  });
});

describe("a turn's end", () => {
  const dispatched = call(owner, "claim", { agent: "ada" });
  const crash = settled({
    changed: false,
    work: null,
    ending: { type: "fault", fault: { kind: "crash", message: "It broke." } },
  });

  test("in a crash is no failure, and a second one hands the card to a peer", () => {
    const board = given(created(), dispatched);
    const ends = ["lease.ended", "card.moved"];
    board
      .when(crash)
      .yields(
        ["turn.faulted", { response: "retry" }],
        ...ends,
        ["card.resuming", { agent: "ada" }],
        ["turn.settled", { counted: false }],
      );
    board.when(job(tick)).yields(["lease.granted", { holder: "ada" }], "card.moved");
    board
      .when(crash)
      .yields(["turn.faulted", { response: "down" }], ...ends, ["card.resuming", { agent: "bo" }], "turn.settled");
  });

  test("with no change backs off, and the third in a row asks a person", () => {
    const idle = settled({ changed: false, work: null, ending: { type: "exited", lastMessage: null } });
    const ends = ["lease.ended", "card.moved", ["turn.settled", { idle: true }]];
    given(created(), dispatched)
      .when(idle)
      .yields(...ends, "card.delayed");
    given(created(), dispatched, idle, dispatched, idle, dispatched)
      .when(idle)
      .yields(
        ...ends,
        ["gate.opened", { question: "G-1 has had three idle turns in a row. Should it go on?" }],
        "card.moved",
      );
  });

  test("names work that could not be saved to the next agent, even where the turn ended in a question", () => {
    given(created(), claimed, writeback({ type: "ask", question: "Which door?" }))
      .when(settled({ workspaceError: "The push was refused." }))
      .yields("turn.settled", ["card.set_back", { detail: "The push was refused." }]);
  });
});
