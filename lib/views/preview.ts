import { z } from "zod";
import { type Phrase, say } from "@/lib/messages/message";
import { type Card, isClosed } from "@/lib/model/card";
import { maybeString, phrase, strings } from "@/lib/model/fields";
import type { GoalState } from "@/lib/model/state";

export const previewViewSchema = z.object({
  card: z.string(),
  status: z.enum(["starting", "running", "failed", "stopped"]),
  url: maybeString.describe("Where to open it. Null once it has ended. It may hold a key, so keep it to yourself."),
  urls: strings.describe("Every address that may lead to it, the best for a browser first."),
  detail: phrase.nullable().describe("Why it ended."),
  log: z.string().describe("The end of what its command printed."),
});
export type PreviewView = z.output<typeof previewViewSchema>;

/** Why the card's app may not run now, if so. One that is running stops for the same reasons. */
export function whyNoPreview({ goal, held }: GoalState, card: Card): Phrase | null {
  if (!goal.preview) return say("preview.noCommand");
  if (!goal.workspace) return say("preview.noWorkspace");
  if (held) return say("preview.goalHeld");
  if (card.statement.role) return say("preview.roleCard");
  if (isClosed(card)) return say("preview.cardClosed", { card: card.key });
  return goal.status === "stopped" ? say("preview.goalStopped") : null;
}
