import { z } from "zod";
import { shortCommit } from "@/lib/core/text";
import { resultOf } from "@/lib/decisions/roles";
import { answerersOf } from "@/lib/decisions/roles/answerer";
import { waitingOn } from "@/lib/decisions/scheduling/peers";
import { listed, type Phrase, say } from "@/lib/messages/message";
import { english } from "@/lib/messages/render";
import { type Card, isClosed, statementOf } from "@/lib/model/card";
import { maybeString, phrase } from "@/lib/model/fields";
import { isAnswerer } from "@/lib/model/roles";
import type { Context, GoalState } from "@/lib/model/state";

const LATEST = 20;

export const askedSchema = z.object({
  card: z.string().describe("The role card whose turn answers it."),
  question: z.string(),
  by: z.string(),
  at: z.string(),
  status: z.enum(["waiting", "answered", "unanswered"]),
  agent: maybeString,
  answer: maybeString.describe("An agent's words, in Markdown. No check backs them."),
  why: phrase.nullable().describe("What it waits for, or why it got no answer."),
});

function whyNoAnswer(state: GoalState, answerer: Card, context: Context): Phrase {
  const { lease, resume } = answerer.turns;
  if (isClosed(answerer)) return answerer.place.reason;
  const agent = lease?.holder ?? resume;
  return waitingOn(state, answerer, context) ?? (agent ? say("ask.answering", { agent }) : say("wait.agent"));
}

export function askedAbout(state: GoalState, card: Card, context: Context): z.output<typeof askedSchema>[] {
  return answerersOf(state, card)
    .slice(-LATEST)
    .map((answerer) => {
      const answer = resultOf(answerer, "answerer")?.answer ?? null;
      return {
        card: answerer.key,
        question: answerer.statement.body,
        by: answerer.createdBy,
        at: answerer.createdAt,
        status: answer ? "answered" : isClosed(answerer) ? "unanswered" : "waiting",
        agent: answerer.turns.lastAgent,
        answer,
        why: answer ? null : whyNoAnswer(state, answerer, context),
      };
    });
}

/** For an answerer's packet: the card that it is asked about, and the latest questions before its own. */
export function backgroundFor(state: GoalState, answerer: Card): string[] {
  const card = isAnswerer(answerer.statement.role) && state.cards.get(answerer.statement.role?.serves ?? "");
  if (!card) return [];
  const { key, statement, place, work, proof } = card;
  const commits = proof.landings.map(({ commit }) => shortCommit(commit));
  const earlier = answerersOf(state, card).flatMap((other) => {
    const answer = resultOf(other, "answerer")?.answer;
    return answer ? `Asked before: ${other.statement.body}\nAnswered: ${answer}` : [];
  });
  return [
    `The question is about ${key}: ${statementOf(statement)}`.trim(),
    `It is ${proof.grade ?? place.column}. ${english(place.reason)}`,
    commits.length > 0 && `It landed as ${commits.join(", ")}, and changed ${english(listed(proof.landedFiles, 30))}`,
    work.summary && `Its agent said: ${work.summary}`,
    work.rootCause && `The cause that it gave: ${JSON.stringify(work.rootCause)}`,
    ...earlier.slice(-3),
  ].flatMap((line) => line || []);
}
