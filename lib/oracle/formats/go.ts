import { z } from "zod";
import { emptyReport, jsonLines, type Report, type TestResult, type TestStatus } from "@/lib/oracle/reports/report";

const eventSchema = z.object({ Action: z.string(), Package: z.string(), Test: z.string().optional() });

const endings = new Map<string, TestStatus>([
  ["pass", "passed"],
  ["fail", "failed"],
  ["skip", "skipped"],
]);

/** Before Go 1.24, a package that does not compile has no event, but only this line. */
const UNBUILT = /^FAIL\s+(\S+) \[(?:build|setup) failed\]$/gm;

/** Reads what `go test -json` prints. */
export function read(text: string): Report {
  const events = jsonLines(text, eventSchema);
  for (const [, name = ""] of text.matchAll(UNBUILT)) events.push({ Action: "fail", Package: name });
  const report = emptyReport(events.length > 0);
  const hasFailed = new Set<string>();
  const tests = new Map<string, TestResult>();
  const packages = new Map<string, TestStatus | undefined>();
  for (const { Action, Package: group, Test: name } of events) {
    const [status, id] = [endings.get(Action), `${group} ${name}`];
    // With -count, a test runs several times.
    if (hasFailed.has(id)) continue;
    if (status === "failed") hasFailed.add(id);
    if (!packages.has(group) || (status && !name)) packages.set(group, name ? undefined : status);
    // A test counts as failed from its start until it ends, which covers a run that dies inside it.
    if (name && (status || Action === "run")) tests.set(id, { group, name, status: status ?? "failed" });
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
