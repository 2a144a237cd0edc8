import { clip, isoTime } from "@/lib/core/text";
import { dropCard } from "@/lib/decisions/cards/close";
import { describeAttempts, restatement } from "@/lib/decisions/cards/failure";
import { moveTo } from "@/lib/decisions/flow/move";
import { hasReplacement } from "@/lib/decisions/scheduling/peers";
import type { LadderStep } from "@/lib/events/card";
import type { Decision } from "@/lib/events/log";
import { named, type Phrase, say, shortened } from "@/lib/messages/message";
import type { Attempt, Card } from "@/lib/model/card";
import type { Context, GoalState } from "@/lib/model/state";
import { type Row, visibleRows } from "@/lib/model/verdict";
import { hasPlanner, sendToPlanner } from "./cards";

const steps: LadderStep[] = ["retry", "change_agent", "change_problem"];

export interface Failure {
  summary: Phrase;
  rows: Row[];
  commit: string | null;
  /** Someone said "done", and the checks said otherwise. A regression is not one. */
  falseGreen: boolean;
}

/** What an agent may know of a failure. */
export function failureText(summary: Phrase, rows: Row[]): Pick<Attempt, "failure" | "output"> {
  const failed = visibleRows(rows).find((row) => row.status === "failed");
  const run = failed?.runs.at(-1);
  return {
    failure: failed ? say("reason.rowFailed", { failed: named(failed.name), detail: failed.detail }) : summary,
    output: run ? `$ ${clip(run.command, 300)}\n${run.output}` : "",
  };
}

export function attemptOf(state: GoalState, card: Card, failure: Failure, context: Context): Attempt {
  return {
    ...failureText(failure.summary, failure.rows),
    agent: card.turns.lastAgent,
    at: isoTime(context.now),
    summary: shortened(card.work.summary ?? say("report.nothingSaid"), 1000),
    commit: failure.commit,
    round: state.round.round,
    falseGreen: failure.falseGreen,
    rowsPassed: failure.rows.filter((row) => row.status === "passed").map((row) => row.name),
  };
}

export function* failAttempt(state: GoalState, card: Card, failure: Failure, context: Context): Decision {
  const step = steps[card.attempts.failures] ?? "give_up";
  const attempt = attemptOf(state, card, failure, context);
  yield { type: "attempt.failed", card: card.key, data: { attempt, step } };
  switch (step) {
    case "retry":
      return yield* moveTo(card, "ready", attempt.failure);
    case "change_agent": {
      const hasOther = hasReplacement(state, card, context.agents);
      return yield* moveTo(card, "ready", say(hasOther ? "reason.otherAgentStarts" : "reason.sameAgentRestarts"));
    }
    case "change_problem":
      if (hasPlanner(state)) return yield* sendToPlanner(state, card, describeAttempts(card));
      yield* restatement.ask(state, card, card, describeAttempts(card));
      return;
    case "give_up":
      return yield* dropCard(state, card, "given_up", say("reason.failedTooOften", { count: card.attempts.failures }));
  }
}
