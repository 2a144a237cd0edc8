import { z } from "zod";
import type { Usage } from "./agent";
import { heldBackSchema, type LetThrough } from "./held-back";
import { cardKinds, continuationSchema, type Watch, watchSchema } from "./inputs";
import { assignmentSchema } from "./roles";
import { rootCauseSchema, verdictSchema } from "./verdict";

export const columns = ["backlog", "ready", "running", "verifying", "gated", "monitoring", "done", "dropped"] as const;
export const columnSchema = z.enum(columns);
export type Column = z.output<typeof columnSchema>;

export const columnLabels: Record<Column, string> = {
  backlog: "Backlog",
  ready: "Ready",
  running: "Running",
  verifying: "Verifying",
  gated: "Needs you",
  monitoring: "Monitoring",
  done: "Done",
  dropped: "Dropped",
};

const gradeSchema = z.enum(["proven", "accepted", "reviewed", "overridden"]);
export type Grade = z.output<typeof gradeSchema>;

export const dropKindSchema = z.enum(["given_up", "invalid", "duplicate", "obsolete", "no_gain"]);
export type DropKind = z.output<typeof dropKindSchema>;

const evidenceSchema = z.object({
  kind: z.enum(["claimed", "observed"]).describe("An agent said it, or the server ran it."),
  text: z.string(),
  by: z.string(),
  at: z.string(),
  commit: z.string().nullable(),
  revision: z.number(),
  private: z.boolean(),
  url: z.string().optional(),
  expiresAt: z.string().optional(),
  command: z.string().optional(),
  exitCode: z.number().nullable().optional(),
  output: z.string().optional(),
  artifact: z.string().nullable().optional(),
  stale: z.boolean(),
});
export type Evidence = z.output<typeof evidenceSchema>;

const noteSchema = z.object({ by: z.string(), at: z.string(), text: z.string(), question: z.string().optional() });
export type Note = z.output<typeof noteSchema>;

const attemptSchema = z.object({
  agent: z.string().nullable(),
  at: z.string(),
  summary: z.string().describe("What its agent said it did."),
  failure: z.string(),
  output: z.string(),
  commit: z.string().nullable(),
  rowsPassed: z.array(z.string()),
  round: z.number(),
  falseGreen: z.boolean().describe("False for a regression."),
});
export type Attempt = z.output<typeof attemptSchema>;

const critiqueSchema = z.object({
  critics: z.array(z.string()),
  votes: z.array(
    z.object({
      lens: z.string(),
      verdict: z.enum(["pass", "reject", "unsure"]),
      reasons: z.string(),
      command: z.string().nullable(),
      repro: z.enum(["pending", "confirmed", "unconfirmed"]).nullable(),
    }),
  ),
  outcome: z.enum(["passed", "rejected"]).nullable(),
});
export type Critique = z.output<typeof critiqueSchema>;

export const leaseSchema = z.object({
  holder: z.string(),
  holderKind: z.enum(["person", "agent"]),
  fence: z.number(),
  expiresAt: z.string().nullable().describe("Null for a person's lease."),
  dispatched: z.boolean().describe("The server runs this turn."),
});

/** The fields that are stored just as they are shown. */
const storedSchema = z.object({
  key: z.string(),
  goal: z.string(),
  kind: z.enum([...cardKinds, "role"]),
  role: assignmentSchema.nullable(),
  result: z.unknown().describe("A role card's result, once it has passed its schema."),
  critique: critiqueSchema.nullable().describe("Its votes stay empty for agents until it is over."),
  title: z.string(),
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
  reason: z.string().describe("Why it is in this column."),
  grade: gradeSchema.nullable(),
  stale: z.string().nullable().describe("Why its proof is stale."),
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
  giveUpReport: z.string().nullable(),
});

export const cardSchema = storedSchema.extend({
  id: z.string(),
  lease: leaseSchema.nullable(),
  roleCards: z
    .array(z.object({ key: z.string(), title: z.string(), column: columnSchema }))
    .describe("The latest role cards that serve it."),
  waitingOn: z.string().nullable().describe("What keeps it from being claimed."),
  next: z.string().describe("What happens next, in a few words."),
  transcript: z.string().nullable().describe("The artifact of its latest dispatched turn. People only."),
  monitor: watchSchema.nullable(),
});
export type CardView = z.output<typeof cardSchema>;

