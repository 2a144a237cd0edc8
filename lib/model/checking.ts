import type { Phrase } from "@/lib/messages/message";
import type { HeldBack, LetThrough } from "./held-back";
import type { SandboxPolicy } from "./sandbox";
import type { Checks, Scope, Workspace } from "./settings";
import type { Change, OwnCommit, Replayed } from "./state";
import type { RootCause, Row, RowStatus, Verdict } from "./verdict";

/** Jobs are plain data, so that they can run on another machine. */
export interface CheckingJob {
  goal: string;
  workspace: Workspace;
  /** The goal's tip, as the log has it. */
  tip: string;
  checks: Checks;
  scope: Scope;
  /** Tests that neither block nor prove. */
  quarantined: string[];
  policy: SandboxPolicy;
}

/** What the server makes a card's candidate from. It does so itself, since only it can sign as the user. */
export interface CandidateInput {
  /** The last commit of the card's turns; null when it has none. */
  commit: string | null;
  message: string;
  letThrough: LetThrough[];
  formerTips: string[];
}

/** Judge a card's work, as one commit on the tip. */
export interface VerifyJob extends CheckingJob {
  card: {
    key: string;
    title: string;
    kind: "task" | "fix" | "experiment";
    check: string | null;
    writeScope: string[];
    rootCause: RootCause | null;
    /** A commit of the user's that this card merges in: it becomes the candidate's second parent. */
    merges: string | null;
  };
  candidate: string;
  /** What is not in it, though the card's turns made it. */
  heldBack: HeldBack[];
  /** For a split card, the tip at the split: the base that the combined diff is judged against. */
  since: string | null;
  /** A person asked to verify again, so cached results are not used. */
  rerun: boolean;
}

export interface Conflict {
  conflict: string[];
}

export type VerifyResult = { verdict: Verdict } | Conflict;

/** Put the user's new commits, a revert or an addition on the tip, and check the result. */
export interface ChangeJob extends CheckingJob {
  change: Exclude<Change, { type: "card" }>;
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

/** Check stale proof again on the tip, in one batch. */
export interface RefreshJob extends CheckingJob {
  cards: { key: string; check: string | null; provingTests: string[]; landedCommit: string | null }[];
  /** What a worker must have to check them. */
  needs?: string[];
}

export interface RefreshedProof {
  key: string;
  /** `regressed`: the card's own check, or a test that proved it, now fails. `stale`: nothing vouches for it. */
  status: "fresh" | "regressed" | "stale";
  detail: Phrase;
  rows: Row[];
}

/** How one of a goal's commands did on the base, before any agent ran. */
export interface TrialStep {
  name: "setup" | "lint" | "test" | "entry" | "hidden" | "metric";
  command: string;
  status: RowStatus;
  detail: Phrase;
  output: string;
  durationMs: number;
}
