import { dependencyChanges } from "@/lib/oracle/changes/dependencies";
import { testMatcher } from "@/lib/oracle/changes/diff";
import { testFilesIn } from "@/lib/oracle/changes/protected";
import { afterRenames, idsWith, newly, newlyBroken, silenced, turned, without } from "@/lib/oracle/reports/compare";
import { emptyReport, type Report } from "@/lib/oracle/reports/report";
import { type Case, type Execution, type Finding, howItEnded, listed, type RowDefinition, shown, skipped } from "./row";

const AGENTS_CHOICE =
  "The card has no check of its own, so this proves only that a test its agent chose went from red to green.";
const cannotRun = ({ trouble }: Execution): boolean => trouble === "setup" || trouble === "missing";
const changesTests = (work: Case): boolean => work.diff.changes.map(({ path }) => path).some(testMatcher(work.scope));

function nothingRed(work: Case): Finding {
  const why = changesTests(work) ? "" : ", and the work changes no test file";
  const advice = "Add a test, in a test file, that fails without the fix and passes with it.";
  return unproven(work, `No test fails on the base and passes on the candidate${why}.`, advice);
}

function onlyOldFailures(work: Case, what: string, provingTests: string[]): Finding {
  const found = `Only what already failed on the base turns green: ${what}.`;
  return work.card.kind === "fix"
    ? { status: "needs_person", detail: `${found} A person decides whether that is this card's bug.`, provingTests }
    : { status: "passed", detail: found, provingTests };
}

function byReport(work: Case, base: Report, red: Report, green: Report): Finding {
  const ignored = [...work.quarantined, ...work.flaky];
  const counted = without(green, ignored);
  const fixed = turned(red, counted, "failed", "passed");
  const newFailures = new Set(newly("failed", base, red));
  const own = fixed.filter((id) => newFailures.has(id));
  if (own.length > 0) return proven(own);

  // A file that died on the base reported nothing, so its tests are the new ones that the red run never reached.
  const isNew = new Set(newly("passed", base, counted));
  const unreached = newly("passed", red, counted).filter((id) => isNew.has(id) && !fixed.includes(id));
  const mended = newlyBroken(green, red);
  const breakages = newlyBroken(base, { ...red, broken: mended });
  const names = listed(breakages.map(({ name }) => name));
  if (breakages.some(({ how }) => how === "crash") && newly("passed", red, counted).length > 0) {
    return proven(unreached, "The run dies inside a test on the base, and passes on the candidate");
  }
  const scripts = breakages.filter(({ name, how }) => how !== "load" && green.silent.includes(name));
  if (scripts.length > 0) {
    const detail = `${names} fails on the base and exits with 0 on the candidate, but names no test, so an early exit would look the same.`;
    return { status: "needs_person", detail };
  }
  if (breakages.length > 0 && unreached.length > 0) {
    if (work.card.kind !== "fix") return proven(unreached, "These cannot load on the base, and pass on the candidate");
    if (breakages.some(({ how }) => how === "unknown")) {
      const detail = `${names} fails on the base, but the report does not say whether a test crashed or the file never loaded.`;
      return { status: "needs_person", detail, provingTests: unreached };
    }
  }
  if (fixed.length > 0) return onlyOldFailures(work, listed(fixed), fixed);
  if (mended.length > breakages.length && unreached.length > 0)
    return onlyOldFailures(work, listed(unreached), unreached);
  if (turned(red, without(green, work.quarantined), "failed", "passed").length > 0) {
    return {
      status: "needs_person",
      detail: "The only test that goes from red to green is flaky, so it proves nothing.",
    };
  }
  if (breakages.length === 0) return nothingRed(work);
  const advice = "Write a test that loads on the base, through code that exists there, and fails because of the bug.";
  return unproven(work, `On the base, ${names} merely fails to load, which does not show the bug.`, advice);
}

function byExitCode(work: Case, base: Execution, red: Execution, green: Execution): Finding {
  if (red.ok || !green.ok) return nothingRed(work);
  if (cannotRun(red) && work.card.kind === "fix") {
    const advice = "Write a test that runs on the base and fails because of the bug.";
    return unproven(work, `With the new tests, the base's test command ${howItEnded(red, work.checks)}.`, advice);
  }
  return !base.ok && !changesTests(work) ? onlyOldFailures(work, "the test command", []) : proven([]);
}

