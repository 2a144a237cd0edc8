import { expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { ran } from "@/lib/decisions/loops/testing";
import { bo, CARD, call, created, given, judged, settled, turn, writeback } from "@/lib/decisions/testing";
import { findCard } from "@/lib/model/state";

const underCritique = [call(owner, "configureGoal", { critics: true }), created(), turn(), judged("passed")];

const vote = (card, verdict, repro?) => [
  call(bo, "claim", { card }),
  writeback({ type: "done" }, { card, result: { verdict, reasons: `I ${verdict}.`, repro } }, bo),
  settled({ changed: false, work: null }, card),
];
const critiqueOf = ({ state }) => findCard(state, CARD).proof.critique;

const verdicts = ["pass", "reject", "unsure"];
const ballots = verdicts.flatMap((a) => verdicts.flatMap((b) => verdicts.map((c) => [a, b, c])));

test.each(ballots)("%s, %s and %s end as two in three would, and the third plays only in a tie", (...ballot) => {
  const board = given(underCritique);
  for (const [index, verdict] of ballot.entries())
    if (critiqueOf(board).outcome === null) board.and(vote(critiqueOf(board).critics[index], verdict));
  const [first, second, third] = ballot.map((verdict) => Number(verdict === "pass"));
  const passes = first + second + third >= 2;
  expect(findCard(board.state, CARD)).toMatchObject({
    place: { column: passes ? "verifying" : "ready" },
    attempts: { failures: passes ? 0 : 1 },
    proof: { critique: { outcome: passes ? "passed" : "rejected" } },
  });
  expect(board.state.cards.all).toHaveLength(first === second ? 3 : 4);
});

const allowed = call(owner, "configureGoal", { agentCommands: "allow" });

test("no critic starts while a reproduction is tried, and one that is confirmed ends the vote", () => {
  const board = given(allowed, underCritique, vote("G-2", "reject", "false"));
  board.when(call(bo, "claim", { card: "G-3" })).refuses("backing_off");
  board.and(ran("failed"));
  expect([critiqueOf(board).outcome, findCard(board.state, "G-3").place.column]).toEqual(["rejected", "dropped"]);
});

test("a tie calls the third critic only once its reproduction has come to nothing", () => {
  const board = given(allowed, underCritique, vote("G-2", "pass"), vote("G-3", "reject", "true"));
  expect(critiqueOf(board).critics).toHaveLength(2);
  board.and(ran("passed"));
  expect(critiqueOf(board)).toMatchObject({ critics: ["G-2", "G-3", "G-4"], outcome: null });
});

test("the author may not be a critic", () => {
  given(underCritique).when(turn(undefined, "G-2")[0]).refuses("not_eligible");
});
