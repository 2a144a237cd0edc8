import { Parser, type Result } from "tap-parser";
import {
  type Breakage,
  emptyReport,
  isFileName,
  joinNames,
  markDamaged,
  type Report,
  showsLoadError,
  type TestStatus,
} from "@/lib/oracle/reports/report";
import { MOCHA_ENDING, readMocha } from "./mocha-tap";

type TapEvent =
  | ["assert", Result]
  | ["child", TapEvent[]]
  | ["comment", string]
  | ["plan", { start: number; end: number }]
  | ["bailout", string];

/** What tape prints at exit, in place of the assertions that a test never reached. */
const neverEnded = /^(plan != count$|test exited without ending)/;

function statusOf(point: Result): TestStatus {
  if (point.skip || point.todo) return "skipped";
  return point.ok ? "passed" : "failed";
}

/** Node catches what a test throws, so its uncaught-error banner means that no test was running. */
function howItBroke(comments: string): Breakage["how"] {
  if (showsLoadError(comments)) return "load";
  if (!/^# Node\.js v\d/m.test(comments)) return "crash";
  return comments.includes("AssertionError") ? "unknown" : "load";
}

/** Returns whether anything at this level failed. */
function readLevel(events: TapEvent[], parent: string, commentsNameTests: boolean, report: Report): boolean {
  let heading = "";
  let comments = "";
  let children: TapEvent[] = [];
  let anyFailed = false;
  for (const [type, value] of events) {
    if (type === "child") children = value;
    if (type === "comment") {
      comments += value;
      if (commentsNameTests) heading = value.replace(/^#/, "").trim();
    }
    if (type !== "assert") continue;

    const group = joinNames(parent, heading);
    const name = value.name.trim();
    const hasChildren = children.some(([childType]) => childType === "assert");
    const childFailed = readLevel(children, joinNames(group, name), false, report);
    const status = childFailed ? "passed" : statusOf(value);
    anyFailed ||= childFailed || status === "failed";
    const diedInside = heading && status === "failed" && neverEnded.test(name);
    if (diedInside && !report.broken.some((other) => other.name === group))
      report.broken.push({ name: group, how: "crash" });
    if (!group && isFileName(name)) {
      if (status === "failed") report.broken.push({ name, how: howItBroke(comments) });
      else if (!hasChildren) report.silent.push(name);
    } else if (value.diag?.type !== "suite") report.tests.push({ group, name, status });
    else if (status === "failed") report.broken.push({ name: joinNames(group, name), how: "load" });
    children = [];
    comments = "";
  }
  return anyFailed;
}

function isFinished(stream: string, events: TapEvent[]): boolean {
  const plan = [...stream.matchAll(/^1\.\.(\d+)/gm)].at(-1);
  const points = events.filter(([type]) => type === "assert").length;
  return !!plan && points >= Number(plan[1]) && !events.some(([type]) => type === "bailout");
}

/** Whether as many points were read as failures as the totals of Node and tape say, which count parents too. */
function addsUp(stream: string, events: TapEvent[]): boolean {
  const failures = (level: TapEvent[]): number =>
    level.reduce(
      (sum, [type, value]) => sum + (type === "child" ? failures(value) : Number(type === "assert" && !value.ok)),
      0,
    );
  const claimed = [...stream.matchAll(/# fail +(\d+)$/gm)].at(-1)?.[1] ?? 0;
  // Totals before the plan are Mocha's, and were broken into if they got here.
  if (!stream.startsWith("TAP version") && /^# (tests|pass|fail) \d+\n(.*\n){0,5}1\.\.\d+$/m.test(stream)) return false;
  return failures(events) >= Number(claimed);
}

function readStream(stream: string, report: Report): void {
  // Where points have numbers, one without is a test's log. It would stand in for a point that was lost.
  const points = /^(not )?ok \d/m.test(stream) ? stream.replace(/^(not )?ok\b(?! \d).*\n/gm, "") : stream;
  // The parser reads nothing after a plan, even one that a test logged.
  const events = Parser.parse(`${points.replace(/^1\.\.\d.*/gm, "")}\n`) as TapEvent[];
  // tape has no subtests: a comment names the test, and each point is one of its assertions.
  readLevel(events, "", !/^\s*# Subtest/m.test(stream), report);
  if (!isFinished(stream, events)) report.finished = false;
  else if (!addsUp(stream, events)) markDamaged(report);
}

/** Reads one TAP stream, or several in a row. */
export function read(text: string): Report {
  const streams = text
    .split(/^(?=TAP version \d)|(?<=# fail \d+\n1\.\.\d+\n)/m)
    .filter((part) => /^(TAP version|(not )?ok\b|1\.\.\d)/m.test(part))
    // What follows Mocha's plan, with no point in it, is only a late log.
    .filter((part, at) => at === 0 || /^(TAP version|(not )?ok \d|1\.\.\d)/m.test(part));
  const report = emptyReport(streams.length > 0);
  for (const stream of streams) (MOCHA_ENDING.test(stream) ? readMocha : readStream)(stream, report);
  if (!report.finished && !report.broken.some(({ name }) => name === "the run"))
    report.broken.push({ name: "the run", how: /^(# |(not )?ok\b)/m.test(text) ? "crash" : "load" });
  return report;
}