/** The base's dependencies come first, since a new one may be the fix. But a new test may need one just to load. */
async function redRun(work: Case, command: string, base: Execution): Promise<Execution> {
  const red = await work.run("red", command);
  const unloaded = base.report && red.report && newlyBroken(base.report, red.report).some(({ how }) => how !== "crash");
  const needsDependencies = unloaded && work.card.kind === "fix" && dependencyChanges(work.diff).length > 0;
  return needsDependencies ? work.run("redWithDependencies", command) : red;
}

async function bySuite(work: Case, command: string): Promise<Finding> {
  const green = await work.run("candidate", command);
  const base = await work.run("base", command);
  if (cannotRun(base)) return { ...NO_BASE, runs: [shown("Tests on the base", base)] };
  const red = await redRun(work, command, base);
  const runs = [shown("New tests on the base", red), shown("New tests on the candidate", green)];
  if (!green.report) return { ...byExitCode(work, base, red, green), runs };

  const unloaded: Report = { ...emptyReport(false), broken: [{ name: "the run", how: "load" }] };
  const before = afterRenames(base.report ?? unloaded, work.diff.renames);
  return { ...byReport(work, before, red.report ?? unloaded, green.report), runs };
}

async function judge(work: Case): Promise<Finding> {
  if (work.card.kind === "experiment") return skipped("An experiment is judged by its metric.");
  if (work.diff.changes.length === 0) return unproven(work, "The work changes no file.", "Change the source.");
  if (work.ownCheck) return byOwnCheck(work, work.ownCheck);
  if (!work.checks.test) return skipped("The goal has no test command, and the card has no check.");
  return { ...(await bySuite(work, work.checks.test)), limits: [AGENTS_CHOICE] };
}

const NO_BASE: Finding = {
  status: "needs_person",
  detail: "The checks cannot run on the base, though they do on the candidate, so nothing can be compared.",
};

function unproven(work: Case, why: string, advice: string): Finding {
  return work.card.kind === "fix"
    ? { status: "failed", detail: `${why} ${advice}` }
    : { status: "needs_person", detail: `${why} No check can decide this work.` };
}

const proven = (provingTests: string[], how = "Red on the base and green on the candidate"): Finding => ({
  status: "passed",
  detail: provingTests.length > 0 ? `${how}: ${listed(provingTests)}.` : `${how}.`,
  provingTests,
});

async function byOwnCheck(work: Case, check: string): Promise<Finding> {
  const red = await work.run("red", check);
  const runs = [
    shown("The card's check on the base", red),
    shown("The card's check on the candidate", await work.run("candidate", check)),
  ];
  if (red.trouble === "setup" && (await work.run("base", check)).trouble === "setup") return { ...NO_BASE, runs };
  if (red.ok) {
    const advice = "It has to fail before the change to the source, and pass after it.";
    return {
      ...unproven(work, "The card's check also passes on the base, given the candidate's test files.", advice),
      runs,
    };
  }
  const finding = { ...proven([], "The card's check is red on the base and green on the candidate"), runs };
  if (!work.checks.test || !work.checks.report) {
    return {
      ...finding,
      limits: [
        "The card's check was judged by its exit code alone, which code that exits early with 0 would also give.",
      ],
    };
  }

  // An exit code can be forced, so the report has to show that the tests still ran.
  const [before, after] = [await work.run("red", work.checks.test), await work.run("candidate", work.checks.test)];
  if (!before.report || !after.report) return finding;
  const stopped = silenced(before.report, after.report);
  if (stopped.length > 0) {
    return { status: "failed", detail: `${listed(stopped)} exits on the candidate before it reports any test.`, runs };
  }
  const counted = without(after.report, [...work.quarantined, ...work.flaky]);
  const provingTests = turned(before.report, counted, "failed", "passed");
  const blamed = testFilesIn(check, work.scope).filter((path) => after.output.includes(path));
  const nothingMended = provingTests.length === 0 && newlyBroken(after.report, before.report).length === 0;
  if (nothingMended && blamed.length > 0 && idsWith(counted, "failed").length > 0) {
    const detail = `The card's check exits with 0, but the report shows no test turning green, and ${listed(blamed)} seems to fail still.`;
    return { status: "needs_person", detail, runs };
  }
  return { ...finding, provingTests };
}

export const redRow = { name: "red", proves: (kind) => kind !== "experiment", judge } satisfies RowDefinition;
