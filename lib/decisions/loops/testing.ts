import { owner } from "@/lib/core/actor";
import { fileFinding, locateFinding, nextToLocate } from "@/lib/decisions/roles/findings";
import { finishTrial } from "@/lib/decisions/roles/trials";
import { ada, call, given, job, settled, writeback } from "@/lib/decisions/testing";
import { newLoop } from "@/lib/model/loop";

/** The goal of `given`, with these terms, at the start of a loop. */
export function givenLoop(kind: "build" | "converge", terms = {}) {
  const board = given();
  board.state.loop = newLoop(kind);
  board.and(call(owner, "amendGoal", { objective: "A loop", ...terms }));
  return board;
}

/** Plays each role card that is ready now. The first gets the first result, and the rest the last. */
export function playRoles(board, ...results: object[]): void {
  for (const [index, { key: card }] of [...board.state.cards.in("ready")].entries()) {
    const result = results[index] ?? results.at(-1);
    board.and(call(ada, "claim", { card }), writeback({ type: "done" }, { card, result }));
    board.and(settled({ changed: false, work: null }, card));
  }
}

/** Every approved command that waits ends like this. */
export const ran = (status: string, output = "") =>
  job(function* (state, context) {
    for (const { id } of state.trials.filter(({ approved }) => approved))
      yield* finishTrial(state, id, { status, exitCode: Number(status !== "passed"), output, artifact: null }, context);
  });

export const located = job((state, context) => locateFinding(state, nextToLocate(state), "text", context));

export const filed = (repro: string, actor = owner) => [
  { actor, decide: (state, context) => fileFinding(state, { title: "Bug", location: "a.js:1", repro }, null, context) },
  located,
];
