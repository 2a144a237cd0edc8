import { asSentence, labelled, type Phrase, say } from "@/lib/messages/message";
import { placeOf } from "@/lib/model/loop";
import { dependencyChanges } from "@/lib/oracle/changes/dependencies";
import { testMatcher } from "@/lib/oracle/changes/diff";
import { testFilesIn } from "@/lib/oracle/changes/protected";
import { afterRenames, idsWith, newly, newlyBroken, silenced, turned, without } from "@/lib/oracle/reports/compare";
import { emptyReport, type Report } from "@/lib/oracle/reports/report";
import { type Case, type Execution, type Finding, howItEnded, quoted, type RowDefinition, shown, skipped } from "./row";

const cannotRun = ({ trouble }: Execution): boolean => trouble === "setup" || trouble === "missing";
const changesTests = (work: Case): boolean => work.diff.changes.map(({ path }) => path).some(testMatcher(work.scope));

function nothingRed(work: Case): Finding {
  return unproven(
    work,
    say(changesTests(work) ? "row.red.nothingRed" : "row.red.noTestChanged"),
    say("row.red.addTest"),
  );
}

function onlyOldFailures(work: Case, what: Phrase, provingTests: string[]): Finding {
  const found = say("row.red.onlyOldFailures", { what });
  return work.card.kind === "fix"
    ? { status: "needs_person", detail: say("row.red.personDecides", { found }), provingTests }
    : { status: "passed", detail: found, provingTests };
}

function byReport(work: Case, base: Report, red: Report, green: Report, hasInlineTests: boolean): Finding {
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
  const names = quoted(breakages.map(({ name }) => name));
  if (breakages.some(({ how }) => how === "crash") && newly("passed", red, counted).length > 0) {
    return proven(unreached, say("row.red.crashesOnBase"));
  }
  const scripts = breakages.filter(({ name, how }) => how !== "load" && green.silent.includes(name));
  if (scripts.length > 0) return { status: "needs_person", detail: say("row.red.namesNoTest", { names }) };
  if (breakages.length > 0 && unreached.length > 0) {
    if (work.card.kind !== "fix") return proven(unreached, say("row.red.loadsOnlyNow"));
    if (breakages.some(({ how }) => how === "unknown")) {
      return { status: "needs_person", detail: say("row.red.crashOrLoad", { names }), provingTests: unreached };
    }
  }
  // With no new test, it is an old one that now uses the new code.
  if (work.card.kind !== "fix" && breakages.some(({ how }) => how === "load")) {
    const extended = newly("passed", red, counted);
    if (extended.length > 0) return proven(extended, say("row.red.loadsOnlyNow"));
  }
  // Tests inside a new file, or in the documentation of a new function, have no place on the base.
  if (hasInlineTests && unreached.length > 0 && work.card.kind !== "fix") {
    return proven(unreached, say("row.red.loadsOnlyNow"));
  }
  if (fixed.length > 0) return onlyOldFailures(work, quoted(fixed), fixed);
  if (mended.length > breakages.length && unreached.length > 0)
    return onlyOldFailures(work, quoted(unreached), unreached);
  if (turned(red, without(green, work.quarantined), "failed", "passed").length > 0) {
    return { status: "needs_person", detail: say("row.red.onlyFlaky") };
  }
  if (breakages.length === 0) return nothingRed(work);
  return unproven(work, say("row.red.onlyFailsToLoad", { names }), say("row.red.writeLoadingTest"));
}

function byExitCode(work: Case, base: Execution, red: Execution, green: Execution): Finding {
  if (red.ok || !green.ok) return nothingRed(work);
  if (cannotRun(red) && work.card.kind === "fix") {
    const advice = say("row.red.writeRunningTest");
    return unproven(work, say("row.red.ended", { ending: howItEnded(red, work.checks) }), advice);
  }
  return !base.ok && !changesTests(work) ? onlyOldFailures(work, say("row.red.theTestCommand"), []) : proven([]);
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
  if (cannotRun(base)) return { ...NO_BASE, runs: [shown(say("row.run.onBase"), base)] };
  const red = await redRun(work, command, base);
  const runs = [shown(say("row.red.onBase"), red), shown(say("row.red.onCandidate"), green)];
  if (!green.report) return { ...byExitCode(work, base, red, green), runs };

  const unloaded: Report = { ...emptyReport(false), broken: [{ name: "the run", how: "load" }] };
  const before = afterRenames(base.report ?? unloaded, work.diff.renames);
  const hasInlineTests = (await work.files()).some(({ after }) => after?.language.tests.inline);
  return { ...byReport(work, before, red.report ?? unloaded, green.report, hasInlineTests), runs };
}

