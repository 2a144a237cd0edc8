import { needsApproval } from "@/lib/card/create";
import { loopQuestions } from "@/lib/gate/loop-questions";
import { raiseGate } from "@/lib/gate/raise";
import type { GoalState } from "@/lib/goal/state";
import type { Context, Decision } from "@/lib/log/events";
import { notRun, type Trial } from "./trial";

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
