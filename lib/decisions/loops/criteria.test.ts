import { describe, expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { BASE, CANDIDATE, call, created, event, given, judged, landed, turn } from "@/lib/decisions/testing";
import { overviewOf } from "@/lib/views/overview";
import { givenLoop, playRoles, ran } from "./testing";

const adds = { text: "It adds", check: "test-add" };
const amend = (...criteria) => call(owner, "amendGoal", { criteria });
const ticks = (board) => board.view(overviewOf).sameGoal.criteria.map(({ holds }) => holds);

describe("a criterion of a goal with no loop", () => {
  test("is ticked by a run of its check on the tip, and not by its cards", () => {
    const board = given(amend(adds, { text: "It is kind" }), ran("passed"), created("G-1", { criterion: "C1" }));
    expect(ticks(board)).toEqual([true, null]);
    board.and(turn(), judged("passed"), landed);
    expect([ticks(board), board.state.trials]).toMatchObject([[null, null], [{ commit: CANDIDATE }]]);
    board.and(ran("failed", "2 + 3 is 6"));
    expect(board.read("getLoop").criteria[0]).toMatchObject({ holds: false, by: "server", output: "2 + 3 is 6" });
  });

  test.each([
    ["its check", { criteria: [{ ...adds, id: "C1", check: "test-more" }] }],
    ["its words", { criteria: [{ ...adds, id: "C1", text: "It adds well" }] }],
    ["the set-up", { checks: { setup: "install" } }],
  ])("needs a new run once %s is amended", (_, amendment) => {
    const board = given(amend(adds), ran("passed"), call(owner, "amendGoal", amendment));
    expect([ticks(board), board.state.trials.length]).toEqual([[null], 1]);
  });

  test("gains nothing from a run of the check that it had before", () => {
    const board = given(amend(adds), amend({ ...adds, check: "test-more" }));
    expect(board.state.trials).toMatchObject([{ command: "test-more", commit: BASE }]);
  });

  test("waits for the landing queue, and for a loaded goal to be released", () => {
    const board = given(created(), turn(), amend(adds));
    expect(board.state.trials).toEqual([]);
    board.and(judged("failed"));
    expect(board.state.trials).toHaveLength(1);
    const loaded = event("goal.loaded", undefined, {
      from: "G",
      exportedAt: "",
      workspace: board.state.goal.workspace,
    });
    expect(given(loaded, amend(adds)).state.trials).toEqual([]);
  });
});

describe("Build", () => {
  const answer = (gate, option) => call(owner, "answer", { gate, option });

  test("keeps the criteria that a person wrote, and shows them with the proposed ones", () => {
    const board = givenLoop("build", { criteria: [adds, { text: "It is kind" }, { text: "It is small" }] });
    const criteria = [
      { text: "It adds", check: "true" },
      { text: "it is small", check: "test-size" },
      { text: "It runs", check: "run" },
    ];
    playRoles(board, { objective: "Sums", criteria });
    expect(board.read("getGate", { gate: "G-Q1" }).context).toMatch(/test-add[\s\S]*It is kind[\s\S]*It runs/);
    board.and(call(owner, "amendGoal", { constraints: ["No network"] }), answer("G-Q1", "approve"));
    expect(board.state.goal).toMatchObject({
      constraints: ["No network"],
      criteria: [
        { id: "C1", ...adds },
        { id: "C2", text: "It is kind" },
        { id: "C3", text: "It is small", check: "test-size" },
        { id: "C4", text: "It runs" },
      ],
    });
  });

  function checking(own = []) {
    const board = givenLoop("build", { criteria: own });
    playRoles(board, { objective: "Sums", criteria: [adds] });
    board.and(answer("G-Q1", "approve"));
    playRoles(board, { cards: [{ title: "Add" }] });
    board.and(turn(undefined, "G-3"), judged("passed", {}, "G-3"), landed, ran("passed"));
    return board;
  }

  test("does not finish on the run of a criterion that has been amended since", () => {
    const board = checking();
    playRoles(board, { writeUp: "Done." });
    board.and(amend({ ...adds, check: "test-more" }));
    expect(board.read("getLoop").loop.criteria).toEqual([]);
    playRoles(board, { lessons: [] }, { report: "Fine." });
    expect([board.state.goal.status, board.state.trials]).toMatchObject(["active", [{ command: "test-more" }]]);
  });

  const rolesPlayed = ({ state }) => state.cards.all.flatMap(({ statement }) => statement.role?.name ?? []);
  const whole = { writeUp: "Done.", lessons: [], report: "Fine.", alerts: ["Dear."] };

  test("ends a round in one turn, when the write-up brings the lessons and the report", () => {
    const board = checking();
    playRoles(board, whole);
    expect([board.state.goal.status, rolesPlayed(board)]).toEqual(["finished", ["goal", "planner", "synthesis"]]);
    expect(board.read("getLoop")).toMatchObject({ writeUp: "Done.", report: "Fine.", alerts: ["Dear."] });
  });

  test("still gives a turn to a role that a person has cast", () => {
    const board = checking();
    board.and(call(owner, "configureGoal", { roles: { monitor: { prompt: "Be brief." } } }));
    playRoles(board, whole);
    playRoles(board, { report: "Brief." });
    expect([rolesPlayed(board).at(-1), board.read("getLoop").report]).toEqual(["monitor", "Brief."]);
  });

  test("asks a person anew about a criterion that was amended under its question", () => {
    const board = checking([{ text: "It is kind" }]);
    board.and(amend({ id: "C1", text: "It is very kind" }, adds));
    expect(board.read("listGates", { status: "open" }).items).toMatchObject([
      { question: expect.stringContaining("very kind") },
    ]);
  });
});
