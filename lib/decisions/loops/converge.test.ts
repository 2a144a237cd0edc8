import { describe, expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { ada, call, given } from "@/lib/decisions/testing";
import { filed, givenLoop, located, playRoles, ran } from "./testing";

const nothing = { experience: "Fine." };
const answer = (option) => call(owner, "answer", { option });
const finding = (board, id = "G-F1") => board.read("getFinding", { finding: id });

function reviewed(terms, findings = []) {
  const board = givenLoop("converge", terms);
  playRoles(board, { practices: [{ text: "Test." }] });
  playRoles(board, { ...nothing, findings }, nothing);
  return board;
}

describe("Converge", () => {
  test.each([
    ["deny", { success: false, missing: [expect.stringContaining("G-F1")] }],
    ["dismiss", { success: true }],
  ])("after the answer %s to a reproduction, ends as %j", (option, ending) => {
    const board = reviewed({}, [{ title: "Bug", location: "a.js:1", repro: "try-it" }]);
    board.and(located, answer(option));
    playRoles(board, nothing);
    expect(board.read("getLoop").loop.ending).toMatchObject(ending);
  });

  test.each([
    [{ checks: { test: "suite" } }, "passed", []],
    [{ checks: { test: "suite" } }, "failed", [expect.stringMatching(/suite[\s\S]*not ok 1/)]],
    [{ checks: { lint: "tidy" } }, "unusable", [expect.stringContaining("tidy")]],
    [{ criteria: [{ text: "It adds", check: "sum" }] }, "failed", [expect.stringContaining("It adds")]],
  ])("with %j, whose run on the tip is %s, lacks %j", (terms, status, missing) => {
    const board = reviewed(terms);
    for (let step = 0; step < 3; step++) {
      board.and(ran(status, "not ok 1"));
      playRoles(board, nothing);
    }
    expect(board.read("getLoop").loop.ending).toMatchObject({ success: missing.length === 0, missing });
  });
});

describe("a reproduction", () => {
  const misspelt = [filed("python3 -c 'import calcs'"), ran("failed", "ModuleNotFoundError: No module named 'calcs'")];

  test.each([
    ["dismiss", "discarded", 0],
    ["admit", "admitted", 1],
  ])("that cannot run is no bug until a person says %s", (option, status, cards) => {
    const board = given(misspelt);
    expect([finding(board).status, board.state.cards.all]).toEqual(["watch", []]);
    board.and(answer(option));
    expect([finding(board).status, board.state.cards.all.length]).toEqual([status, cards]);
  });

  test("that runs takes the place of one that could not", () => {
    const board = given(misspelt, filed("python3 -c 'import calc'"), ran("failed", "AssertionError"));
    expect([finding(board, "G-F2").status, board.state.openGates.size]).toEqual(["admitted", 0]);
  });

  test("can be called not a bug while it waits or once admitted, and does not come back", () => {
    const dismiss = call(owner, "dismissFinding", { finding: "G-F1", reason: "By design." });
    const waiting = given(filed("try-it", ada), dismiss);
    expect([waiting.state.trials, waiting.state.openGates.size]).toEqual([[], 0]);
    const board = given(filed("try-it"), ran("failed"), dismiss, filed("try-it"));
    expect(finding(board)).toMatchObject({ status: "discarded", reason: expect.stringContaining("By design.") });
    expect(board.read("getCard", { card: "G-1" })).toMatchObject({ column: "dropped", dropKind: "invalid" });
    expect(finding(board, "G-F2").status).toBe("duplicate");
    board.when(dismiss).refuses("illegal_move", "discarded");
  });
});
