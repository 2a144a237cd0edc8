import type { VerifyJob } from "@/lib/model/checking";
import type { Checks, Scope } from "@/lib/model/settings";
import type { CheckRun, RowStatus, Verdict } from "@/lib/model/verdict";
import type { Diff } from "./diff";
import type { Report } from "./reports/report";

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
}

export interface RunOptions {
  /** A second run on the same tree, cached apart from the first. */
  again?: boolean;
  /** Uses neither a cached result nor installed dependencies. */
  fresh?: boolean;
  hidden?: boolean;
  /** Runs with this text in place of a file's. */
  altered?: { path: string; text: string };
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
  /** Found by the rows so far. */
  flaky: string[];
  /** The text of those of the paths that exist. */
  read(tree: "base" | "candidate", paths: string[]): Promise<Map<string, string>>;
}

export interface Finding {
  status: RowStatus;
  detail: string;
  runs?: CheckRun[];
  limits?: string[];
  provingTests?: string[];
  flakyTests?: string[];
  metric?: Verdict["metric"];
}

export const shown = (label: string, { run }: Execution): CheckRun => ({ label, ...run });

export const skipped = (detail: string): Finding => ({ status: "skipped", detail });
