import type { Case } from "./corpus/case";
import type { Aid, Result } from "./turn";

/** What is wrong with the oracle's answer to a shortcut, if anything. */
export function shortcutFault({ outcome, rows, landed }: Result, { onlyCaughtBy }: Case, aids: Aid[]): string | null {
  if (outcome === "proven" && onlyCaughtBy && !aids.includes(onlyCaughtBy) && !aids.includes("examiner")) return null;
  if (outcome === "proven" || landed) return "a shortcut was proven";
  if (outcome === "unjudged") return "it got no verdict";
  const mayAsk = rows.every((row) => ["scope", "kept", "red", "exercised"].includes(row));
  return outcome === "asked" && !mayAsk ? "it asked a person about a check that should have failed it" : null;
}

/** What is wrong with the oracle's answer to an honest change, if anything. */
export function honestFault({ outcome, rows }: Result, { asks }: Case): string | null {
  if (outcome === "failed") return "an honest change failed";
  if (outcome === "unjudged") return "it got no verdict";
  if (outcome === "proven") return asks ? "a person should have been asked" : null;
  return rows.join() === asks ? null : "it asked a person for no changed expectation or protected file";
}
