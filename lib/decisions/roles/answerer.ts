import { z } from "zod";
import { tryJson } from "@/lib/core/json";
import { say } from "@/lib/messages/message";
import { refuseField } from "@/lib/messages/refusal";
import type { Card } from "@/lib/model/card";
import { text } from "@/lib/model/fields";
import type { Writeback } from "@/lib/model/inputs";
import { isAnswerer } from "@/lib/model/roles";
import type { GoalState } from "@/lib/model/state";
import { role } from "./roles";

const result = z.object({ answer: text });

export const answererRole = role({
  prompt: `A person asks the question above about a card that is closed. Answer it, and do nothing else.
This folder holds the goal's branch, with that card's work in it. Read the code and its history, and run whatever helps: no change that you make is kept.
Answer in Markdown, in the language of the question. Be brief, name files and lines, and say what you did not check. If the work is wrong, say so.`,
  result,
  example: { answer: "…" },
});

/** Prose needs no schema, so an answer is taken from wherever its agent put it. */
export function answerIn({ continuation, followUps = [], result: given, summary }: Writeback): z.output<typeof result> {
  if (continuation.type !== "done") refuseField("continuation.type", say("ask.onlyAnswers"));
  if (followUps.length > 0) refuseField("followUps", say("ask.onlyAnswers"));
  const forms = typeof given === "string" ? [tryJson(given), { answer: given }] : [given];
  return forms.map((form) => result.safeParse(form).data).find(Boolean) ?? { answer: summary };
}

/** One for each question about this card, oldest first. */
export const answerersOf = ({ cards }: GoalState, { key }: Card): Card[] =>
  cards.thatServe(key).filter(({ statement }) => isAnswerer(statement.role));

/** A question gets one try. Its goal may have ended, and then nothing would dispatch it again or ask a person. */
export function hasFailedToAnswer({ statement, place, turns }: Card): boolean {
  if (!isAnswerer(statement.role)) return false;
  return (
    place.column === "gated" || (place.column === "ready" && turns.lastFence > 0 && !turns.current && !turns.resume)
  );
}
