import { z } from "zod";
import { cardKinds } from "@/lib/core/columns";
import { labelsIn } from "@/lib/core/labels";
import { limits } from "@/lib/core/limits";
import { moment, type Phrase, say } from "@/lib/messages/message";
import { agentName, capabilities, usageSchema } from "./agent";
import {
  cardRef,
  commitId,
  globs,
  line,
  listOf,
  optionalText,
  seconds,
  shellCommand,
  text,
  timestamp,
  webUrl,
} from "./fields";
import { rootCauseSchema } from "./verdict";

export const cardInputSchema = z.strictObject({
  title: line,
  body: optionalText.optional(),
  kind: z.enum(cardKinds).optional().describe("Default: task."),
  priority: z.number().int().min(0).max(4).optional().describe("0 is first. Default: 2."),
  dependsOn: listOf(cardRef).optional(),
  needs: capabilities.optional().describe("Capabilities that its agent must have."),
  writeScope: globs.optional().describe("Globs of the files that it may change."),
  check: shellCommand.nullish().describe("A command that must go from red to green. An agent's is a proposal."),
  criterion: line.nullish().describe("The id of the criterion that it serves."),
  link: webUrl.nullish(),
  labels: z.array(line).max(limits.list).overwrite(labelsIn).optional().describe("Words to find it by."),
  planFirst: z.boolean().optional().describe("A person approves its plan first."),
  column: z.enum(["backlog", "ready"]).optional().describe("Default: ready."),
});
export type CardInput = z.output<typeof cardInputSchema>;

export const cardChangesSchema = cardInputSchema.omit({ column: true }).partial();
export type CardChanges = z.output<typeof cardChangesSchema>;

export const watchFields = {
  command: shellCommand.optional().describe("The probe. A change in its output or exit code is news."),
  everySeconds: seconds.optional(),
  cron: line.optional().describe("A cron schedule, in the server's time zone."),
  onChange: z.enum(["wake", "followUp"]).optional().describe("Default: wake, or followUp for a monitor card."),
  until: timestamp.optional().describe("Wake the card at this time."),
  run: shellCommand.optional().describe("One long command, which outlives restarts. Its end wakes the card."),
  outputs: globs.optional().describe("Files of the long command to keep."),
};
export const watchSchema = z.strictObject(watchFields);
export type Watch = z.output<typeof watchSchema>;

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
export type QuestionInput = z.output<typeof questionSchema>;

export const continuationSchema = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.literal("done"),
    dispute: text.optional().describe("Why the examiner's case that the work missed is wrong. A person then decides."),
  }),
  z.strictObject({ type: z.literal("continue"), note: optionalText.optional() }),
  z.strictObject({ type: z.literal("handoff"), note: text, to: agentName.optional(), needs: capabilities.optional() }),
  z.strictObject({ type: z.literal("ask"), ...questionFields }),
  z.strictObject({ type: z.literal("split"), cards: listOf(cardInputSchema).min(1) }),
  z.strictObject({ type: z.literal("blocked"), on: z.union([listOf(cardRef).min(1), cardRef]) }),
  z.strictObject({ type: z.literal("replan"), reason: text }),
  z.strictObject({ type: z.literal("monitor"), ...watchFields }),
]);
export type Continuation = z.output<typeof continuationSchema>;

export const claimedEvidenceSchema = z.strictObject({
  text,
  url: webUrl.optional(),
  private: z.boolean().optional().describe("Only people see it."),
  expiresAt: timestamp.optional(),
});

export const writebackSchema = z.strictObject({
  summary: text.describe("What this turn did."),
  continuation: continuationSchema.describe("What happens to the card next."),
  evidence: listOf(claimedEvidenceSchema).optional(),
  rootCause: rootCauseSchema.optional().describe("Needed for a fix that is done."),
  commit: commitId.optional().describe("The work, where it is not what the card's folder holds."),
  usage: usageSchema.optional(),
  followUps: listOf(cardInputSchema).optional(),
  result: z.unknown().optional().describe("Structured output, kept in the log."),
});
export type Writeback = z.output<typeof writebackSchema>;

export function describeWatch({ command, everySeconds, cron = "", run, until = "" }: Watch): Phrase {
  if (run) return say("monitor.waitsForRun");
  if (command) return everySeconds ? say("monitor.probesEvery", { everySeconds }) : say("monitor.probesAt", { cron });
  return say("monitor.waitsUntil", { until: moment(until) });
}
