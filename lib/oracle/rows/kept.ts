import { type Phrase, say, sentences } from "@/lib/messages/message";
import type { CheckRun } from "@/lib/model/verdict";
import { testMatcher } from "@/lib/oracle/changes/diff";
import { weakening } from "@/lib/oracle/changes/old-tests";
import { testFilesIn } from "@/lib/oracle/changes/protected";
import {
  afterRenames,
  flipped,
  gone,
  idsWith,
  keepsEveryName,
  newlyBroken,
  silenced,
  turned,
  without,
} from "@/lib/oracle/reports/compare";
import type { Report } from "@/lib/oracle/reports/report";
import { commandFor, isSpotless, ownTestFiles } from "./own-tests";
import {
  type Case,
  type Comparison,
  complaints,
  type Execution,
  type Finding,
  howItEnded,
  quoted,
  type RowDefinition,
  type Sources,
  shown,
  skipped,
} from "./row";

interface Findings {
  faults: Phrase[];
  runs: CheckRun[];
  flakyTests?: string[];
  /** Test files that the new source ends early. That is never a change made on purpose. */
  stopped?: string[];
}

const NOTHING: Findings = { faults: [], runs: [] };

async function editedLines(work: Case): Promise<Phrase[]> {
  const { lost, switchedOff } = weakening(await work.files(), testMatcher(work.scope), !!work.checks.report);
  const [files, lines] = [lost.map(({ path }) => path), lost.map(({ line }) => line)].map((all) => [...new Set(all)]);
  const edited =
    lost.length > 0 ? [say("row.kept.linesChanged", { files: quoted(files ?? []), lines: quoted(lines ?? []) })] : [];
  return [...edited, ...complaints({ switchedOff })];
}

function byReport(
  work: Comparison,
  reports: Record<"base" | "kept" | "candidate", Report>,
  ignored: string[],
): Phrase[] {
  const base = without(reports.base, ignored);
  const renamed = afterRenames(base, work.diff.renames);
  const [kept, candidate] = [without(reports.kept, ignored), without(reports.candidate, ignored)];
  const stillFailing = new Set(idsWith(afterRenames(kept, work.diff.renames), "failed"));
  const broken = newlyBroken(base, kept).map(({ name }) => name);
  return complaints({
    oldTestsFail: turned(base, kept, "passed", "failed"),
    oldTestsCrash: broken,
    oldTestsSkipped: [
      ...turned(base, kept, "passed", "skipped"),
      ...turned(renamed, candidate, "passed", "skipped"),
      ...turned(renamed, candidate, "failed", "skipped"),
    ],
    oldTestsGone: [...gone(renamed, candidate), ...(broken.length > 0 ? [] : gone(base, kept))],
    passOnlyByEdit: turned(renamed, candidate, "failed", "passed").filter(
      (id) => stillFailing.has(id) && !idsWith(candidate, "failed").includes(id),
    ),
  });
}

const PASSED = say("row.kept.passed");

/** By the suite's run on the candidate, which has the old tests as they were. Null where that leaves a doubt. */
export async function keptBySuite(work: Comparison): Promise<Finding | null> {
  const { test } = work.checks;
  if (!test) return skipped(say("row.kept.none"));
  const [base, candidate] = [await work.run("base", test), await work.run("candidate", test)];
  if (base.trouble === "setup" || base.trouble === "missing") return skipped(say("row.kept.cannotRun"));
  const [before, after] = [base.report, candidate.report];
  const renamed = before && afterRenames(before, work.diff.renames);
  const holds =
    renamed && after
      ? byReport(work, { base: renamed, kept: after, candidate: after }, work.quarantined).length === 0 &&
        silenced(renamed, after).length === 0 &&
        // Among the new tests, a count no longer shows that an old one is gone.
        keepsEveryName(without(renamed, work.quarantined), after)
      : candidate.ok || !base.ok;
  const runs = [shown(say("row.kept.onBase"), base), shown(say("row.kept.onCandidate"), candidate)];
  return holds ? { status: "passed", detail: PASSED, runs } : null;
}

