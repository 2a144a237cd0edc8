import { z } from "zod";
import { system } from "@/lib/core/actor";
import { clipStart } from "@/lib/core/text";
import { needsApproval } from "@/lib/decisions/cards/create";
import { option, question, withdraw } from "@/lib/decisions/flow/question";
import type { Decision } from "@/lib/events/log";
import { say, shortened } from "@/lib/messages/message";
import { notRun, type Trial, type TrialResult } from "@/lib/model/loop";
import { type Context, findCard, type GoalState } from "@/lib/model/state";
import { recordReproduction } from "./critique";
import { recordRepro } from "./findings";

/** The context's actor wrote the command. */
export function* requestTrial(state: GoalState, trial: Omit<Trial, "id" | "approved">, context: Context): Decision {
  const approved = !needsApproval(state, context);
  yield { type: "trial.requested", data: { ...trial, approved } };
  if (!approved) yield* proposedTrial.ask(state, null, state.seq, trial, context.actor.name);
}

export function* withdrawTrial(state: GoalState, { id }: Trial): Decision {
  const reason = say("reason.trialNotNeeded");
  const asked = proposedTrial.open(state).filter(({ purpose }) => purpose.id === id);
  yield* withdraw(asked, reason);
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
    const output = shortened(result.output, 600, clipStart);
    yield { type: "criterion.checked", data: { ...checked, output, artifact: result.artifact } };
  }
}

export const proposedTrial = question({
  type: "trial",
  about: z.object({ id: z.number() }),
  word: (id: number, { command, about }: Pick<Trial, "command" | "about">, askedBy: string) => ({
    about: { id },
    kind: "permission",
    blocksNothing: true,
    askedBy,
    question: say("question.trial", { askedBy, card: about.type === "critic" ? about.card : about.id }),
    context: command,
    options: [
      option("approve", "option.approve", "outcome.runsInCheckout"),
      option("deny", "option.deny", "outcome.noEvidence"),
    ],
  }),
  *onGoal(state, { option }, { id }, context) {
    if (option === "approve") yield { type: "trial.approved", data: { id } };
    else yield* finishTrial(state, id, notRun(say("reason.notApproved")), { ...context, actor: system });
  },
});
