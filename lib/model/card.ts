import { z } from "zod";
import { type CardKind, type Column, columns } from "@/lib/core/columns";
import { type Message, type Phrase, say } from "@/lib/messages/message";
import { english } from "@/lib/messages/render";
import type { Usage } from "./agent";
import type { Attachment } from "./attachment";
import { maybeString, phrase, strings } from "./fields";
import type { HeldBack, LetThrough } from "./held-back";
import type { Continuation, Watch } from "./inputs";
import type { Race } from "./race";
import type { Assignment } from "./roles";
import type { RootCause, Verdict } from "./verdict";

export const columnSchema = z.enum(columns);

export const gradeSchema = z.enum(["proven", "accepted", "checked", "reviewed", "overridden"]);
export type Grade = z.output<typeof gradeSchema>;

export const dropKindSchema = z.enum(["given_up", "invalid", "duplicate", "obsolete", "no_gain"]);
export type DropKind = z.output<typeof dropKindSchema>;

export const evidenceSchema = z.object({
  kind: z.enum(["claimed", "observed"]).describe("An agent said it, or the server ran it."),
  text: phrase,
  by: z.string(),
  at: z.string(),
  commit: maybeString,
  revision: z.number(),
  private: z.boolean(),
  url: z.string().optional(),
  expiresAt: z.string().optional(),
  command: z.string().optional(),
  exitCode: z.number().nullable().optional(),
  output: z.string().optional(),
  artifact: maybeString.optional(),
  stale: z.boolean(),
});
export type Evidence = z.output<typeof evidenceSchema>;

export const noteSchema = z.object({
  by: z.string(),
  at: z.string(),
  text: phrase,
  question: phrase.optional(),
  attachments: strings.optional().describe("The names of the files that went with it."),
});
export type Note = z.output<typeof noteSchema>;

export const cardPlanSchema = z.object({
  text: z.string(),
  agent: z.string().describe("Who proposed it."),
  approvedBy: maybeString,
  edited: z.boolean().describe("The person who approved it changed it."),
});
export type CardPlan = z.output<typeof cardPlanSchema>;

export const attemptSchema = z.object({
  agent: maybeString,
  at: z.string(),
  summary: phrase.describe("What its agent said it did."),
  failure: phrase,
  output: z.string(),
  commit: maybeString,
  rowsPassed: strings,
  round: z.number(),
  falseGreen: z.boolean().describe("False for a regression."),
});
export type Attempt = z.output<typeof attemptSchema>;

export const critiqueSchema = z.object({
  critics: strings,
  votes: z.array(
    z.object({
      lens: z.string(),
      verdict: z.enum(["pass", "reject", "unsure"]),
      reasons: phrase,
      command: maybeString,
      repro: z.enum(["pending", "confirmed", "unconfirmed"]).nullable(),
    }),
  ),
  outcome: z.enum(["passed", "rejected"]).nullable(),
});
export type Critique = z.output<typeof critiqueSchema>;

export const leaseSchema = z.object({
  holder: z.string(),
  holderKind: z.enum(["person", "agent"]),
  fence: z.int(),
  dispatched: z.boolean().describe("The server runs this turn."),
  expiresAt: z.number().nullable(),
  ttlSeconds: z.number(),
  /** The turn's bound, which no heartbeat passes. */
  deadline: z.number().nullable(),
  planning: z.literal(true).optional().describe("This turn only plans, and none of its files is kept."),
});
export type Lease = z.output<typeof leaseSchema>;

export const leaseEndSchema = z.enum(["writeback", "released", "expired", "timeout", "stopped", "gated", "exited"]);
export type LeaseEnd = z.output<typeof leaseEndSchema>;

/** A turn outlasts its lease, until its processes are gone and its work is saved. */
export interface Turn extends Pick<Lease, "holder" | "holderKind" | "fence" | "dispatched" | "planning"> {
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
  /** What the goal has been charged for it. */
  charged?: Usage;
  /** The job in which a worker runs it. */
  job?: string;
  /** Its card was restarted meanwhile, so what it made is put aside too. */
  superseded?: true;
}

export const verificationSchema = z.object({
  rerun: z.boolean(),
  /** Its holder said "done", so a failure counts. */
  attempt: z.boolean(),
  retried: z.boolean(),
});
export type Verification = z.output<typeof verificationSchema>;

/** What is asked for. */
export interface Statement {
  kind: CardKind | "role";
  role: Assignment | null;
  /** A message only on a role card. */
  title: Phrase;
  body: string;
  priority: number;
  dependsOn: string[];
  needs: string[];
  writeScope: string[];
  check: string | null;
  criterion: string | null;
  link: string | null;
  labels?: string[];
  parent: string | null;
  children: string[];
  /** It is this agent's entry in its parent's race. */
  entrant?: string;
  /** A commit of the user's that it merges in. */
  merges: string | null;
  /** What it was imported from, so that importing it again adds nothing. */
  source: string | null;
  /** Its title in that file, whatever it has been renamed to. */
  importedTitle?: Phrase;
  notes: Note[];
  attachments?: Attachment[];
  /** Where it is not set, the goal's default holds. */
  planFirst?: boolean;
  /** The latest one. */
  plan?: CardPlan | null;
  version: number;
}

