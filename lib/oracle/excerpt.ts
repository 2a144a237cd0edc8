import { clip } from "@/lib/core/text";

export const EXCERPT_LINES = 20;

/** How TAP, pytest, Jest, Vitest, Go and Cargo open their account of a failure. */
const opensFailure = /^\s*(not ok |_{3,} .+ _{3,}$|● |FAIL |--- FAIL|thread '.*panicked)/;
const isNoise = /^\s*$|node:(internal|async_hooks)|^\s*(---|\.\.\.|duration_ms: .*|stack: \|-)$/;

/** The end of a test run is mostly totals, so this shows its first failure instead. Null where it finds none. */
export function fromFirstFailure(output: string): string | null {
  const lines = output
    .split("\n")
    .map((line) => clip(line, 200))
    .filter((line) => !isNoise.test(line));
  const start = lines.findIndex((line) => opensFailure.test(line));
  return start < 0 ? null : clip(lines.slice(start, start + EXCERPT_LINES).join("\n"), 2000);
}
