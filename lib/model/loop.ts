import { z } from "zod";
import type { Phrase } from "@/lib/messages/message";
import { line, listOf, maybeString, optionalText, phrase, shellCommand, strings, text } from "./fields";

export const loopKindSchema = z.enum(["build", "converge"]);
export const DEFAULT_ROUNDS = 6;

/** What was found of a criterion, or of one of the project's checks, on one commit of the goal's branch. */
export const tipResultSchema = z.object({
  id: z.string(),
  holds: z.boolean(),
  by: z.enum(["server", "person"]),
  commit: z.string(),
  output: phrase,
  artifact: maybeString,
  unusable: z.boolean().optional().describe("Its command could not run."),
});
export type TipResult = z.output<typeof tipResultSchema>;

export const reviewSchema = z.object({
  round: z.number(),
  completed: z.boolean().describe("Every reviewer reported."),
  admitted: z.record(z.string(), z.number()).describe("The findings admitted, for each lens that reported."),
  empty: z.boolean().describe("No finding at all was admitted in its round."),
  changeRecord: phrase,
  meetingRecord: phrase,
});
export type Review = z.output<typeof reviewSchema>;

export const endingSchema = z.object({
  success: z.boolean().describe("Build: every criterion holds. Converge: the goal is clean."),
  summary: phrase,
  missing: z.array(phrase),
});
export type Ending = z.output<typeof endingSchema>;

export const loopSchema = z.object({
  kind: loopKindSchema,
  phase: z.string(),
  waitingFor: strings.describe("The role cards of this phase."),
  reviews: z.array(reviewSchema),
  ending: endingSchema.nullable(),
});
export type Loop = z.output<typeof loopSchema>;

export function newLoop(kind: Loop["kind"]): Loop {
  return { kind, phase: "start", waitingFor: [], reviews: [], ending: null };
}

export const findingInputSchema = z.strictObject({
  title: line,
  body: optionalText.optional(),
  location: line.optional().describe('"path:line", at the tip of the goal\'s branch.'),
  symbols: listOf(line).optional().describe("Names that the file must hold."),
  repro: shellCommand.optional().describe("A command that fails until the problem is fixed."),
  quote: text.optional().describe("For prose: the passage, word for word."),
  severity: z.enum(["critical", "high", "medium", "low"]).optional(),
});
export type FindingInput = z.output<typeof findingInputSchema>;

export const findingSchema = findingInputSchema.extend({
  id: z.string(),
  status: z.enum(["pending", "admitted", "discarded", "duplicate", "watch"]),
  reason: phrase,
  card: z.string().optional(),
  by: z.string(),
  byKind: z.enum(["person", "agent"]),
  lens: maybeString,
  round: z.number(),
  at: z.string(),
  located: z.boolean().describe("The server has looked for its place."),
});
export type Finding = z.output<typeof findingSchema>;

export function placeOf(location: string): { path: string; line: number | null } {
  const [, path = "", line] = /^(?:\.\/)?(.*?)(?:(?::|#L)(\d+)(?:[:-]L?\d+)?)?$/s.exec(location) ?? [];
  return { path, line: line === undefined ? null : Number(line) };
}

/** One command that the server runs on one commit: a criterion's or the project's check, or someone's reproduction. */
export const trialSchema = z.object({
  id: z.number(),
  command: z.string(),
  commit: z.string(),
  about: z.discriminatedUnion("type", [
    z.object({ type: z.enum(["criterion", "check"]), id: z.string() }),
    z.object({ type: z.literal("critic"), card: z.string(), critic: z.string(), lens: z.string() }),
    z.object({ type: z.literal("finding"), id: z.string() }),
  ]),
  approved: z.boolean(),
});
export type Trial = z.output<typeof trialSchema>;

export const isOfTip = (about: Trial["about"]): about is { type: "criterion" | "check"; id: string } =>
  about.type === "criterion" || about.type === "check";

export const trialResultSchema = z.object({
  /** `unusable`: it was denied, or could not run, which shows nothing either way. */
  status: z.enum(["passed", "failed", "unusable"]),
  exitCode: z.number().nullable(),
  output: phrase,
  artifact: maybeString,
});
export type TrialResult = z.output<typeof trialResultSchema>;

export const notRun = (why: Phrase): TrialResult => ({
  status: "unusable",
  exitCode: null,
  output: why,
  artifact: null,
});
