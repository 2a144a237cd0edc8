import { asSentence, labelled, type Phrase, say, sentences } from "@/lib/messages/message";
import { afterRenames, flipped, idsWith, newly, newlyBroken, without } from "@/lib/oracle/reports/compare";
import { emptyReport, type Report } from "@/lib/oracle/reports/report";
import { blame, compareProblems, mustPass, testProblem } from "./must-pass";
import {
  type Comparison,
  type Execution,
  type Finding,
  howItEnded,
  quoted,
  type RowDefinition,
  shown,
  skipped,
} from "./row";

const SUITE = say("row.run.subject");
const NO_REPORT = say("row.run.noReportLimit");

const STILL_FAILING = say("row.run.stillFailing");

const hasFailure = (report: Report): boolean => report.broken.length > 0 || idsWith(report, "failed").length > 0;
const failsUnexplained = ({ ok, report }: Execution): boolean => !ok && !!report && !hasFailure(report);

/** What is worse than on the base, test by test. */
function faultsOf(work: Comparison, base: Execution, candidate: Execution, ignored: string[]): Phrase[] {
  const before = afterRenames(base.report ?? emptyReport(true), work.diff.renames);
  const after = without(candidate.report ?? emptyReport(false), ignored);
  const failing = newly("failed", before, after);
  const broken = newlyBroken(before, after).map(({ name }) => name);
  return [
    failing.length > 0 && say("row.run.failing", { failing: quoted(failing) }),
    broken.length > 0 && say("row.run.broken", { broken: quoted(broken) }),
    failsUnexplained(candidate) &&
      !failsUnexplained(base) &&
      say("row.run.unexplained", { ending: howItEnded(candidate, work.checks) }),
  ].filter((fault) => fault !== false);
}

async function byReport(work: Comparison, command: string, candidate: Execution, report: Report): Promise<Finding> {
  const runs = [shown(say("row.run.onCandidate"), candidate)];
  if (!report.finished) {
    const where = work.checks.report?.path ?? say("row.standardOutput");
    const detail = say("row.run.noReport", {
      format: work.checks.report?.format ?? "",
      where,
      ending: howItEnded(candidate, work.checks),
    });
    return { status: "failed", detail, runs };
  }
  const passing = say("row.run.passedCount", {
    count: report.tests.filter(({ status }) => status === "passed").length,
  });
  if (!failsUnexplained(candidate) && !hasFailure(without(report, work.quarantined))) {
    return { status: "passed", detail: passing, runs };
  }

  const base = await work.run("base", command);
  if (faultsOf(work, base, candidate, work.quarantined).length === 0) {
    const old = [...idsWith(without(report, work.quarantined), "failed"), ...report.broken.map(({ name }) => name)];
    const limit = asSentence(old.length > 0 ? labelled(STILL_FAILING, quoted(old)) : STILL_FAILING);
    return {
      status: "passed",
      detail: sentences(passing, limit),
      runs: [...runs, shown(say("row.run.onBase"), base)],
      limits: [limit],
    };
  }

  const second = await work.run("candidate", command, { again: true });
  const flakyTests = second.report?.finished ? flipped(without(report, work.quarantined), second.report) : [];
  const faults = faultsOf(work, base, candidate, [...work.quarantined, ...flakyTests]);
  const settled =
    second.report?.finished && faultsOf(work, base, second, [...work.quarantined, ...flakyTests]).length === 0;
  if (faults.length > 0 && !settled) return { status: "failed", detail: sentences(...faults), runs, flakyTests };
  const what = flakyTests.length > 0 ? quoted(flakyTests) : say("row.run.theTests");
  runs.push(shown(say("row.run.again"), second));
  return { status: "needs_person", detail: say("row.run.flaky", { what }), runs, flakyTests };
}

async function byExitCode(work: Comparison, command: string, candidate: Execution): Promise<Finding> {
  const runs = [shown(say("row.run.onCandidate"), candidate)];
  if (candidate.ok) return { status: "passed", detail: say("row.run.passed"), runs };
  const failed: Finding = {
    status: "failed",
    detail: asSentence(say("row.ended", { subject: SUITE, ending: howItEnded(candidate, work.checks) })),
    runs,
  };

  // Only a card's own check can prove anything while the suite stays red.
  const base = work.ownCheck ? await work.run("base", command) : null;
  if (base && !base.ok && !base.trouble) {
    const { added, more } = compareProblems(base.output, candidate.output, testProblem, work.diff.renames);
    runs.push(shown(say("row.run.onBase"), base));
    const known = say("row.run.failsOnBase");
    const limits = [say("row.run.outputLimit", { known })];
    if (added.length === 0) return { status: "passed", detail: say("row.run.noWorse", { known }), runs, limits };
    return {
      status: more ? "failed" : "needs_person",
      detail: say("row.run.worse", { known, added: quoted(added) }),
      runs,
      limits,
    };
  }
  const second = await work.run("candidate", command, { again: true });
  if (!second.ok) return failed;
  runs.push(shown(say("row.run.again"), second));
  return { status: "needs_person", detail: say("row.run.suiteFlaky"), runs };
}

async function suite(work: Comparison, command: string): Promise<Finding> {
  const candidate = await work.run("candidate", command);
  if (candidate.trouble) return blame(work, SUITE, command, candidate);
  if (candidate.report) return byReport(work, command, candidate, candidate.report);
  const finding = await byExitCode(work, command, candidate);
  return { ...finding, limits: [NO_REPORT, ...(finding.limits ?? [])] };
}

async function judge(work: Comparison): Promise<Finding> {
  const own = work.ownCheck ? await mustPass(work, say("row.run.ownCheck"), work.ownCheck) : null;
  if (own && own.status !== "passed") return own;
  if (!work.checks.test) return own ?? skipped(say("row.run.none"));
  const tests = await suite(work, work.checks.test);
  return own
    ? { ...tests, detail: sentences(tests.detail, own.detail), runs: [...(tests.runs ?? []), ...(own.runs ?? [])] }
    : tests;
}

export const runRow = { name: "run", health: true, judge } satisfies RowDefinition;
