import type { z } from "zod";
import { tryJson } from "@/lib/core/json";
import { anyEcosystem } from "@/lib/oracle/ecosystems";

export type TestStatus = "passed" | "failed" | "skipped";

export interface TestResult {
  group: string;
  name: string;
  status: TestStatus;
}

/** A file or package that failed as a whole, with no test to name. */
export interface Breakage {
  name: string;
  /** `load`: before any test began. `crash`: inside a test. */
  how: "load" | "crash" | "unknown";
}

export interface Report {
  tests: TestResult[];
  broken: Breakage[];
  /** Files that ended with exit code 0 and reported no test. */
  silent: string[];
  /** False when the report is missing or stops early. */
  finished: boolean;
}

export const emptyReport = (finished: boolean): Report => ({ tests: [], broken: [], silent: [], finished });

/** For a report that contradicts its own totals. That is no crash, which on the base would count as red. */
export function markDamaged(report: Report): void {
  report.finished = false;
  if (!report.broken.some(({ name }) => name === "the run")) report.broken.push({ name: "the run", how: "unknown" });
}

export const joinNames = (...names: string[]): string => names.filter(Boolean).join(" > ");

export const testId = ({ group, name }: TestResult): string => joinNames(group, name);

/** Runners report a whole file as if it were a test, under its path. */
export function isFileName(name: string): boolean {
  return /^(\/.*|\S*(test|spec)\S*)\.[cm]?[jt]sx?$/.test(name);
}

const loadError = anyEcosystem("loadError");
export const showsLoadError = (output: string): boolean => loadError.test(output);

/** The lines that fit the schema. Runners print other things between them. */
export function jsonLines<Value>(text: string, schema: z.ZodType<Value>): Value[] {
  return text.split("\n").flatMap((line) => (line.startsWith("{") && schema.safeParse(tryJson(line)).data) || []);
}
