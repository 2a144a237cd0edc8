import { foundBy } from "@/lib/decisions/cards/submit";
import { moveTo } from "@/lib/decisions/flow/move";
import type { Decision } from "@/lib/events/log";
import { lines, say } from "@/lib/messages/message";
import type { Card } from "@/lib/model/card";
import type { Verdict } from "@/lib/model/verdict";

/** Before a person is asked about work that a test could settle, its agent is, once. */
export const owesTest = ({ attempts }: Card, verdict: Verdict): boolean =>
  verdict.wantsTest === true && !attempts.askedForTest;

/** It is no failure, so no ladder is climbed. */
export function* askForTest(card: Card, verdict: Verdict): Decision {
  const detail = lines(say("landing.askForTest"), foundBy(verdict, "needs_person"));
  yield { type: "card.set_back", card: card.key, data: { detail, forTest: true } };
  yield* moveTo(card, "ready", say("landing.wantsTest"));
}