export interface Lease extends Omit<z.output<typeof leaseSchema>, "expiresAt"> {
  expiresAt: number | null;
  ttlSeconds: number;
  /** The turn's bound, which no heartbeat passes. */
  deadline: number | null;
}

export type LeaseEnd = "writeback" | "released" | "expired" | "timeout" | "stopped" | "gated" | "exited";

/** A turn outlasts its lease, until its processes are gone and its work is saved. */
export interface Turn extends Pick<Lease, "holder" | "holderKind" | "fence" | "dispatched"> {
  startedAt: number;
  /** Time that the host spent asleep, or the server down. */
  pausedMs: number;
  end: LeaseEnd | null;
  /** The commit that the writeback named. */
  commit: string | null;
  /** It added evidence or moved the plan. */
  progressed: boolean;
  /** What a dispatched agent said it used. It counts only where its runner measured nothing. */
  reportedUsage: Usage | null;
  /** The job in which a worker runs it. */
  job?: string;
}

export interface Verification {
  rerun: boolean;
  /** Its holder said "done", so a failure counts. */
  attempt: boolean;
  retried: boolean;
}

export interface Card extends z.output<typeof storedSchema> {
  number: number;
  /** Its place in its column. */
  rank: number;
  /** The rank that a person gave it, which it has whenever it is in Backlog or Ready. */
  queueRank: number | null;
  lease: Lease | null;
  turn: Turn | null;
  lastFence: number;
  transcript: string | null;
  session: { agent: string; id: string } | null;
  /** The worker that has its latest worktree and its session; none where the server has. */
  worker: string | null;
  /** Why its turn, check or probe has not begun on a worker yet. */
  awaits: string | null;
  handoff: { from: string; note: string } | null;
  /** Why the last turn or attempt came to nothing, for the next packet. */
  setback: string | null;
  /** Evidence and handoffs from before this time belong to an approach that was put aside. */
  freshSince: string | null;
  /** Only this agent may claim it. */
  assignee: string | null;
  /** This agent failed twice, or wrote the work under critique. It may claim the card only when no other could. */
  avoid: string | null;
  waitingSince: number;
  /** A turn that was cut short is dispatched to this agent again, even with autopilot off. */
  resume: string | null;
  notBefore: number;
  idleTurns: number;
  turnsSinceVerdict: number;
  faults: number;
  conflicts: number;
  /** Rate limits in a row. */
  rateLimits: number;
  verification: Verification | null;
  /** The work that the verdict is about. */
  judgedWork: string | null;
  /** The goal's revision and the card's version that the verdict was reached under. */
  judgedUnder: string | null;
  /** A person let this work land. It holds through a clean re-merge. */
  approval: { grade: Grade; rows: string[]; ofLatestVerdict: boolean } | null;
  /** The tip when it was split. */
  since: string | null;
  merges: string | null;
  landedFiles: string[];
  letThrough: LetThrough[];
  /** The tip and revision at which stale proof was last checked. */
  refreshedAt: string | null;
  proofExpiresAt: number | null;
  monitor: Monitor | null;
  leftBacklog: boolean;
  calledDone: boolean;
  failedInRound: number;
  /** Who took a turn on it, in which round. */
  workedBy: { agent: string; round: number }[];
  /** The role card that is changing its problem. */
  planner: string | null;
  invalidResults: number;
  /** What it was imported from, so that importing it again adds nothing. */
  source: string | null;
  /** The texts of its private evidence, which are blanked in whatever is shared long after they leave `evidence`. */
  privateTexts: string[];
}

/** The columns that are sorted by priority, and that a person can reorder. */
export function isQueue(column: Column): boolean {
  return column === "backlog" || column === "ready";
}

export function isClosed(card: Card): boolean {
  return card.column === "done" || card.column === "dropped";
}

export function statementOf(card: Pick<Card, "title" | "body">): string {
  return `${card.title}\n${card.body}`;
}

export function termsOf(card: Card, revision: number): string {
  return `${revision}/${card.version}`;
}

export interface Monitor {
  watch: Watch;
  /** The event that started it, which tells one monitor of a card from the next. */
  id: number;
  /** What the probe last saw; null before its first run. */
  digest: string | null;
  nextProbeAt: number | null;
}

/** The card is open again after a verdict that found no fault. A failed one still says what there is to mend. */
export function isSuperseded({ verdict, column }: CardView): boolean {
  return verdict !== null && verdict.outcome !== "failed" && (isQueue(column) || column === "running");
}
