import { z } from "zod";
import { clipStart, normalised, shortCommit } from "@/lib/core/text";
import { type Answer, giveUp, option, question, type Wording } from "@/lib/decisions/flow/question";
import {
  bulleted,
  joined,
  lines,
  type MessageId,
  named,
  type Phrase,
  paragraphs,
  say,
  shortened,
} from "@/lib/messages/message";
import { refuseField } from "@/lib/messages/refusal";
import { english } from "@/lib/messages/render";
import { type Attempt, type Card, statementOf } from "@/lib/model/card";

function describeAttempt({ agent, summary, failure, output, commit }: Attempt, index: number): Phrase {
  const who = { number: index + 1, agent: agent ?? say("report.aPerson") };
  return lines(
    commit ? say("report.attemptAt", { ...who, commit: shortCommit(commit) }) : say("report.attempt", who),
    say("report.said", { summary }),
    say("report.found", { failure }),
    clipStart(output.trim(), 800).replace(/^(?=.)/gm, "    "),
  );
}

export const describeAttempts = ({ attempts }: Card): Phrase => paragraphs(...attempts.failed.map(describeAttempt));

function bestState({ attempts, work }: Card): Phrase {
  const best = attempts.failed.toSorted((a, b) => a.rowsPassed.length - b.rowsPassed.length).at(-1);
  if (!best?.commit) return work.commit ? say("report.unverified", { commit: work.commit }) : say("report.noChange");
  return say("report.best", {
    commit: best.commit,
    rows: joined("list", best.rowsPassed.map(named)) || say("report.noRow"),
  });
}

export function giveUpReport(card: Card, reason: Phrase): Phrase {
  const { failed } = card.attempts;
  const ruledOut = [...new Map(failed.map(({ summary }) => [english(summary), shortened(summary, 300)])).values()];
  const last = failed.at(-1);
  return paragraphs(
    say("report.givenUp", { card: card.key, reason }),
    describeAttempts(card),
    say("report.ruledOut", { approaches: bulleted(ruledOut) || say("report.nothingRuledOut") }),
    say("report.bestState", { state: bestState(card) }),
    say("report.unblock", {
      remedy: last ? say("report.getPast", { failure: last.failure }) : say("report.settleReason"),
    }),
  );
}

const restate = { ...option("restate", "option.restate", "outcome.restated"), needsText: true };
const replace = { ...option("replace", "option.replace", "outcome.replaced"), needsText: true };

/** After three failures, or where an agent says that the plan has to change. Only `replace` takes any text away. */
export const restatement = question({
  type: "restate",
  about: z.object({ mayKeep: z.boolean().optional() }),
  word({ key: card, attempts }: Card, context: Phrase, askedBy?: string): Wording & { about?: { mayKeep?: boolean } } {
    const question = say("question.restate", { card, count: attempts.failures });
    if (!askedBy) return { question, context, options: [restate, replace, giveUp] };
    const options = [restate, replace, option("keep", "option.keep", "outcome.readyAsItIs"), giveUp];
    return { about: { mayKeep: true }, askedBy, question: say("question.replan", { card, askedBy }), context, options };
  },
  settledByEdit: ({ statement }, _, { before }) =>
    normalised(statementOf(statement)) !== normalised(statementOf(before)),
  check(answer, cards, _, about) {
    if (!restates(answer, about)) return;
    if (!answer.text) refuseField("text", say("answer.needsStatement"));
    const failed = cards.flatMap(({ statement }) => [english(statement.title), statement.body]);
    if (failed.map(normalised).includes(normalised(answer.text))) refuseField("text", say("answer.sameStatement"));
  },
  *onCard(_, { key, statement }, answer, about) {
    if (!restates(answer, about)) return;
    const kept = answer.option === replace.id ? "" : statement.body;
    yield { type: "card.restated", card: key, data: { body: [kept, answer.text].filter(Boolean).join("\n\n") } };
  },
});

/** Text alone is a note where the card may go on as it is, and otherwise narrows it. */
function restates({ option }: Answer, { mayKeep }: { mayKeep?: boolean }): boolean {
  return option === undefined ? !mayKeep : option === restate.id || option === replace.id;
}

type Brake<Id = MessageId> = Id extends `question.stuck.${infer Name}` ? Name : never;

/** A brake has stopped the card. Any answer releases it. */
export const stuck = question({
  type: "stuck",
  word: ({ key: card, attempts, work }: Card, brake: Brake, cause?: Phrase) => ({
    question: say(`question.stuck.${brake}`, { card }),
    context: cause ?? (paragraphs(attempts.setback, work.handoff?.note) || undefined),
    recommendation: say("question.stuckAdvice"),
    options: [option("retry", "option.goOn", "outcome.readyWithNote"), giveUp],
  }),
});
