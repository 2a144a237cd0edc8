import { z } from "zod";
import type { CardInput } from "@/lib/card/input";
import { line, optionalText, text } from "@/lib/core/fields";
import type { Plan } from "@/lib/deliver/plan";
import type { GoalStatus } from "@/lib/goal/goal";
import type { Change } from "@/lib/goal/state";
import type { Watch } from "@/lib/monitor/watch";
import type { ResultOf } from "@/lib/roles";

export const gateKinds = [
  "judgment",
  "acceptance",
  "scope",
  "permission",
  "publish",
  "production",
  "private_data",
  "quota",
] as const;

const optionSchema = z.strictObject({ id: line, label: line, consequence: optionalText.optional() });

const optionsSchema = z
  .array(z.union([line, optionSchema]))
  .max(20)
  .describe("A plain string is its own id and label.");

export const questionFields = {
  question: text.describe("One concrete question."),
  options: optionsSchema.optional(),
  kind: z.enum(gateKinds).optional().describe("Default: judgment."),
  recommendation: text.optional().describe("What the asker would choose, and why."),
  context: text.optional().describe("What a person needs to see to decide."),
};
export const questionSchema = z.strictObject(questionFields);
export type Question = z.output<typeof questionSchema>;

export const gateSchema = z.object({
  id: z.string(),
  key: z.string(),
  goal: z.string(),
  kind: z.enum(gateKinds),
  question: z.string(),
  options: z.array(optionSchema.extend({ needsText: z.boolean().optional() })),
  recommendation: z.string().nullable(),
  context: z.string().nullable(),
  card: z.string().nullable().describe("The card that it was first raised on."),
  cards: z.array(z.string()).describe("The cards that it blocks."),
  blocksGoal: z.boolean(),
  askedBy: z.string(),
  byServer: z.boolean().describe("The server worded it. Otherwise it is in its asker's own words."),
  needsOption: z.boolean().describe("Text alone is refused as an answer."),
  askedAt: z.string(),
  status: z.enum(["open", "answered", "withdrawn"]),
  answer: z
    .object({ option: z.string().nullable(), text: z.string().nullable(), by: z.string(), at: z.string() })
    .nullable(),
});
export type GateView = z.output<typeof gateSchema>;

/** Why a gate was raised, which says what its answer does. */
export type Purpose =
  | { type: "question" }
  | { type: "acceptance" }
  | { type: "reconfirm" }
  | { type: "inconclusive" }
  | { type: "quarantine"; tests: string[] }
  | { type: "restate"; required: boolean }
  | { type: "stuck" }
  | { type: "runner"; agent: string }
  | { type: "peer" }
  | { type: "dependency"; dropped: string }
  | { type: "quota" }
  | { type: "sandbox" }
  | { type: "start" }
  | { type: "arrival"; status: GoalStatus }
  | { type: "repository"; missing: string }
  | { type: "branch" }
  | { type: "change"; change: Change }
  | ({ type: "delivery" } & Plan)
  | { type: "terms"; terms: ResultOf<"goal"> }
  | { type: "trial"; id: number }
  | { type: "finding"; id: string }
  | { type: "criterion"; id: string }
  | { type: "batch"; cards: string[] }
  | { type: "check"; command: string }
  | { type: "monitor"; watch: Watch }
  | { type: "split"; cards: CardInput[] };

export interface Gate extends Omit<GateView, "id" | "byServer" | "needsOption"> {
  purpose: Purpose;
  /** The webhooks that have been told of it, or given up on. */
  notified: string[];
}

/** With these, text alone would decide nothing. */
export const needsOption = ({ type }: Purpose): boolean =>
  ["dependency", "quota", "start", "arrival", "finding", "criterion"].includes(type);

export function gateView({ purpose, notified: _, ...gate }: Gate): GateView {
  return { id: gate.key, ...gate, byServer: purpose.type !== "question", needsOption: needsOption(purpose) };
}
