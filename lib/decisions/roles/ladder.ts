import { clip, isoTime, plural } from "@/lib/core/text";
import { dropCard } from "@/lib/decisions/cards/close";
import { describeAttempts } from "@/lib/decisions/cards/report";
import { raiseGate } from "@/lib/decisions/flow/gates";
import { moveTo } from "@/lib/decisions/flow/move";
import { questions } from "@/lib/decisions/flow/questions";
import { hasReplacement } from "@/lib/decisions/scheduling/peers";
import type { LadderStep } from "@/lib/events/card";
import type { Decision } from "@/lib/events/log";
import type { Attempt, Card } from "@/lib/model/card";
import type { Context, GoalState } from "@/lib/model/state";
import { type Row, visibleRows } from "@/lib/model/verdict";
import { hasPlanner, sendToPlanner } from "./cards";

const steps: LadderStep[] = ["retry", "change_agent", "change_problem"];

export interface Failure {
  summary: string;
  rows: Row[];
  commit: string | null;
  /** Someone said "done", and the checks said otherwise. A regression is not one. */
  falseGreen: boolean;
}

/** What an agent may know of a failure. */
export function failureText(summary: string, rows: Row[]): Pick<Attempt, "failure" | "output"> {
  const failed = visibleRows(rows).find((row) => row.status === "failed");
  const run = failed?.runs.at(-1);
  return {
    failure: failed ? `The ${failed.name} row failed. ${failed.detail}` : summary,
    output: run ? `$ ${clip(run.command, 300)}\n${run.output}` : "",
  };
}

function changeOfAgent(state: GoalState, card: Card, context: Context): string {
  return hasReplacement(state, card, context.agents)
    ? "It failed twice, so another agent starts from the base."
    : "It failed twice. There is no other agent, so it starts afresh from the base.";
}

export function* failAttempt(state: GoalState, card: Card, failure: Failure, context: Context): Decision {
  const step = steps[card.failures] ?? "give_up";
  const attempt: Attempt = {
    ...failureText(failure.summary, failure.rows),
    agent: card.lastAgent,
    at: isoTime(context.now),
    summary: clip(card.summary ?? "Nothing.", 1000),
    commit: failure.commit,
    round: state.round.round,
    falseGreen: failure.falseGreen,
    rowsPassed: failure.rows.filter((row) => row.status === "passed").map((row) => row.name),
  };
  yield { type: "attempt.failed", card: card.key, data: { attempt, step } };
  switch (step) {
    case "retry":
      return yield* moveTo(card, "ready", attempt.failure);
    case "change_agent":
      return yield* moveTo(card, "ready", changeOfAgent(state, card, context));
    case "change_problem":
      if (hasPlanner(state)) return yield* sendToPlanner(state, card, describeAttempts(card));
      yield* raiseGate(state, card, questions.restate(card, describeAttempts(card)));
      return;
    case "give_up":
      return yield* dropCard(state, card, "given_up", `It failed ${plural(card.failures, "time")}.`);
  }
}
