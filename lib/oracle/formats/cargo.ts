import { emptyReport, markDamaged, type Report, type TestStatus } from "@/lib/oracle/reports/report";

const statuses: Record<string, TestStatus> = { ok: "passed", FAILED: "failed", ignored: "skipped" };

/** What one test program printed. */
interface Program {
  size: number;
  /** Null where something else was printed in place of the result. */
  results: Map<string, TestStatus | null>;
  /** From its first `failures:` on, where tests' own output is repeated. */
  details: string[] | null;
  /** From its last line. */
  totals?: { passes: number; failures: number };
}

const SUMMARY = /test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored; (\d+) measured/;

function programsIn(text: string): Program[] {
  const programs: Program[] = [];
  for (const line of text.split("\n")) {
    const open = programs.at(-1)?.totals ? undefined : programs.at(-1);
    const size = /^running (\d+) tests?$/.exec(line)?.[1];
    const counts = SUMMARY.exec(line)?.slice(1).map(Number);
    if (size && !open?.details) programs.push({ size: Number(size), results: new Map(), details: null });
    else if (!open) continue;
    else if (counts?.reduce((sum, one) => sum + one) === open.size)
      open.totals = { passes: counts[0] ?? 0, failures: counts[1] ?? 0 };
    else if (open.details) open.details.push(line);
    else if (/^(failures|successes):$/.test(line)) open.details = [];
    else {
      const [, path, word = ""] = /test (\S.{0,999}?) \.\.\. (?:(ok|FAILED|ignored)\b)?/.exec(line) ?? [];
      if (path && open.results.get(path) !== "failed") open.results.set(path, statuses[word] ?? null);
    }
  }
  return programs;
}

/** A doctest is named after its line, which any edit above it moves. */
const LINE = / \(line (\d+)\)/;
const lineOf = (path: string): number => Number(LINE.exec(path)?.[1] ?? 0);

function readProgram({ results, details, totals }: Program, report: Report): void {
  const printed = details?.join("\n") ?? "";
  const listed = /^failures:\n((?: {4}.+\n)+)\s*(?![\s\S])/m.exec(printed)?.[1]?.split("\n") ?? [];
  for (const path of listed.filter(Boolean)) results.set(path.trim(), "failed");
  const unbuilt = printed
    .split(/^---- /m)
    .flatMap((part) => (/^Couldn't compile the test\./m.test(part) ? part.split(" stdout ----", 1) : []));

  const count = (status: TestStatus | null): number => [...results.values()].filter((one) => one === status).length;
  const restPassed = totals?.passes === count("passed") + count(null);
  // Doctests of one item share a name, and end in any order.
  for (const [path, result] of [...results].sort(([one], [other]) => lineOf(one) - lineOf(other))) {
    const parts = path.replace(LINE, "").split("::");
    const status = result ?? (restPassed ? "passed" : "failed");
    if (status === "failed" && unbuilt.includes(path)) report.broken.push({ name: parts.join("::"), how: "load" });
    else report.tests.push({ group: parts.slice(0, -1).join("::"), name: parts.at(-1) ?? "", status });
  }
  if (!totals) report.finished = false;
  else if (count("failed") + (restPassed ? 0 : count(null)) < totals.failures) markDamaged(report);
}

/** Reads what `cargo test` prints: a block for each test program. */
export function read(text: string): Report {
  const programs = programsIn(text);
  const report = emptyReport(programs.length > 0);
  for (const program of programs) readProgram(program, report);
  return report;
}
