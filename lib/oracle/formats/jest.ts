import { z } from "zod";
import { emptyReport, joinNames, jsonLines, markDamaged, type Report } from "@/lib/oracle/reports/report";

const resultsSchema = z.object({
  wasInterrupted: z.boolean().optional(),
  numFailedTests: z.number().default(0),
  testResults: z.array(
    z.object({
      name: z.string(),
      status: z.string(),
      message: z.string().optional(),
      assertionResults: z.array(
        z.object({ ancestorTitles: z.array(z.string()), title: z.string(), status: z.string() }),
      ),
    }),
  ),
});

/** Reads what `jest --json` writes. */
export function read(text: string): Report {
  const runs = jsonLines(text, resultsSchema);
  const report = emptyReport(runs.length > 0 && !runs.some((run) => run.wasInterrupted));
  for (const file of runs.flatMap((run) => run.testResults)) {
    for (const { ancestorTitles, title, status } of file.assertionResults) {
      const group = joinNames(file.name, ...ancestorTitles);
      report.tests.push({
        group,
        name: title,
        status: status === "passed" || status === "failed" ? status : "skipped",
      });
    }
    if (file.status === "failed" && !file.assertionResults.some(({ status }) => status === "failed")) {
      report.broken.push({
        name: file.name,
        how: /child process exception/.test(file.message ?? "") ? "crash" : "load",
      });
    }
  }
  const failures = runs.reduce((sum, run) => sum + run.numFailedTests, 0);
  if (report.tests.filter(({ status }) => status === "failed").length < failures) markDamaged(report);
  return report;
}
