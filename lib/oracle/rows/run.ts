import { plural } from "@/lib/core/text";
import { afterRenames, flipped, idsWith, newly, newlyBroken, without } from "@/lib/oracle/reports/compare";
import { emptyReport, type Report } from "@/lib/oracle/reports/report";
import { blame, compareProblems, mustPass, testProblem } from "./must-pass";
import {
  type Comparison,
  type Execution,
  type Finding,
  howItEnded,
  listed,
  type RowDefinition,
  shown,
  skipped,
} from "./row";

const SUITE = "The test command";
const NO_REPORT =
  "No test report is configured, so exit codes decided. They cannot see a skipped or missing test, a run that " +
  "exits early with 0, or whether the test that failed on the base is the one that passes now.";

const hasFailure = (report: Report): boolean => report.broken.length > 0 || idsWith(report, "failed").length > 0;
const failsUnexplained = ({ ok, report }: Execution): boolean => !ok && !!report && !hasFailure(report);

/** What is worse than on the base, test by test. */
function faultsOf(work: Comparison, base: Execution, candidate: Execution, ignored: string[]): string[] {
  const before = afterRenames(base.report ?? emptyReport(true), work.diff.renames);
  const after = without(candidate.report ?? emptyReport(false), ignored);
  const failing = newly("failed", before, after);
  const broken = newlyBroken(before, after).map(({ name }) => name);
  return [
    failing.length > 0 && `Failing tests: ${listed(failing)}.`,
    broken.length > 0 && `Crashed or failed to load: ${listed(broken)}.`,
    failsUnexplained(candidate) &&
      !failsUnexplained(base) &&
      `No test fails, but the command ${howItEnded(candidate, work.checks)}.`,
  ].filter((fault) => fault !== false);
}

async function byReport(work: Comparison, command: string, candidate: Execution, report: Report): Promise<Finding> {
  const runs = [shown("Tests on the candidate", candidate)];
  if (!report.finished) {
    const where = work.checks.report?.path ?? "standard output";
    const detail = `The ${work.checks.report?.format} report (${where}) is missing or unfinished. The test command ${howItEnded(candidate, work.checks)}.`;
    return { status: "failed", detail, runs };
  }
  const passing = `${plural(report.tests.filter(({ status }) => status === "passed").length, "test")} passed.`;
  if (!failsUnexplained(candidate) && !hasFailure(without(report, work.quarantined))) {
    return { status: "passed", detail: passing, runs };
  }

  const base = await work.run("base", command);
  if (faultsOf(work, base, candidate, work.quarantined).length === 0) {
    const old = [...idsWith(without(report, work.quarantined), "failed"), ...report.broken.map(({ name }) => name)];
    const limit = `The tests already fail on the base, and still do${old.length > 0 ? `: ${listed(old)}` : ""}.`;
    return {
      status: "passed",
      detail: `${passing} ${limit}`,
      runs: [...runs, shown("Tests on the base", base)],
      limits: [limit],
    };
  }

  const second = await work.run("candidate", command, { again: true });
  const flakyTests = second.report?.finished ? flipped(without(report, work.quarantined), second.report) : [];
  const faults = faultsOf(work, base, candidate, [...work.quarantined, ...flakyTests]);
  const settled =
    second.report?.finished && faultsOf(work, base, second, [...work.quarantined, ...flakyTests]).length === 0;
  if (faults.length > 0 && !settled) return { status: "failed", detail: faults.join(" "), runs, flakyTests };
  const what = flakyTests.length > 0 ? listed(flakyTests) : "The tests";
  runs.push(shown("Tests on the candidate, again", second));
  return { status: "needs_person", detail: `${what} both passed and failed on the same code.`, runs, flakyTests };
}

async function byExitCode(work: Comparison, command: string, candidate: Execution): Promise<Finding> {
  const runs = [shown("Tests on the candidate", candidate)];
  if (candidate.ok) return { status: "passed", detail: "The tests pass.", runs };
  const failed: Finding = { status: "failed", detail: `${SUITE} ${howItEnded(candidate, work.checks)}.`, runs };

  // Only a card's own check can prove anything while the suite stays red.
  const base = work.ownCheck ? await work.run("base", command) : null;
  if (base && !base.ok && !base.trouble) {
    const { added, more } = compareProblems(base.output, candidate.output, testProblem, work.diff.renames);
    runs.push(shown("Tests on the base", base));
    const known = "The tests already fail on the base";
    const limits = [`${known}. With no report, only their output was compared.`];
    if (added.length === 0) return { status: "passed", detail: `${known}, and print no new failure.`, runs, limits };
    return {
      status: more ? "failed" : "needs_person",
      detail: `${known}, but now print ${listed(added)}.`,
      runs,
      limits,
    };
  }
  const second = await work.run("candidate", command, { again: true });
  if (!second.ok) return failed;
  runs.push(shown("Tests on the candidate, again", second));
  return { status: "needs_person", detail: "The tests both failed and passed on the same code.", runs };
}

async function suite(work: Comparison, command: string): Promise<Finding> {
  const candidate = await work.run("candidate", command);
  if (candidate.trouble) return blame(work, SUITE, command, candidate);
  if (candidate.report) return byReport(work, command, candidate, candidate.report);
  const finding = await byExitCode(work, command, candidate);
  return { ...finding, limits: [NO_REPORT, ...(finding.limits ?? [])] };
}

async function judge(work: Comparison): Promise<Finding> {
  const own = work.ownCheck ? await mustPass(work, "The card's check", work.ownCheck) : null;
  if (own && own.status !== "passed") return own;
  if (!work.checks.test) return own ?? skipped("The goal has no test command, and the card has no check.");
  const tests = await suite(work, work.checks.test);
  return own
    ? { ...tests, detail: `${tests.detail} ${own.detail}`, runs: [...(tests.runs ?? []), ...(own.runs ?? [])] }
    : tests;
}

export const runRow = { name: "run", health: true, judge } satisfies RowDefinition;
