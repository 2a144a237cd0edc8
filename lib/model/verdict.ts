import { z } from "zod";
import { isSaying } from "@/lib/messages/message";
import { line, maybeString, phrase, rule, strings, text } from "./fields";
import { heldBackSchema } from "./held-back";
import { pictureSchema } from "./preview";
import type { Checks } from "./settings";

export const rowStatusSchema = z.enum(["passed", "failed", "skipped", "inconclusive", "needs_person"]);
export type RowStatus = z.infer<typeof rowStatusSchema>;

export const outcomeSchema = rowStatusSchema.exclude(["skipped"]);
export type Outcome = z.infer<typeof outcomeSchema>;

/** One command that the server ran, and what it saw. */
export const checkRunSchema = z.object({
  label: phrase.describe('What this run shows, such as "New tests on the base".'),
  side: z.enum(["base", "candidate"]).describe("Whose source code it ran on."),
  command: z.string(),
  commit: z.string(),
  exitCode: z.number().nullable().describe("Null when it was killed."),
  durationMs: z.number(),
  cached: z.boolean(),
  output: z.string().describe("The end of the output, at most 2,000 characters."),
  artifact: maybeString.describe("The whole output."),
});
export type CheckRun = z.infer<typeof checkRunSchema>;

/** The oracle lists the rows. A stored verdict may name one that it no longer has. */
export const rowNameSchema = z.string();

export const rowSchema = z.object({
  name: rowNameSchema,
  status: rowStatusSchema,
  detail: phrase.describe("What was found, in plain words."),
  runs: z.array(checkRunSchema),
});
export type Row = z.infer<typeof rowSchema>;

/** It never ran, because an earlier row had failed or could not run. */
export const wasStopped = ({ detail }: Row): boolean =>
  isSaying(detail, "row.afterFailure") || isSaying(detail, "row.afterTrouble");

/** Only the card's own rows have run, so nothing may land on it. */
export const isPartial = ({ rows }: Pick<Verdict, "rows">): boolean =>
  rows.some(({ detail }) => isSaying(detail, "row.leftToStack"));

export const verdictSchema = z.object({
  outcome: outcomeSchema,
  summary: phrase.describe("One sentence that says why."),
  rows: z.array(rowSchema),
  base: maybeString,
  candidate: maybeString.describe("The commit that was checked, and that lands."),
  files: strings.describe("The paths that the candidate changes."),
  diffArtifact: maybeString,
  provingTests: strings.describe("The tests that went from red to green, where a report names them."),
  flakyTests: strings.describe("The tests that both passed and failed on one tree."),
  metric: z.object({ base: z.number(), candidate: z.number(), improved: z.boolean() }).nullable(),
  heldBack: z.array(heldBackSchema).optional().describe("What was taken out of the work's commit before the checks."),
  limits: z.array(phrase).describe("What this proof does not cover."),
  survivors: z
    .array(z.object({ path: z.string(), line: z.number(), was: z.string(), now: z.string() }))
    .optional()
    .describe("Small changes to the new lines that the proving tests did not notice. They block nothing."),
  pictures: z.array(pictureSchema).optional().describe("Of the preview's pages, as the server photographed them."),
  wantsTest: z.boolean().optional().describe("A test could settle what is asked, so the agent is asked first, once."),
  mayBeChore: z.boolean().optional().describe("No change of behaviour was seen in this task."),
  checksChanged: z.boolean().optional().describe("A file that a check names has changed since a person set the check."),
  sandboxed: z
    .boolean()
    .optional()
    .describe("Whether its checks ran in a sandbox. Absent where none is known to have run."),
});
export type Verdict = z.infer<typeof verdictSchema>;

const place = line.regex(/^.+:\d+$/, rule("input.notAPlace"));

export const rootCauseSchema = z.strictObject({
  symptomAt: place,
  causeAt: place,
  whys: z.array(text).min(1).max(5),
  rule: text.describe("The general rule that the fix upholds for any input of that kind."),
  symptomNote: text.optional().describe("Why the symptom's file needs no change."),
});
export type RootCause = z.infer<typeof rootCauseSchema>;

export function visibleChecks({ hidden: _, ...visible }: Checks): Checks {
  return visible;
}

/** Agents see whether the hidden check passed, and nothing else of it. */
export function visibleRows(rows: Row[]): Row[] {
  return rows.map((row) => (row.name === "hidden" ? { ...row, runs: [] } : row));
}

export function visibleVerdict(verdict: Verdict): Verdict {
  return { ...verdict, rows: visibleRows(verdict.rows) };
}
