import { hasPlanner } from "@/lib/decisions/roles/cards";
import { requestTrial, withdrawTrial } from "@/lib/decisions/roles/trials";
import type { Decision } from "@/lib/events/log";
import { lines, type Phrase, say } from "@/lib/messages/message";
import type { Criterion } from "@/lib/model/goal";
import { isOfTip, type TipResult } from "@/lib/model/loop";
import type { Context, GoalState } from "@/lib/model/state";

interface TipCheck {
  type: "criterion" | "check";
  id: string;
  command: string;
}

/** A result on an earlier commit says nothing of the goal's branch as it is. */
export const resultOnTip = ({ tipResults, tip }: GoalState, id: string): TipResult | undefined =>
  tipResults.find((result) => result.id === id && result.commit === (tip ?? ""));

export const isBeingChecked = ({ trials }: GoalState, id: string): boolean =>
  trials.some(({ about }) => isOfTip(about) && about.id === id);

export const criteriaChecks = ({ goal }: GoalState): TipCheck[] =>
  goal.criteria.flatMap(({ id, check }) => (check ? { type: "criterion", id, command: check } : []));

export const projectChecks = ({ goal }: GoalState): TipCheck[] =>
  (["lint", "test", "entry"] as const).flatMap((id) => {
    const command = goal.checks[id];
    return command ? { type: "check", id, command } : [];
  });

/** Runs those that have no result on the tip. A person set or approved each, so none is asked about. */
export function* runOnTip(state: GoalState, checks: TipCheck[], context: Context): Decision {
  for (const { command, ...about } of checks) {
    if (resultOnTip(state, about.id) || isBeingChecked(state, about.id)) continue;
    yield* requestTrial(state, { command, commit: state.tip ?? "", about }, context);
  }
}

/** Each tip on which the landing queue rests is checked once. Build checks only the tip that ends a round. */
export function* checkCriteria(state: GoalState, context: Context): Decision {
  for (const trial of state.trials) {
    if (isOfTip(trial.about) && trial.commit !== state.tip) yield* withdrawTrial(state, trial);
  }
  const { goal, held, queue } = state;
  if (goal.status !== "active" || !goal.workspace || held || queue.length > 0 || hasPlanner(state)) return;
  yield* runOnTip(state, criteriaChecks(state), context);
}

export function unmetCriteria(state: GoalState, criteria: Criterion[] = state.goal.criteria): Phrase[] {
  return criteria.flatMap(({ id, text }) => {
    const result = resultOnTip(state, id);
    return result?.holds ? [] : lines(say("loop.criterionFails", { id, text }), result?.output);
  });
}

export function failingChecks(state: GoalState): Phrase[] {
  return projectChecks(state).flatMap(({ id, command }) => {
    const result = resultOnTip(state, id);
    return result?.holds ? [] : lines(say("loop.checkFails", { command }), result?.output);
  });
}
