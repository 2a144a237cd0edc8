import { asSentence, labelled, type Phrase, say, sentences } from "@/lib/messages/message";
import { afterRenames, failuresIn, flipped, newly, newlyBroken, without } from "@/lib/oracle/reports/compare";
import { emptyReport, type Report } from "@/lib/oracle/reports/report";
import { blame, compareProblems, mustPass } from "./must-pass";
import {
  type Comparison,
  type Execution,
  type Finding,
  howItEnded,
  passedCount,
  quoted,
  type RowDefinition,
  shown,
  skipped,
} from "./row";

const SUITE = say("row.run.subject");

const STILL_FAILING = say("row.run.stillFailing");

const failsUnexplained = ({ ok, report }: Execution): boolean => !ok && !!report && failuresIn(report).length === 0;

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
    const format = work.checks.report?.format ?? "";
    const detail = say("row.run.noReport", { format, where, ending: howItEnded(candidate, work.checks) });
    return { status: "failed", detail, runs };
  }
  const passing = passedCount(report);
  const old = failuresIn(without(report, work.quarantined));
  if (!failsUnexplained(candidate) && old.length === 0) return { status: "passed", detail: passing, runs };

  const excuses = (run: Execution): boolean => faultsOf(work, run, candidate, work.quarantined).length === 0;
  let base = await work.run("base", command);
  if (excuses(base)) base = await work.run("base", command, { confirmed: true });
  if (excuses(base)) {
    const limit = asSentence(old.length > 0 ? labelled(STILL_FAILING, quoted(old)) : STILL_FAILING);
    runs.push(shown(say("row.run.onBase"), base));
    return { status: "passed", detail: sentences(passing, limit), runs, limits: [limit] };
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

  // Only a card's own check can prove anything while the suite stays red.
  const base = work.ownCheck ? await work.run("base", command, { confirmed: true }) : null;
  if (base && !base.ok && !base.trouble) {
    const { added, more } = compareProblems(base.output, candidate.output, work.diff.renames);
    runs.push(shown(say("row.run.onBase"), base));
    const limits = [say("row.run.outputLimit")];
    if (added.length === 0) return { status: "passed", detail: say("row.run.noWorse"), runs, limits };
    const detail = say("row.run.worse", { added: quoted(added) });
    return { status: more ? "failed" : "needs_person", detail, runs, limits };
  }
  const second = await work.run("candidate", command, { again: true });
  const ending = howItEnded(candidate, work.checks);
  if (!second.ok) return { status: "failed", detail: say("row.ended", { subject: SUITE, ending }), runs };
  runs.push(shown(say("row.run.again"), second));
  return { status: "needs_person", detail: say("row.run.suiteFlaky"), runs };
}

async function suite(work: Comparison, command: string): Promise<Finding> {
  const candidate = await work.run("candidate", command);
  if (candidate.trouble) return blame(work, SUITE, command, candidate);
  if (candidate.report) return byReport(work, command, candidate, candidate.report);
  const finding = await byExitCode(work, command, candidate);
  return { ...finding, limits: [say("row.run.noReportLimit"), ...(finding.limits ?? [])] };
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
