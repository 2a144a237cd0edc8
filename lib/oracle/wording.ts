import { clip } from "@/lib/core/text";
import { type Checks, timeoutOf } from "@/lib/model/settings";
import type { Execution } from "./case";

const SHOWN = 5;

export function listed(names: readonly string[]): string {
  const first = names.slice(0, SHOWN).map((name) => `"${clip(name, 120)}"`);
  return first.join(", ") + (names.length > SHOWN ? ` and ${names.length - SHOWN} more` : "");
}

/** Completes a sentence about a command that did not pass. */
export function howItEnded({ trouble, run }: Execution, checks: Checks): string {
  if (trouble === "setup") return "could not start, because the set-up command failed";
  if (trouble === "missing") return "needs a program that was not found";
  if (trouble === "timeout") return `was stopped after ${timeoutOf(checks)} s`;
  return run.exitCode === null ? "was killed" : `ended with exit code ${run.exitCode}`;
}