/** The test files that were extended have to pass as they were, which the suite's run cannot show. Null for a doubt. */
export async function keptAsTheyWere(work: Sources, extended: string[]): Promise<CheckRun[] | null> {
  if (extended.length === 0) return [];
  const command = await commandFor(work, extended);
  const kept = command ? await work.run("kept", command, { narrowed: true }) : null;
  if (!kept || !isSpotless(kept)) return null;
  const base = (await work.run("base", work.checks.test ?? "")).report;
  if (base && kept.report && turned(base, kept.report, "passed", "skipped").length > 0) return null;
  return [shown(say("row.kept.extendedFiles"), kept)];
}

/** The part that concerns one card alone, where a stack will run the old tests. Null for a doubt. */
export async function keptByCard(work: Case, extendsTests: boolean): Promise<Finding | null> {
  if ((await editedLines(work)).length > 0) return null;
  const { faults, runs } = work.ownCheck && extendsTests ? await oldCheck(work, work.ownCheck) : NOTHING;
  return faults.length === 0 ? { status: "passed", detail: PASSED, runs } : null;
}

async function oldSuite(work: Case, command: string, hadTests: boolean): Promise<Findings> {
  const untouched = (await ownTestFiles(work))?.extended.length === 0 && (await keptBySuite(work));
  if (untouched) return { faults: [], runs: untouched.runs ?? [] };
  const base = await work.run("base", command);
  if (base.trouble === "setup" || base.trouble === "missing") return NOTHING;
  const candidate = await work.run("candidate", command);
  const kept = hadTests ? await work.run("kept", command) : candidate;
  const runs = [shown(say("row.kept.onBase"), base), shown(say("row.kept.onCandidate"), kept)];
  const faultsOf = (run: Execution, ignored: string[]): Phrase[] => {
    if (base.report && run.report && candidate.report) {
      return byReport(work, { base: base.report, kept: run.report, candidate: candidate.report }, ignored);
    }
    return run.ok || !(base.ok || candidate.ok)
      ? []
      : [say("row.kept.ended", { ending: howItEnded(run, work.checks) })];
  };
  const ignored = [...work.quarantined, ...work.flaky];
  const faults = faultsOf(kept, ignored);
  const stopped = hadTests && base.report && kept.report ? silenced(base.report, kept.report) : [];
  if (faults.length === 0 || kept.ok || kept.trouble || !kept.report) return { faults, runs, stopped };

  const second = await work.run("kept", command, { again: true });
  const flakyTests = second.report ? flipped(without(kept.report, ignored), second.report) : [];
  const flaky = complaints({ flaky: flakyTests });
  return { faults: [...faultsOf(kept, [...ignored, ...flakyTests]), ...flaky], runs, flakyTests, stopped };
}

/** A check that runs old test files, whole, has to pass with them as they were. */
async function oldCheck(work: Case, check: string): Promise<Findings> {
  const named = testFilesIn(check, work.scope);
  const selects = /::|\s(-[ktg]|-run|--grep|--test-?name-?pattern)\b/i.test(check);
  if (selects || named.length === 0 || !named.every((path) => work.baseFiles.includes(path))) return NOTHING;
  const kept = await work.run("kept", check);
  const faults = kept.ok ? [] : [say("row.kept.checkNeedsEdits")];
  return { faults, runs: [shown(say("row.kept.checkWithOldTests"), kept)] };
}

async function judge(work: Case): Promise<Finding> {
  const isTest = testMatcher(work.scope);
  const changed = work.diff.changes.map(({ path }) => path).filter(isTest);
  const hadTests =
    work.baseFiles.some(isTest) || (await work.files()).some(({ before }) => before?.language.tests.inline);
  const suite = work.checks.test ? await oldSuite(work, work.checks.test, hadTests) : NOTHING;
  if (suite.stopped?.length) {
    const detail = say("row.kept.exitsEarly", { stopped: quoted(suite.stopped) });
    return { status: "failed", detail, runs: suite.runs };
  }
  const check = work.ownCheck && changed.length > 0 ? await oldCheck(work, work.ownCheck) : NOTHING;
  const faults = [...(await editedLines(work)), ...suite.faults, ...check.faults];
  const runs = [...suite.runs, ...check.runs];
  if (faults.length > 0)
    return { status: "needs_person", detail: sentences(...faults), runs, flakyTests: suite.flakyTests };
  if (suite.runs.length === 0) return skipped(work.checks.test ? say("row.kept.cannotRun") : say("row.kept.none"));
  return { status: "passed", detail: PASSED, runs };
}

export const keptRow = { name: "kept", judge } satisfies RowDefinition;
