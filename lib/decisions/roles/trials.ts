import { z } from "zod";
import { system } from "@/lib/core/actor";
import { clipStart } from "@/lib/core/text";
import { needsApproval } from "@/lib/decisions/cards/create";
import { option, question, withdraw } from "@/lib/decisions/flow/question";
import type { Decision } from "@/lib/events/log";
import { say, shortened } from "@/lib/messages/message";
import { english } from "@/lib/messages/render";
import { isOfTip, notRun, type Trial, type TrialResult } from "@/lib/model/loop";
import { type Context, findCard, type GoalState } from "@/lib/model/state";
import { ownFaultOf } from "@/lib/oracle/reproduction";
import { recordReproduction } from "./critique";
import { dismissFinding, recordRepro } from "./findings";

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

/** Checks share one checkout, and landing goes before a check of a tip that it is about to replace. */
export const nextTrial = ({ trials, queue }: GoalState): Trial | undefined =>
  trials.find(({ approved, about }) => approved && (queue.length === 0 || !isOfTip(about)));

export function* finishTrial(state: GoalState, id: number, ran: TrialResult, context: Context): Decision {
  const trial = state.trials.find((pending) => pending.id === id);
  if (!trial) return;
  const { about, commit, command } = trial;
  // A criterion may well name what is still to be built. A reproduction has to reach the product.
  const isBroken = !isOfTip(about) && ran.status === "failed" && ownFaultOf(command, english(ran.output));
  const result: TrialResult = isBroken ? { ...ran, status: "unusable" } : ran;
  yield { type: "trial.finished", data: { id, ...result } };
  if (about.type === "critic") yield* recordReproduction(findCard(state, about.card), about.lens, result);
  else if (about.type === "finding") yield* recordRepro(state, about.id, result, context);
  else {
    const { status, artifact } = result;
    const found = { holds: status === "passed", output: shortened(result.output, 600, clipStart), artifact };
    const data = { id: about.id, by: "server", commit, ...found, unusable: status === "unusable" } as const;
    yield { type: about.type === "check" ? "check.ran" : "criterion.checked", data };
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
      ...(about.type === "finding" ? [option("dismiss", "option.notABug", "outcome.dismissed")] : []),
    ],
  }),
  *onGoal(state, { option, text }, { id }, context) {
    const { about } = state.trials.find((trial) => trial.id === id) ?? {};
    if (option === "approve") yield { type: "trial.approved", data: { id } };
    else if (option === "dismiss" && about?.type === "finding") yield* dismissFinding(state, about.id, text);
    else yield* finishTrial(state, id, notRun(say("reason.notApproved")), { ...context, actor: system });
  },
});
