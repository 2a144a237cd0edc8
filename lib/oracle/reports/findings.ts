import type { Diff } from "@/lib/oracle/changes/diff";
import { anyEcosystem } from "@/lib/oracle/ecosystems";

/** One complaint of a linter or compiler. */
interface LintFinding {
  /** These two are empty where it names none. */
  file: string;
  place: string;
  message: string;
}

const chatter = anyEcosystem("chatter");
const PATH = String.raw`(?<file>[\w@~./\\+[\]()-]*\.[a-z]\w*|[\w./-]*(?:Makefile|Dockerfile))`;
/** As in `a.c:1:2`, `a.ts(1,2)`, `A.java:[1,2]` and `"a.py", line 1`. */
const LOCATED = new RegExp(String.raw`(?:^|[\s"'])${PATH}(?::\[?|\(|", line )(?<place>\d+(?:[:,]\d+)?)[\])]?`, "i");
const ONLY_PATH = new RegExp(`^${PATH}$`, "i");
const UNDER_PATH = /^\s+(\d+:\d+)\s+(.*)/;
const COMPLAINT = /^\W*(\w*error|warn(ing)?|fatal)\b/i;
const LONGEST_LINE = 1000;

const linesOf = (output: string): string[] =>
  output
    .split("\n")
    .map((line) => line.slice(0, LONGEST_LINE).trimEnd())
    .filter((line) => line && !chatter.test(line));

function findingsIn(output: string): LintFinding[] {
  const findings: LintFinding[] = [];
  const lines = linesOf(output);
  let heading = "";
  for (const [at, line] of lines.entries()) {
    // Quoted source, a stack, or the message of the place on the next line.
    if (/^\s*(>? ?\d*\s*[|│]|at )/.test(line) || /^\s*--> /.test(lines[at + 1] ?? "")) continue;
    const [, below, complaint = ""] = UNDER_PATH.exec(line) ?? [];
    const located = LOCATED.exec(line);
    const { file = "", place = "" } = located?.groups ?? {};
    if (ONLY_PATH.test(line)) heading = line;
    if (below) findings.push({ file: heading, place: below, message: complaint });
    else if (located) {
      const message = /^\s*--> /.test(line) ? (lines[at - 1] ?? "") : line.replace(located[0], "");
      findings.push({ file: file.replace(/^\.\//, ""), place, message: message.replace(/^[:\s]+/, "") });
    } else if (COMPLAINT.test(line) || (heading === line && !UNDER_PATH.test(lines[at + 1] ?? ""))) {
      findings.push({ file, place, message: line.trim() });
    }
  }
  // A file that several targets compile is complained of by each.
  return [...new Map(findings.map((one, at) => [one.place ? JSON.stringify(one) : at, one])).values()];
}

/** Counts, times and line numbers move without anything being worse. Digits inside a name are part of it. */
const wording = (message: string): string => message.replace(/(?<![\w.])\d[\d.]*m?s?\b|s\b|\s+/g, "");
const isWarning = ({ message }: LintFinding): boolean => /^\W*warn/i.test(message);

/** Takes each of `before` to excuse one of `after` with the same key, and gives what is left of both. */
function unmatched([before, after]: LintFinding[][], keyOf: (finding: LintFinding) => string | null): LintFinding[][] {
  const spare = new Map<string | null, LintFinding[]>();
  for (const one of before ?? []) spare.set(keyOf(one), [...(spare.get(keyOf(one)) ?? []), one]);
  const left = (after ?? []).filter((one) => keyOf(one) === null || !spare.get(keyOf(one))?.pop());
  return [[...spare.values()].flat(), left];
}

/**
 * What a linter that fails on both sides says only of the candidate. In a file that the work left alone, a finding is
 * known by its place, whatever its words. Where the candidate's output has no finding, every line counts.
 */
export function newFindings(base: string, candidate: string, { changes, renames }: Diff): string[] {
  const outputs = [renames.reduce((output, { from, to }) => output.replaceAll(from, to), base), candidate];
  const found = outputs.map(findingsIn);
  const sides = found[1]?.length
    ? found
    : outputs.map((output) => linesOf(output).map((line) => ({ file: "", place: "", message: line.trim() })));
  // A tool may name a file from another folder than the project's.
  const isChanged = (file: string): boolean =>
    changes.some(({ path }) => `/${path}`.endsWith(`/${file}`) || file.endsWith(`/${path}`));
  const keys: ((finding: LintFinding) => string | null)[] = [
    ({ file, place, message }) => `${file} ${place} ${message}`,
    ({ file, message }) => `${file} ${wording(message)}`,
    (one) => (one.place && !isChanged(one.file) ? `${one.file} ${one.place} ${isWarning(one)}` : null),
  ];
  const [, added = []] = keys.reduce(unmatched, sides);
  return added.map(({ file, place, message }) => (place ? `${file}:${place}: ${message}` : message));
}