const BUILD_ERROR = /\berror( TS\d+|\[E\d+\]):|\.pyi?:\d+(:\d+)?:? (- )?error:|\.java:\S+ /;
const MISSING_NAME =
  /TS(2304|2305|2307|2339|2551|2614|2724)|E04(12|25|32|33)|E0599|attr-defined|import-not-found|cannot find symbol/;

/** A type check or a build that turns green. For a fix, the error has to be at its cause or in its tests. */
async function byBuild(work: Case): Promise<Finding | null> {
  const { lint } = work.checks;
  if (!lint) return null;
  const green = await work.run("candidate", lint);
  if (!green.ok) return null;
  const red = await work.run("red", lint);
  const { kind, rootCause } = work.card;
  const paths = work.diff.changes.map(({ path }) => path);
  const places = rootCause
    ? [placeOf(rootCause.symptomAt).path, placeOf(rootCause.causeAt).path, ...paths.filter(testMatcher(work.scope))]
    : paths;
  const showsIt = (line: string): boolean =>
    BUILD_ERROR.test(line) &&
    places.some((path) => line.includes(path)) &&
    !(kind === "fix" && MISSING_NAME.test(line));
  if (red.ok || red.trouble || !red.output.split("\n").some(showsIt)) return null;
  const runs = [shown(say("row.red.buildOnBase"), red), shown(say("row.lint.onCandidate"), green)];
  return { status: "passed", detail: say("row.red.buildPassed"), turnedGreen: "build", runs };
}

async function judge(work: Case): Promise<Finding> {
  const { kind } = work.card;
  if (kind === "experiment") return skipped(say("row.red.experiment"));
  if (kind === "chore") return skipped(say("row.red.chore"));
  if (work.diff.changes.length === 0) {
    return { status: "needs_person", detail: say("row.red.undecided", { why: say("row.red.noChange") }) };
  }
  const { test } = work.checks;
  const found = work.ownCheck
    ? await byOwnCheck(work, work.ownCheck)
    : test
      ? { ...(await bySuite(work, test)), limits: [say("row.red.limit")] }
      : skipped(say("row.run.none"));
  if (found.status === "passed") return { ...found, turnedGreen: "test" };
  return (found.status !== "failed" && !work.ownCheck && (await byBuild(work))) || found;
}

const NO_BASE: Finding = { status: "needs_person", detail: say("row.red.noBase") };

function unproven(work: Case, why: Phrase, advice: Phrase): Finding {
  return work.card.kind === "fix"
    ? { status: "needs_person", detail: say("row.red.advised", { why, advice }), wantsTest: true }
    : { status: "needs_person", detail: say("row.red.undecided", { why }), mayBeChore: true };
}

const proven = (provingTests: string[], how = say("row.red.passed")): Finding => ({
  status: "passed",
  detail: asSentence(provingTests.length > 0 ? labelled(how, quoted(provingTests)) : how),
  provingTests,
});

async function byOwnCheck(work: Case, check: string): Promise<Finding> {
  const red = await work.run("red", check);
  const runs = [
    shown(say("row.red.checkOnBase"), red),
    shown(say("row.red.checkOnCandidate"), await work.run("candidate", check)),
  ];
  if (red.trouble === "setup" && (await work.run("base", check)).trouble === "setup") return { ...NO_BASE, runs };
  if (red.ok) return { ...unproven(work, say("row.red.checkGreenOnBase"), say("row.red.checkAdvice")), runs };
  const finding = { ...proven([], say("row.red.checkPassed")), runs };
  if (!work.checks.test || !work.checks.report) return { ...finding, limits: [say("row.red.exitCodeLimit")] };

  // An exit code can be forced, so the report has to show that the tests still ran.
  const [before, after] = [await work.run("red", work.checks.test), await work.run("candidate", work.checks.test)];
  if (!before.report || !after.report) return finding;
  const stopped = silenced(before.report, after.report);
  if (stopped.length > 0) {
    return { status: "failed", detail: say("row.red.exitsEarly", { stopped: quoted(stopped) }), runs };
  }
  const counted = without(after.report, [...work.quarantined, ...work.flaky]);
  const provingTests = turned(before.report, counted, "failed", "passed");
  const blamed = testFilesIn(check, work.scope).filter((path) => after.output.includes(path));
  const nothingMended = provingTests.length === 0 && newlyBroken(after.report, before.report).length === 0;
  if (nothingMended && blamed.length > 0 && idsWith(counted, "failed").length > 0) {
    const detail = say("row.red.nothingTurnedGreen", { blamed: quoted(blamed) });
    return { status: "needs_person", detail, runs };
  }
  return { ...finding, provingTests };
}

export const redRow = {
  name: "red",
  proves: (kind) => kind === "task" || kind === "fix",
  judge,
} satisfies RowDefinition;
