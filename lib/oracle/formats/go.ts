import { z } from "zod";
import { emptyReport, jsonLines, type Report, type TestResult, type TestStatus } from "@/lib/oracle/reports/report";

const eventSchema = z.object({ Action: z.string(), Package: z.string(), Test: z.string().optional() });

const endings: Record<string, TestStatus> = { pass: "passed", fail: "failed", skip: "skipped" };

/** Reads what `go test -json` prints. */
export function read(text: string): Report {
  const events = jsonLines(text, eventSchema);
  const report = emptyReport(events.length > 0);
  const tests = new Map<string, TestResult>();
  const packages = new Map<string, TestStatus | undefined>();
  for (const { Action, Package: group, Test: name } of events) {
    const status = endings[Action];
    if (!name) packages.set(group, status ?? packages.get(group));
    // A test counts as failed from its start until it ends, which covers a run that dies inside it.
    else if (status || Action === "run") tests.set(`${group} ${name}`, { group, name, status: status ?? "failed" });
  }
  const all = [...tests.values()];
  const failed = all.filter(({ status }) => status === "failed");
  const failsThroughSubtest = ({ group, name }: TestResult): boolean =>
    failed.some((other) => other.group === group && other.name.startsWith(`${name}/`));
  report.tests = all.map((test) => (failsThroughSubtest(test) ? { ...test, status: "passed" } : test));
  for (const [name, status] of packages) {
    if (!status) report.finished = false;
    if (status === "failed" && !failed.some(({ group }) => group === name)) report.broken.push({ name, how: "load" });
    if (status === "passed" && !all.some(({ group }) => group === name)) report.silent.push(name);
  }
  return report;
}
