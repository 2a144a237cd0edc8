import { markDamaged, type Report, type TestResult } from "@/lib/oracle/reports/report";

/** Mocha alone ends with its totals and then its plan. */
export const MOCHA_ENDING = /# tests \d+\n# pass (\d+)\n# fail (\d+)\n1\.\.(\d+)$/m;

type Point = TestResult & { number: number; indented: boolean };

function pointsIn(text: string, plan: number): Point[] {
  return text.split("\n").flatMap((line) => {
    // A log with no line break of its own comes before the point.
    const [, not, digits, title = "", skip] = /(not )?ok (\d+) (.*?)( # SKIP.*)?$/.exec(line) ?? [];
    const number = Number(digits);
    if (!(number >= 1 && number <= plan)) return [];
    const status = not ? "failed" : skip ? "skipped" : "passed";
    return [{ group: "", name: title.trim(), status, number, indented: line.startsWith("  ") }];
  });
}

/**
 * Mocha prints its TAP among whatever the tests log, which a TAP parser would obey. So a point is known by its number,
 * and the totals say whether any was lost. A hook that fails shares its number with the next test.
 */
export function readMocha(text: string, report: Report): void {
  const [passes = 0, failures = 0, plan = 0] = MOCHA_ENDING.exec(text)?.slice(1).map(Number) ?? [];
  const all = pointsIn(text, plan);
  // An error's message is indented.
  const atMargin = new Set(all.filter(({ indented }) => !indented).map(({ number }) => number));
  const points = all.filter(({ indented, number }) => !indented || !atMargin.has(number));
  const failed = points.filter(({ status }) => status === "failed");
  // A test logs before its own point is printed.
  const others = new Map(points.filter(({ status }) => status !== "failed").map((point) => [point.number, point]));
  const passed = (): number => [...others.values()].filter(({ status }) => status === "passed").length;
  for (const { number, name } of failed) if (passed() > passes && !name.includes('" hook')) others.delete(number);

  const kept = points.filter((point) => point.status === "failed" || others.get(point.number) === point);
  for (const { group, name, status } of kept) report.tests.push({ group, name, status });
  if (failed.length < failures || kept.length < plan) markDamaged(report);
}
