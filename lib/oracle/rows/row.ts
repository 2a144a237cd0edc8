import { clip } from "@/lib/core/text";
import { listed, type MessageId, type Phrase, say } from "@/lib/messages/message";
import type { VerifyJob } from "@/lib/model/checking";
import { type Checks, type Scope, timeoutOf } from "@/lib/model/settings";
import type { CheckRun, RowStatus, Verdict } from "@/lib/model/verdict";
import type { Diff } from "@/lib/oracle/changes/diff";
import type { ChangedFile, Read } from "@/lib/oracle/changes/sources";
import type { Report } from "@/lib/oracle/reports/report";

/**
 * `red` is the base with the candidate's test files, and `redWithDependencies` has its dependencies too.
 * `kept` is the candidate with the base's test files.
 */
export type TreeName = "base" | "candidate" | "red" | "redWithDependencies" | "kept";

/** Why a command gave no answer. */
export type Trouble = "setup" | "missing" | "timeout";

export interface Execution {
  run: Omit<CheckRun, "label">;
  ok: boolean;
  trouble: Trouble | null;
  output: string;
  /** The last line of standard output. */
  lastLine: string;
  /** Null unless a report is configured, and this is the test command, the entry check or the hidden check. */
  report: Report | null;
  /** Of a run with marks: the places, in the list of marked hunks, of those that ran. */
  reached?: number[];
}

export interface RunOptions {
  /** A second run on the same tree, cached apart from the first. */
  again?: boolean;
  /** Uses neither a cached result nor installed dependencies. */
  fresh?: boolean;
  /** A failure that an earlier job cached is run once more, since its cause may have been the machine. */
  confirmed?: boolean;
  hidden?: boolean;
  /** The command is from `narrowTests`, and so writes the goal's report. */
  narrowed?: boolean;
  /** Runs with these texts in place of those files', by path. */
  altered?: Record<string, string>;
  /** A shorter time limit than the goal's. */
  seconds?: number;
}

/** What the rows that only run commands need. The server supplies the effects. */
export interface Comparison {
  goal: string;
  /** Null for a commit that is no card's. */
  cardKey: string | null;
  checks: Checks;
  ownCheck: string | null;
  quarantined: string[];
  diff: Diff;
  run(tree: TreeName, command: string, options?: RunOptions): Promise<Execution>;
  /** Caches a run that had trouble, once that is known to be the fault of its tree. */
  remember(execution: Execution): Promise<void>;
}

/** A card's work, as every row sees it. */
export interface Case extends Comparison {
  card: VerifyJob["card"];
  scope: Scope;
  baseFiles: string[];
  heldBack: VerifyJob["heldBack"];
  isRushed?: VerifyJob["isRushed"];
  /** Found by the rows so far. */
  flaky: string[];
  provingTests: string[];
  /** What the rows so far found to go from red to green. */
  turnedGreen: Finding["turnedGreen"];
  read: Read;
  /** Each changed file, parsed where a parser reads it. */
  files(): Promise<ChangedFile[]>;
}

/** A case before any row has looked at it. */
export type Work = Omit<Case, "flaky" | "provingTests" | "turnedGreen">;

/** Two trees with their files, whoever made the change. */
export type Sources = Comparison & Pick<Case, "scope" | "baseFiles" | "read" | "files">;

export interface Finding {
  status: RowStatus;
  detail: Phrase;
  runs?: CheckRun[];
  limits?: Phrase[];
  provingTests?: string[];
  flakyTests?: string[];
  metric?: Verdict["metric"];
  turnedGreen?: "test" | "build";
  survivors?: Verdict["survivors"];
  /** With `needs_person`: the agent could settle it with a test. */
  wantsTest?: boolean;
  /** With `needs_person`: no change of behaviour was seen. */
  mayBeChore?: boolean;
}

export type CardKind = Case["card"]["kind"];

/** One question that is asked of work. A health row asks only whether a tree works, and so needs no card. */
export type RowDefinition = {
  name: string;
  /** Without it, every card's verdict has the row. */
  appliesTo?(kind: CardKind): boolean;
  /** Whether its pass is what tells the work from the base. */
  proves?(kind: CardKind): boolean;
} & (
  | { health: true; judge: (work: Comparison) => Promise<Finding> }
  | { health?: false; judge: (work: Case) => Promise<Finding> }
);

export const shown = (label: Phrase, { run }: Execution): CheckRun => ({ label, ...run });

export const skipped = (detail: Phrase): Finding => ({ status: "skipped", detail });

/** Tests' and files' names, each in quotes. */
export const quoted = (names: readonly string[]): Phrase => listed(names.map((name) => `"${clip(name, 120)}"`));

type Complaint<Id = MessageId> = Id extends `found.${infer Name}` ? Name : never;

/** A sentence for each complaint that has names to go with it. */
export function complaints(groups: Partial<Record<Complaint, string[]>>): Phrase[] {
  return Object.entries(groups).flatMap(([complaint, names]) =>
    names.length > 0 ? say(`found.${complaint as Complaint}`, { names: quoted([...new Set(names)]) }) : [],
  );
}

/** Completes a sentence about a command that did not pass. */
export function howItEnded({ trouble, run }: Execution, checks: Checks): Phrase {
  if (trouble === "setup") return say("row.ending.setup");
  if (trouble === "missing") return say("row.ending.missing");
  if (trouble === "timeout") return say("row.ending.timeout", { timeout: timeoutOf(checks) });
  return run.exitCode === null ? say("row.ending.killed") : say("row.ending.exitCode", { exitCode: run.exitCode });
}

export const passedCount = ({ tests }: Report): Phrase =>
  say("row.run.passedCount", { count: tests.filter(({ status }) => status === "passed").length });
