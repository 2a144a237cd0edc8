import { withoutByteOrderMark } from "@/lib/core/json";
import type { Checks } from "@/lib/model/settings";
import { type Report, showsLoadError } from "./reports/report";

export type ReportFormat = NonNullable<Checks["report"]>["format"];

/** The report to look for after this command. An entry or hidden check need not write one. */
export function reportOf({ test, entry, hidden, report }: Checks, command: string | null): Checks["report"] {
  return [test, entry, hidden].some((check) => check === command) ? report : undefined;
}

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

/** Each format that a goal's settings allow is read by the file of its name in `formats/`. */
export async function readReport({ format, texts, output, timedOut, clean }: ReportSource): Promise<Report> {
  const { read }: { read(text: string): Report } = await import(`./formats/${format}.ts`);
  const parts = texts.map((text) => read(withoutByteOrderMark(text).replaceAll("\r\n", "\n")));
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
