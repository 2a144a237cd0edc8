import { z } from "zod";
import { cardKinds } from "@/lib/core/columns";
import { examinationSchema } from "./examination";
import { commitId, maybeString, phrase, strings } from "./fields";
import { heldBackSchema, type LetThrough } from "./held-back";
import { previewSchema } from "./preview";
import { standingSchema } from "./race";
import { policySchema } from "./sandbox";
import { checksSchema, openedWorkspaceSchema, scopeSchema } from "./settings";
import type { Change, OwnCommit, Replayed } from "./state";
import { type Row, rootCauseSchema, rowSchema, rowStatusSchema, type Verdict } from "./verdict";

/** Keys become the names of folders. */
export const folderKey = z.string().regex(/^[\w-]+$/);

/** Jobs are plain data, so that they can run on another machine. */
export const checkingJobSchema = z.object({
  goal: folderKey,
  workspace: openedWorkspaceSchema,
  /** The goal's tip, as the log has it. */
  tip: commitId,
  checks: checksSchema,
  scope: scopeSchema,
  /** Tests that neither block nor prove. */
  quarantined: strings,
  policy: policySchema,
});
export type CheckingJob = z.output<typeof checkingJobSchema>;

/** What the server makes a card's candidate from. It does so itself, since only it can sign as the user. */
export interface CandidateInput {
  /** The last commit of the card's turns; null when it has none. */
  commit: string | null;
  message: string;
  letThrough: LetThrough[];
  formerTips: string[];
  /** What it landed before it was reopened, oldest first. */
  landed: string[];
}

/** Judge a card's work, as one commit on the tip. */
export const verifyJobSchema = checkingJobSchema.extend({
  card: z.object({
    key: folderKey,
    title: z.string(),
    kind: z.enum(cardKinds).exclude(["monitor"]),
    check: maybeString,
    writeScope: strings,
    // Redaction may have changed it since it passed its schema.
    rootCause: rootCauseSchema.extend({ symptomAt: z.string(), causeAt: z.string() }).nullable(),
    /** The work is a checkout's and no card's, so no agent is there to give a root cause. */
    boardless: z.boolean().optional(),
    /** A commit of the user's that this card merges in: it becomes the candidate's second parent. */
    merges: commitId.nullable(),
    /** A person has overridden a failure, so no failure stops the rows that could find another. */
    overridden: z.boolean().optional(),
    /** It was reopened to answer its pull request, which shows its work as one change. */
    mending: z.boolean().optional(),
  }),
  candidate: commitId,
  /** What is not in it, though the card's turns made it. */
  heldBack: z.array(heldBackSchema),
  /** For a split card, the tip at the split: the base that the combined diff is judged against. */
  since: commitId.nullable(),
  /** A person asked to verify again, so cached results are not used. */
  rerun: z.boolean(),
  examination: examinationSchema.optional(),
  /** A stack will run the goal's checks, so work whose own rows pass needs no more for now. */
  willStack: z.boolean().optional(),
  /** Many cards are waiting, so runs that only give advice are left out. */
  isRushed: z.boolean().optional(),
  preview: previewSchema.nullish(),
});
export type VerifyJob = z.output<typeof verifyJobSchema>;

export interface Conflict {
  conflict: string[];
}

export type VerifyResult = { verdict: Verdict } | Conflict;

/** Put the user's new commits, a revert or an addition on the tip, and check the result. */
export interface ChangeJob extends CheckingJob {
  /** A revert's `commits` are oldest first. */
  change: Extract<Change, { type: "sync" | "add" }> | { type: "revert"; card: string; commits: string[] };
  unmerged: OwnCommit[];
}

export interface PreparedChange {
  /** The tip, when there is nothing to land. */
  candidate: string;
  files: string[];
  /** Those of Loopboard's commits that the user's branch turned out to have. */
  merged: string[];
  replayed?: Replayed[];
}

export type ChangeResult = (PreparedChange & { rows: Row[] }) | Conflict;

/** What shows that a card's work still holds on a later tree. */
const claimSchema = z.object({ key: folderKey, check: maybeString, provingTests: strings });

const stackedCardSchema = claimSchema.extend({
  /** The paths that it changes, where only its own tests have run so far. Otherwise none. */
  files: strings,
  /** Its proving tests have been red only once. */
  repeatsRed: z.boolean(),
});
export type StackedCard = z.output<typeof stackedCardSchema>;

/** Run the goal's checks once, on the top of a stack of cards' commits. */
export const stackJobSchema = checkingJobSchema.extend({
  candidate: commitId,
  cards: z.array(stackedCardSchema),
  /** What a worker must have to check them. */
  needs: strings,
});
export type StackJob = z.output<typeof stackJobSchema>;

const sharedRowsSchema = z.object({ rows: z.array(rowSchema), limits: z.array(phrase) });
export type SharedRows = z.output<typeof sharedRowsSchema>;

/** For each card, the rows that the stack ran for it. Null where anything was amiss, whoever's fault that is. */
export const stackCheckSchema = z.object({ cards: z.array(sharedRowsSchema).nullable(), sandboxed: z.boolean() });
export type StackCheck = z.output<typeof stackCheckSchema>;

export const failedStack: StackCheck = { cards: null, sandboxed: false };

/** A card whose own rows have passed, as `verdict` says. */
export interface Stackable {
  id: number;
  claim: StackedCard;
  work: CandidateInput;
  verdict: Verdict;
}

export interface StackResult {
  /** Those that could be stacked, lowest first. None where the first could not. */
  commits: { id: number; commit: string }[];
  check: StackCheck;
}

/** Run each proven entry's tests on the others. The candidates of a race all stand on the tip, where they can. */
export const raceJobSchema = checkingJobSchema.extend({
  check: maybeString,
  entries: z.array(z.object({ key: folderKey, base: commitId, candidate: commitId, provingTests: strings })),
  /** What a worker must have to run them. */
  needs: strings,
});
export type RaceJob = z.output<typeof raceJobSchema>;

/** The standings, or why there are none. */
export const raceResultSchema = z.union([
  z.object({ standings: z.array(standingSchema) }),
  z.object({ error: phrase }),
]);
export type RaceResult = z.output<typeof raceResultSchema>;

/** Check stale proof again on the tip, in one batch. The card that landed last comes last. */
export const refreshJobSchema = checkingJobSchema.extend({
  cards: z.array(
    claimSchema.extend({
      landedCommit: commitId.nullable(),
      /** Its check runs even where the suite's report has its proving tests. */
      runsCheck: z.boolean().optional(),
    }),
  ),
  /** What a worker must have to check them. */
  needs: strings.optional(),
});
export type RefreshJob = z.output<typeof refreshJobSchema>;

export const refreshedProofSchema = z.object({
  key: folderKey,
  /** `regressed`: the card's own check, or a test that proved it, now fails. `stale`: nothing vouches for it. */
  status: z.enum(["fresh", "regressed", "stale"]),
  detail: phrase,
  rows: z.array(rowSchema),
});
export type RefreshedProof = z.output<typeof refreshedProofSchema>;

/** How one of a goal's commands did on the base, before any agent ran. */
export const trialStepSchema = z.object({
  name: z.enum(["setup", "lint", "test", "entry", "hidden", "metric"]),
  command: z.string(),
  status: rowStatusSchema,
  detail: phrase,
  output: z.string(),
  durationMs: z.number(),
});
export type TrialStep = z.output<typeof trialStepSchema>;
