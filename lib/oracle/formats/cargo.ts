import { emptyReport, type Report, type TestStatus } from "@/lib/oracle/reports/report";

const statuses: Record<string, TestStatus> = { ok: "passed", FAILED: "failed", ignored: "skipped" };

/** Reads what `cargo test` prints: a block for each test program. */
export function read(text: string): Report {
  const programs = text.split(/^running \d+ tests?$/m).slice(1);
  const report = emptyReport(programs.length > 0);
  for (const program of programs) {
    const [results = ""] = program.split(/^failures:$/m);
    for (const [, path = "", word = ""] of results.matchAll(/^test (.+?) \.\.\. (ok|FAILED|ignored)\b/gm)) {
      // A doc test is named after its line, which any edit above it moves.
      const parts = path.replace(/ \(line \d+\)/, "").split("::");
      const name = parts.pop() ?? "";
      report.tests.push({ group: parts.join("::"), name, status: statuses[word] ?? "failed" });
    }
    report.finished &&= /^test result: /m.test(program);
  }
  return report;
}
