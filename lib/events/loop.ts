import { z } from "zod";
import { clip } from "@/lib/core/text";
import { listed, named, type Phrase, say, shortened, word } from "@/lib/messages/message";
import { type Critique, critiqueSchema } from "@/lib/model/card";
import { lessonSchema } from "@/lib/model/documents";
import { maybeString, phrase, strings } from "@/lib/model/fields";
import {
  endingSchema,
  findingSchema,
  loopSchema,
  reviewSchema,
  tipResultSchema,
  trialResultSchema,
  trialSchema,
} from "@/lib/model/loop";
import { brief, event, nothing } from "./define";

type Vote = Critique["votes"][number];

function describeVote({ lens, verdict, repro }: Vote): Phrase {
  if (!verdict) return say("event.voted", { lens: named(lens) });
  const vote = { lens: named(lens), verdict: word(verdict) };
  return repro ? say("event.voteWithReproduction", { ...vote, repro: word(repro) }) : say("event.vote", vote);
}

const ofTrial = z.object({ id: z.number() });

export const loopEvents = {
  "loop.advanced": event(loopSchema.pick({ phase: true, waitingFor: true }), ({ phase }) =>
    say("event.loopAdvanced", { phase: named(phase) }),
  ),
  "loop.ended": event(endingSchema, ({ summary }) => say("event.loopEnded", { summary: brief(summary) })),
  "criterion.checked": event(tipResultSchema, ({ id, holds }) =>
    say(holds ? "event.criterionHolds" : "event.criterionFails", { id }),
  ),
  "check.ran": event(tipResultSchema, ({ id, holds }) =>
    say(holds ? "event.checkPasses" : "event.checkFails", { name: named(id) }),
  ),
  "review.recorded": event(reviewSchema, ({ round }) => say("event.reviewRecorded", { round })),
  /** Memory belongs to no one goal, so the engine stores it beside this event. */
  "lessons.learned": event(z.object({ lessons: z.array(lessonSchema), by: z.string() }), ({ lessons }) =>
    say("event.lessonsLearned", { count: lessons.length }),
  ),

  // An agent reads a result on its card, where a critic's is withheld.
  "result.accepted": event(z.object({ result: z.unknown() }), () => say("event.resultAccepted"), {
    forAgents: () => ({ result: null }),
  }),
  "result.rejected": event(
    z.object({ detail: phrase, given: z.string().optional() }),
    ({ detail }) => say("event.resultRefused", { detail: brief(detail) }),
    { forAgents: ({ detail }) => ({ detail }) },
  ),
  "card.replanning": event(z.object({ planner: maybeString }), ({ planner }) =>
    planner ? say("event.toPlanner", { planner }) : say("event.fromPlanner"),
  ),

  "examination.opened": event(z.object({ examiner: z.string() }), (data) => say("event.toExaminer", data)),
  "examination.closed": event(nothing, () => say("event.fromExaminer")),

  "critique.opened": event(z.object({ critics: strings }), ({ critics }) =>
    say("event.toCritics", { critics: listed(critics) }),
  ),
  "critique.tied": event(z.object({ critic: z.string() }), ({ critic }) => say("event.toThirdCritic", { critic })),
  // Critics are blind to one another, so an agent sees only that one has voted.
  "critique.voted": event(critiqueSchema.shape.votes.element, describeVote, {
    forAgents: ({ lens }) => ({ lens }) as Vote,
  }),
  "critique.closed": event(z.object({ outcome: z.enum(["passed", "rejected"]) }), ({ outcome }) =>
    say("event.critiqueClosed", { outcome: word(outcome) }),
  ),

  "trial.requested": event(trialSchema.omit({ id: true }), ({ command }) =>
    say("event.trialRequested", { command: clip(command, 200) }),
  ),
  "trial.approved": event(ofTrial, () => say("event.trialApproved")),
  "trial.finished": event(trialResultSchema.extend(ofTrial.shape), ({ status, output }) =>
    status === "unusable"
      ? say("event.trialNotRun", { output: shortened(output, 200) })
      : say("event.trialFinished", { status: word(status) }),
  ),

  "finding.filed": event(
    findingSchema.omit({ status: true, reason: true, card: true, round: true, at: true, located: true }),
    ({ id, title }) => say("event.findingFiled", { id, title }),
  ),
  "finding.judged": event(
    findingSchema.pick({ id: true, status: true, reason: true, card: true }),
    ({ id, status, reason }) =>
      say("event.findingJudged", {
        id,
        status: status === "watch" ? say("event.watchList") : word(status),
        reason: brief(reason),
      }),
  ),
};