/** Where it is on the board, and what keeps it there. */
export interface Place {
  column: Column;
  cameFrom: Column | null;
  reason: Phrase;
  /** Its place in its column. */
  rank: number;
  /** The rank that a person gave it, which it has whenever it is in Backlog or Ready. */
  queueRank: number | null;
  waitingSince: number;
  leftBacklog: boolean;
  gates: string[];
  monitor: Monitor | null;
  /** The role card that is changing its problem. */
  planner: string | null;
  race?: Race;
  dropKind: DropKind | null;
  giveUpReport: Phrase | null;
}

/** Who has it, who had it, and who may have it next. */
export interface Turns {
  lease: Lease | null;
  current: Turn | null;
  lastFence: number;
  lastAgent: string | null;
  workedBy: { agent: string; round: number }[];
  /** The turns that the server ran, oldest first. Each has a transcript. */
  dispatches: { fence: number; agent: string; startedAt: number }[];
  /** The latest one's. */
  transcript: string | null;
  session: { agent: string; id: string } | null;
  /** The worker that has its folder and its session; none where the server has. */
  worker: string | null;
  /** Why its turn, check or probe has not begun on a worker yet. */
  awaits: Phrase | null;
  /** Only this agent may claim it. */
  assignee: string | null;
  /** This agent failed twice, or wrote the work under critique. It may claim the card only when no other could. */
  avoid: string | null;
  /** A turn that was cut short is dispatched to this agent again, even with autopilot off. */
  resume: string | null;
  /** What its turns have cost, of those that said. */
  costUsd?: number;
}

/** What its turns have made and said. */
export interface Work {
  commit: string | null;
  summary: string | null;
  continuation: Continuation | null;
  rootCause: RootCause | null;
  handoff: { from: string; note: string } | null;
  /** A role card's, once it has passed its schema. */
  result: unknown;
  heldBack: HeldBack[];
  letThrough: LetThrough[];
  evidence: Evidence[];
  /** The texts of its private evidence, which are blanked in whatever is shared long after they leave `evidence`. */
  privateTexts: string[];
}

/** What has gone wrong, and the counts on which the brakes act. */
export interface Attempts {
  failures: number;
  /** The latest. */
  failed: Attempt[];
  failedInRound: number;
  /** Why the last turn or attempt came to nothing, for the next packet. */
  setback: Phrase | null;
  /** What a role last handed in, if that was refused. */
  refusedResult: string | null;
  /** Evidence and handoffs from before this time belong to an approach that was put aside. */
  freshSince: string | null;
  /** Its agent has had the one request for a test that comes before a question. */
  askedForTest?: boolean;
  notBefore: number;
  idleTurns: number;
  turnsSinceVerdict: number;
  faults: number;
  conflicts: number;
  /** Rate limits in a row. */
  rateLimits: number;
  /** How many of the last of those were a provider's outage. */
  outages?: number;
  invalidResults: number;
}

export interface CardCommit {
  commit: string;
  /** The event that landed it, which orders the commits of several cards. */
  seq: number;
  /** It merged commits of the user's, which undoing it would take away. */
  isMerge: boolean;
}

/** What the checks, the critics and people have made of its work, and what has landed. */
export interface Proof {
  calledDone: boolean;
  verification: Verification | null;
  verdict: Verdict | null;
  /** The work that the verdict is about. */
  judgedWork: string | null;
  /** The goal's revision and the card's version that the verdict was reached under. */
  judgedUnder: string | null;
  /** The tip when it was split. */
  since: string | null;
  critique: Critique | null;
  /** The role card that writes cases for it, and whether it still waits for them. */
  examiner: string | null;
  examining: boolean;
  /** A person let this work land. It holds through a clean re-merge. */
  approval: { grade: Grade; rows: string[]; ofLatestVerdict: boolean } | null;
  grade: Grade | null;
  landedCommit: string | null;
  /** Each commit that it has put on the goal's branch, and that has not been reverted. */
  landings: CardCommit[];
  landedFiles: string[];
  stale: Phrase | null;
  /** The tip and revision at which stale proof was last checked. */
  refreshedAt: string | null;
  expiresAt: number | null;
}

/** Each part is replaced whole, and only by its owner in `lib/state/`. */
export interface Parts {
  readonly statement: Readonly<Statement>;
  readonly place: Readonly<Place>;
  readonly turns: Readonly<Turns>;
  readonly work: Readonly<Work>;
  readonly attempts: Readonly<Attempts>;
  readonly proof: Readonly<Proof>;
}

export interface Card extends Parts {
  readonly key: string;
  readonly goal: string;
  readonly number: number;
  readonly createdBy: string;
  readonly createdAt: string;
}

export function isClosed(card: Card): boolean {
  return card.place.column === "done" || card.place.column === "dropped";
}

export const transcriptOf = ({ goal, number }: Card, fence: number): string =>
  `${goal}.private.turn-${number}-${fence}`;

export function statementOf({ title, body }: Pick<Statement, "title" | "body">): string {
  return `${english(title)}\n${body}`;
}

export function termsOf(card: Card, revision: number): string {
  return `${revision}/${card.statement.version}`;
}

export interface Monitor {
  watch: Watch;
  /** The event that started it, which tells one monitor of a card from the next. */
  id: number;
  /** What the probe last saw; null before its first run. */
  digest: string | null;
  nextProbeAt: number | null;
}

export const columnName = (column: Column): Message => say(`column.${column}`);
