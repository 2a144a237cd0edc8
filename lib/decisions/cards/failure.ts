import { clipStart, normalised, shortCommit } from "@/lib/core/text";
import { giveUp, option, question, type Wording } from "@/lib/decisions/flow/question";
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

/** After three failures, or where an agent says that the plan has to change. */
export const restatement = question({
  type: "restate",
  word({ key: card, attempts }: Card, context: Phrase, askedBy?: string): Wording {
    const question = say("question.restate", { card, count: attempts.failures });
    if (!askedBy) return { question, context, options: [restate, giveUp] };
    const keep = option("keep", "option.keep", "outcome.readyAsItIs");
    return { askedBy, question: say("question.replan", { card, askedBy }), context, options: [restate, keep, giveUp] };
  },
  settledByEdit: ({ statement }, _, { before }) =>
    normalised(statementOf(statement)) !== normalised(statementOf(before)),
  check({ option, text }, cards) {
    if (option === "drop" || option === "keep") return;
    if (!text) refuseField("text", say("answer.needsStatement"));
    const failed = cards.flatMap(({ statement }) => [english(statement.title), statement.body]);
    if (failed.map(normalised).includes(normalised(text))) refuseField("text", say("answer.sameStatement"));
  },
  *onCard(_, card, { option, text }) {
    if (option !== "keep" && text) yield { type: "card.restated", card: card.key, data: { body: text } };
  },
});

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
