import { z } from "zod";
import { kindOf } from "@/lib/decisions/board/answer";
import { type Gate, storedGateSchema } from "@/lib/model/gate";

export const gateSchema = storedGateSchema.omit({ purpose: true, notified: true, openSince: true }).extend({
  id: z.string(),
  needsOption: z.boolean().describe("Text alone is refused as an answer."),
});
export type GateView = z.output<typeof gateSchema>;

export function gateView(gate: Gate): GateView {
  const { purpose: _, notified: __, openSince: ___, ...shown } = gate;
  return {
    id: gate.key,
    ...shown,
    needsOption: kindOf(gate).needsOption ?? false,
  };
}
