import { z } from "zod";
import {
  attemptSchema,
  columnSchema,
  critiqueSchema,
  dropKindSchema,
  evidenceSchema,
  gradeSchema,
  isQueue,
  leaseSchema,
  noteSchema,
} from "@/lib/model/card";
import { maybeString, phrase } from "@/lib/model/fields";
import { heldBackSchema } from "@/lib/model/held-back";
import { cardKinds, continuationSchema, watchSchema } from "@/lib/model/inputs";
import { assignmentSchema } from "@/lib/model/roles";
import { rootCauseSchema, verdictSchema } from "@/lib/model/verdict";

export const leaseViewSchema = leaseSchema.omit({ ttlSeconds: true, deadline: true }).extend({
  expiresAt: maybeString.describe("Null for a person's lease."),
});

export const cardSchema = z.object({
  key: z.string(),
  goal: z.string(),
  kind: z.enum([...cardKinds, "role"]),
  role: assignmentSchema.nullable(),
  result: z.unknown().describe("A role card's result, once it has passed its schema."),
  critique: critiqueSchema.nullable().describe("Its votes stay empty for agents until it is over."),
  title: phrase,
  body: z.string(),
  priority: z.number(),
  dependsOn: z.array(z.string()),
  needs: z.array(z.string()),
  writeScope: z.array(z.string()),
  check: z.string().nullable(),
  criterion: z.string().nullable(),
  link: z.string().nullable(),
  parent: z.string().nullable(),
  children: z.array(z.string()),
  createdBy: z.string(),
  createdAt: z.string(),
  version: z.number().describe("Rises with each edit."),
  column: columnSchema,
  reason: phrase.describe("Why it is in this column."),
  grade: gradeSchema.nullable(),
  stale: phrase.nullable().describe("Why its proof is stale."),
  failures: z.number(),
  attempts: z.array(attemptSchema).describe("The latest failed attempts."),
  gates: z.array(z.string()).describe("The open ones."),
  evidence: z.array(evidenceSchema).describe("The latest 20."),
  notes: z.array(noteSchema).describe("People's latest decisions and comments."),
  summary: z.string().nullable(),
  continuation: continuationSchema.nullable(),
  rootCause: rootCauseSchema.nullable(),
  verdict: verdictSchema.nullable(),
  lastAgent: z.string().nullable(),
  work: z.string().nullable().describe("The last commit of its work."),
  heldBack: z.array(heldBackSchema).describe("What its turns made that is kept, and does not land."),
  landedCommit: z.string().nullable(),
  dropKind: dropKindSchema.nullable(),
  giveUpReport: phrase.nullable(),

  id: z.string(),
  lease: leaseViewSchema.nullable(),
  roleCards: z
    .array(z.object({ key: z.string(), title: phrase, column: columnSchema }))
    .describe("The latest role cards that serve it."),
  waitingOn: phrase.nullable().describe("What keeps it from being claimed."),
  next: phrase.describe("What happens next, in a few words."),
  transcript: z.string().nullable().describe("The artifact of its latest dispatched turn. People only."),
  monitor: watchSchema.nullable(),
});
export type CardView = z.output<typeof cardSchema>;

/** The card is open again after a verdict that found no fault. A failed one still says what there is to mend. */
export function isSuperseded({ verdict, column }: CardView): boolean {
  return verdict !== null && verdict.outcome !== "failed" && (isQueue(column) || column === "running");
}
