import type { Checks } from "@/lib/model/settings";
import { readCargo } from "./cargo";
import { readGo } from "./go";
import { readJest } from "./jest";
import { readJunit } from "./junit";
import { type Report, showsLoadError } from "./report";
import { readTap } from "./tap";

export type ReportFormat = NonNullable<Checks["report"]>["format"];

/** The report to look for after this command. An entry or hidden check need not write one. */
export function reportOf({ test, entry, hidden, report }: Checks, command: string | null): Checks["report"] {
  return [test, entry, hidden].some((check) => check === command) ? report : undefined;
}

const readers: Record<ReportFormat, (text: string) => Report> = {
  tap: readTap,
  junit: readJunit,
  jest: readJest,
  go: readGo,
  cargo: readCargo,
};

export interface ReportSource {
  format: ReportFormat;
  /** Standard output, or each report file. */
  texts: string[];
  /** All that the run printed, which says why a report is missing. */
  output: string;
  timedOut: boolean;
  /** Takes the checkout's path and secrets out of a name. */
  clean(name: string): string;
}

export function readReport({ format, texts, output, timedOut, clean }: ReportSource): Report {
  const parts = texts.map((text) => readers[format](text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n")));
  const finished = !timedOut && parts.length > 0 && parts.every((part) => part.finished);
  const broken = parts.flatMap((part) => part.broken).map(({ name, how }) => ({ name: clean(name), how }));
  if (timedOut || (!finished && broken.length === 0)) {
    broken.push({ name: "the run", how: !timedOut && showsLoadError(output) ? "load" : "crash" });
  }
  return {
    tests: parts
      .flatMap((part) => part.tests)
      .map((test) => ({ ...test, group: clean(test.group), name: clean(test.name) })),
    silent: parts.flatMap((part) => part.silent).map(clean),
    broken,
    finished,
  };
}
