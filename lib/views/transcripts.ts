import { z } from "zod";
import { isoTime } from "@/lib/core/text";
import { type Card, transcriptOf } from "@/lib/model/card";

export const transcriptSchema = z.object({
  turn: z.number().describe("Its fence. A turn that the server did not run has no transcript, and leaves a gap."),
  agent: z.string(),
  startedAt: z.string(),
  running: z.boolean(),
  artifact: z.string().describe("Read it with GET /artifacts/:id."),
});

export function transcriptsOf(card: Card): z.output<typeof transcriptSchema>[] {
  return card.turns.dispatches.map(({ fence, agent, startedAt }) => ({
    turn: fence,
    agent,
    startedAt: isoTime(startedAt),
    running: card.turns.lease?.fence === fence,
    artifact: transcriptOf(card, fence),
  }));
}
