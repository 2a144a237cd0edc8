import { clipStart } from "@/lib/core/text";
import { needsApproval } from "@/lib/decisions/cards/create";
import { raiseGate } from "@/lib/decisions/flow/gates";
import { loopQuestions } from "@/lib/decisions/flow/questions";
import type { Decision } from "@/lib/events/log";
import { notRun, type Trial, type TrialResult } from "@/lib/model/loop";
import { type Context, findCard, type GoalState } from "@/lib/model/state";
import { recordReproduction } from "./critique";
import { recordRepro } from "./findings";

/** The context's actor wrote the command. */
export function* requestTrial(state: GoalState, trial: Omit<Trial, "id" | "approved">, context: Context): Decision {
  const approved = !needsApproval(state, context);
  yield { type: "trial.requested", data: { ...trial, approved } };
  if (!approved) yield* raiseGate(state, null, loopQuestions.trial(state.seq, trial, context.actor.name));
}

export function* withdrawTrial(state: GoalState, { id }: Trial): Decision {
  const reason = "Its result is no longer needed.";
  const gate = state.openGates.about("trial").find(({ purpose }) => purpose.id === id);
  if (gate) yield { type: "gate.withdrawn", data: { gate: gate.key, reason } };
  yield { type: "trial.finished", data: { id, ...notRun(reason) } };
}

export function* finishTrial(state: GoalState, id: number, result: TrialResult, context: Context): Decision {
  const trial = state.trials.find((pending) => pending.id === id);
  if (!trial) return;
  const { about, commit } = trial;
  yield { type: "trial.finished", data: { id, ...result } };
  if (about.type === "critic") yield* recordReproduction(findCard(state, about.card), about.lens, result);
  else if (about.type === "finding") yield* recordRepro(state, about.id, result, context);
  else {
    const checked = { id: about.id, holds: result.status === "passed", by: "server", commit } as const;
    yield {
      type: "criterion.checked",
      data: { ...checked, output: clipStart(result.output, 600), artifact: result.artifact },
    };
  }
}
