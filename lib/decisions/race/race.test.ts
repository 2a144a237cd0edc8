import { describe, expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { tick } from "@/lib/decisions/board/tick";
import { bestAgent } from "@/lib/decisions/scheduling/peers";
import {
  ada,
  bo,
  CANDIDATE,
  CARD,
  call,
  created,
  event,
  given,
  job,
  judged,
  landed,
  NOW,
  settled,
  writeback,
} from "@/lib/decisions/testing";
import { findCard } from "@/lib/model/state";
import { judgeEntry } from "./entries";
import { comparisonJobs } from "./jobs";
import { recordStandings } from "./outcome";

const [ADAS, BOS] = ["G-2", "G-3"];
const agentOf = { [ADAS]: ada, [BOS]: bo };
const workOf = { [ADAS]: "d".repeat(40), [BOS]: "e".repeat(40) };
const provable = created(CARD, { check: "true", writeScope: ["src/**"] });
const race = (agents = ["ada", "bo"]) => call(owner, "race", { agents });
const ticked = job(tick);
const racing = (...before) => given(provable, before, race(), ticked, ticked);

const handIn = (entry, costUsd = 1) => [
  writeback({ type: "done" }, { card: entry }, agentOf[entry]),
  settled({ work: workOf[entry], usage: { costUsd } }, entry),
];
const checked = (entry, outcome) =>
  job((state, context) => {
    const rows = [{ name: "run", status: outcome, detail: `It ${outcome}.`, runs: [] }];
    const unused = { diffArtifact: null, provingTests: [], flakyTests: [], metric: null, limits: [] };
    const verdict = { outcome, summary: outcome, rows, base: state.tip, candidate: CANDIDATE, files: ["a"], ...unused };
    return judgeEntry(state, findCard(state, entry), { verdict }, context);
  });
const finish = (entry, outcome, costUsd?) => [...handIn(entry, costUsd), checked(entry, outcome)];
const compared = (result) => job((state) => recordStandings(state, findCard(state, CARD), result));
const sizes = (adas, bos) => ({
  standings: [ADAS, BOS].map((entry, at) => ({ entry, against: [], mutants: null, lines: [adas, bos][at] })),
});
const cardOf = (board, card = CARD) => board.read("getCard", { card });
const stagesOf = (board) => cardOf(board).race.entries.map(({ stage }) => stage);

describe("the start", () => {
  test("each agent gets a card and a lease of its own, though their write scopes are the same", () => {
    const board = racing();
    expect([ADAS, BOS].map((entry) => cardOf(board, entry).lease.holder)).toEqual(["ada", "bo"]);
    expect(cardOf(board)).toMatchObject({
      column: "ready",
      lease: null,
      children: [],
      next: "In a race between ada, bo",
    });
    board.when(call(ada, "claim")).refuses("dependency_open", "racing");
    board.when(race()).refuses("dependency_open", "racing");
  });

  test("entries take turns where the goal runs one card at a time, and nobody else gets one", () => {
    const board = racing(call(owner, "configureGoal", { quota: { concurrency: 1 } }));
    expect(stagesOf(board)).toEqual(["working", "waiting"]);
    board.and(handIn(ADAS));
    board.when(call(ada, "claim", { card: BOS })).refuses("not_eligible");
    board.when(call(owner, "claim", { card: BOS })).refuses("illegal_move", "is an entry");
    board.and(ticked);
    expect(stagesOf(board)).toEqual(["checking", "working"]);
  });

  test("a card that is let off the goal's plans is raced with none", () => {
    const board = racing(
      call(owner, "configureGoal", { planFirst: true }),
      call(owner, "editCard", { planFirst: false }),
    );
    expect(board.read("packet", { card: ADAS }).planning).toBe(false);
  });

  test.each([
    ["quota_exhausted", "needs 2 turns", [provable, call(owner, "configureGoal", { quota: { turns: 1 } })], race()],
    ["invalid", "only once", [provable], race(["ada", "ADA"])],
    ["invalid", "agents", [provable], race(["ada"])],
    ["not_found", "cy", [provable], race(["ada", "cy"])],
    ["illegal_move", "Proof decides", [created()], race()],
    ["illegal_move", "task or a fix", [created(CARD, { kind: "chore", check: "true" })], race()],
    ["not_eligible", "gpu", [created(CARD, { needs: ["gpu"], check: "true" })], race()],
    ["already_claimed", "ada", [provable, call(ada, "claim")], race()],
    ["forbidden", "", [provable], call(ada, "race", { agents: ["ada", "bo"] })],
  ])("is refused as %s: %s", (code, detail, history, command) => given(history).when(command).refuses(code, detail));
});

describe("while it runs", () => {
  test("a proven entry waits for the other, and never joins the queue", () => {
    const board = racing();
    board.and(finish(ADAS, "passed"));
    expect([stagesOf(board), board.state.queue, board.view(comparisonJobs)]).toEqual([["proven", "working"], [], []]);
    board.when(call(owner, "move", { card: ADAS, column: "done" })).refuses("illegal_move", "is an entry");
  });

  test("an edit and a message reach every entry, and a proven one has to be proven again", () => {
    const board = racing();
    board.and(finish(ADAS, "passed"), call(owner, "editCard", { check: "false" }));
    expect([stagesOf(board), cardOf(board, BOS).check]).toEqual([["checking", "working"], "false"]);
    board.and(call(owner, "comment", { text: "Mind zero." }));
    expect(stagesOf(board)).toEqual(["waiting", "waiting"]);
    expect(board.read("packet", { card: BOS }).decisions).toMatchObject([{ text: "Mind zero." }]);
  });

  test("an entry may continue, but not hand the card on", () => {
    const board = racing();
    board.when(writeback({ type: "handoff", note: "Yours." }, { card: ADAS })).refuses("invalid", "whole card");
    board.and(writeback({ type: "continue" }, { card: ADAS }), settled({}, ADAS), ticked);
    expect(cardOf(board, ADAS).lease).toMatchObject({ holder: "ada", fence: 2 });
  });

  test("an entry's own question is waited for, and an agent that is down is not", () => {
    const asking = racing();
    asking.and(finish(ADAS, "passed"), writeback({ type: "ask", question: "Which?" }, { card: BOS }, bo));
    expect(cardOf(asking).race.ending).toBeNull();

    const crash = settled(
      { changed: false, work: null, ending: { type: "fault", fault: { kind: "crash", message: "No." } } },
      BOS,
    );
    const down = racing();
    down.and(finish(ADAS, "passed"), crash, ticked, crash);
    expect([stagesOf(down), down.state.openGates.size]).toEqual([["won", "withdrawn"], 0]);
  });

  test.each([
    ["parked", call(owner, "move", { column: "backlog" })],
    ["dropped", call(owner, "move", { column: "dropped", reason: "No." })],
    ["redone", call(owner, "amendGoal", { objective: "Other", cards: { [CARD]: "redo" } })],
    ["settled", call(owner, "settleRace")],
  ])("it is off once its card is %s, and the entries' work is kept", (_, command) => {
    const board = racing();
    board.and(command, settled({ work: workOf[BOS] }, BOS));
    expect(cardOf(board).race).toMatchObject({ ending: expect.any(String), winner: null });
    expect(cardOf(board, BOS)).toMatchObject({ column: "dropped", lease: null, work: workOf[BOS] });
    expect(board.read("getDashboard").byKind).toMatchObject([{ agent: "bo", races: 0 }]);
  });
});

describe("the end", () => {
  test("the winner's work lands as the card's, which counts once, with every entry's cost", () => {
    const board = racing();
    board.and(finish(ADAS, "passed", 3), finish(BOS, "passed", 0.5), compared(sizes(9, 2)));
    expect(cardOf(board)).toMatchObject({ column: "verifying", work: workOf[BOS], lastAgent: "bo" });
    board.and(judged("passed"), landed);
    expect(cardOf(board)).toMatchObject({ grade: "proven", race: { ending: expect.stringContaining("smaller") } });
    expect(board.read("getDashboard")).toMatchObject({
      ...{ total: 1, solved: 1, rounds: 1, index: 100, perSolvedCard: { turns: 2, costUsd: 3.5 } },
      agents: [{ passed: 1 }, { passed: 1 }],
      byKind: [
        { agent: "ada", kind: "task", races: 1, wins: 0, verified: 0, verifiedPerDollar: 0 },
        { agent: "bo", kind: "task", races: 1, wins: 1, verified: 1, verifiedPerDollar: 2 },
      ],
    });

    board.and(call(owner, "createCard", { title: "Task" }), call(owner, "createCard", { title: "Fix", kind: "fix" }));
    const best = (key) => board.view((state, { agents }) => bestAgent(state, findCard(state, key), agents, NOW).name);
    expect([best("G-4"), best("G-5")]).toEqual(["bo", "ada"]);
  });

  test("with no race, the agent that proves more for a dollar is the best", () => {
    const solve = (card, by, costUsd) => [
      created(card),
      call(by, "claim", { card }),
      writeback({ type: "done" }, { card, usage: { costUsd } }, by),
      settled({}, card),
      judged("passed", { files: [card] }, card),
      landed,
    ];
    const board = given(solve("G-1", ada, 4), solve("G-2", bo, 1), created("G-3"));
    expect(board.view((state, { agents }) => bestAgent(state, findCard(state, "G-3"), agents, NOW).name)).toBe("bo");
  });

  test("if every claim is false, that is one failed attempt at the card", () => {
    const board = racing();
    board.and(finish(ADAS, "failed"), finish(BOS, "failed"));
    expect(cardOf(board)).toMatchObject({ column: "ready", failures: 1, work: workOf[ADAS], race: { winner: null } });
    expect(board.read("getDashboard")).toMatchObject({ total: 1, claimedLevel: 100, falseGreens: 2, ladderSteps: 1 });
    board.and(race());
    expect(board.read("getEfficiency").rounds).toBe(2);
  });

  test("an entry that no check can decide does not win, and lands only if a person accepts it", () => {
    const board = racing();
    board.and(finish(ADAS, "failed"), finish(BOS, "needs_person"));
    expect(board.read("getGate", { gate: "G-Q1" }).options.map(({ label }) => label)).toContain("Go on with bo");
    board.when(call(owner, "settleRace", { entry: ADAS })).refuses("invalid", "failed its checks");
    board.and(call(owner, "answer", { option: "entry-1" }), judged("needs_person"));
    expect(cardOf(board)).toMatchObject({
      column: "gated",
      gates: ["G-Q2"],
      work: workOf[BOS],
      race: { winner: null },
    });
    board.and(call(owner, "answer", { gate: "G-Q2", option: "reject" }));
    expect(cardOf(board).next).toBe("bo carries on");
  });

  test("entries that could not be compared go to a person", () => {
    const board = racing();
    board.and(finish(ADAS, "passed"), finish(BOS, "passed"), compared({ error: "No disk." }));
    expect(board.read("getGate", { gate: "G-Q1" })).toMatchObject({ context: expect.stringContaining("No disk.") });
    expect(cardOf(board)).toMatchObject({ column: "gated", work: null });
  });

  test("a person may stop waiting, but cannot make an unproven entry win", () => {
    const board = racing();
    board.and(finish(ADAS, "passed"));
    board.when(call(owner, "settleRace", { entry: BOS })).refuses("invalid", "not proven");
    board.and(call(owner, "settleRace"));
    expect(stagesOf(board)).toEqual(["won", "withdrawn"]);
  });

  test("a person who reviews the winner may go on with another entry, which is checked anew", () => {
    const board = racing(event("goal.configured", undefined, { review: "always" }));
    board.and(finish(ADAS, "passed"), finish(BOS, "passed"), compared(sizes(1, 2)), judged("passed"));
    board.and(call(owner, "settleRace", { entry: BOS }));
    expect(cardOf(board)).toMatchObject({ column: "verifying", gates: [], work: workOf[BOS] });
    expect(board.state.landing).toBeNull();
  });
});
