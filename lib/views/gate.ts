import { z } from "zod";
import { kindOf } from "@/lib/decisions/board/answer";
import { ownQuestion } from "@/lib/decisions/flow/question";
import { type Gate, storedGateSchema } from "@/lib/model/gate";

export const gateSchema = storedGateSchema.omit({ purpose: true, notified: true }).extend({
  id: z.string(),
  byServer: z.boolean().describe("The server worded it. Otherwise it is in its asker's own words."),
  needsOption: z.boolean().describe("Text alone is refused as an answer."),
});
export type GateView = z.output<typeof gateSchema>;

export function gateView(gate: Gate): GateView {
  const { purpose, notified: _, ...shown } = gate;
  return {
    id: gate.key,
    ...shown,
    byServer: purpose.type !== ownQuestion.type,
    needsOption: kindOf(gate).needsOption ?? false,
  };
}
