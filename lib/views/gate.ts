import { z } from "zod";
import { kindOf } from "@/lib/decisions/board/answer";
import { planApproval } from "@/lib/decisions/cards/plan";
import { ownQuestion } from "@/lib/decisions/flow/question";
import { type Gate, storedGateSchema } from "@/lib/model/gate";
import type { GoalState } from "@/lib/model/state";
import { reviewOf, reviewSchema } from "./delivery";

export const gateSchema = storedGateSchema.omit({ purpose: true, notified: true, openSince: true }).extend({
  id: z.string(),
  byServer: z.boolean().describe("The server worded it. Otherwise it is in its asker's own words."),
  needsOption: z.boolean().describe("Text alone is refused as an answer."),
  isPlan: z.boolean().describe("Its context is a card's plan, in Markdown."),
  review: reviewSchema.optional().describe("For an open merge or pull request: the cards that it delivers."),
});
export type GateView = z.output<typeof gateSchema>;

export function gateView(state: GoalState, gate: Gate): GateView {
  const { purpose, notified: _, openSince: __, ...shown } = gate;
  return {
    id: gate.key,
    ...shown,
    byServer: purpose.type !== ownQuestion.type,
    needsOption: kindOf(gate).needsOption ?? false,
    isPlan: purpose.type === planApproval.type,
    review: reviewOf(state, gate) ?? undefined,
  };
}
