import type { Phrase } from "@/lib/messages/message";
import type { CheckRun } from "@/lib/model/verdict";
import type { Altered } from "@/lib/oracle/changes/alter";
import { testMatcher } from "@/lib/oracle/changes/diff";
import type { Hunk } from "@/lib/oracle/changes/hunks";
import { idsWith, newly, newlyBroken } from "@/lib/oracle/reports/compare";
import { testId } from "@/lib/oracle/reports/report";
import { narrowTests } from "./narrow";
import { type Case, type Execution, type RunOptions, shown, type TreeName } from "./row";
import { type Change, reachedIn, watch } from "./watch";

/** Undoing hunks stops at this many times the suite's own time, or at the floor if that is longer. */
const BUDGET = { suites: 3, floorMs: 30_000 };
/** A probe can make code loop for ever, so it gets this many times what its command took, and a little more. */
const PATIENCE = { times: 5, extraSeconds: 20 };

/** A command, and what it has to show for a run to count as a pass. */
export interface Check {
  command: string;
  /** It writes the goal's report. */
  reports: boolean;
  /** The run on the candidate of the command, or of the one that it was narrowed from. */
  whole: Execution;
  /** Without them, all that passed in `whole`. */
  tests?: string[];
}

const terms = ({ reports, whole }: Check): RunOptions => ({
  narrowed: reports,
  seconds: Math.ceil((PATIENCE.times * whole.run.durationMs) / 1000) + PATIENCE.extraSeconds,
});

export function passes({ whole, tests }: Check, { ok, report, trouble }: Execution, ignored: string[] = []): boolean {
  if (trouble) return false;
  if (!report || !whole.report) return ok;
  const [passed, failed] = [new Set(idsWith(report, "passed")), new Set(idsWith(report, "failed"))];
  const failedAnyway = new Set(idsWith(whole.report, "failed"));
  const wanted = (tests ?? idsWith(whole.report, "passed")).filter((id) => !ignored.includes(id));
  return (
    wanted.every((id) => passed.has(id) && (!failed.has(id) || failedAnyway.has(id))) &&
    (!!tests || newlyBroken(whole.report, report).length === 0)
  );
}

const UNUSED =
  /(imported|declared) (and|but) not used|no-unused-|noUnused|TS61(33|92|96)|\bF(401|841)\b|unused[ -](import|variable)|is never (used|read)/;
const UNDEFINED = /undefined: |no-undef|noUndeclared|\bF821\b|TS(2304|2305|2339)|cannot find /;

/** Undoing code leaves behind the imports and variables that it alone used. A complaint about those does not miss the code. */
function onlyMindsUnusedNames({ whole }: Check, { output, report }: Execution): boolean {
  const failsATest = !!report && !!whole.report && newly("failed", whole.report, report).length > 0;
  const times = (text: string): number => text.split("\n").filter((line) => UNUSED.test(line)).length;
  return !failsATest && times(output) > times(whole.output) && !UNDEFINED.test(output);
}

/** Runs the checks on altered source, and keeps count of the time. A cached run counts as long as it first took. */
export class Prober {
  readonly runs: CheckRun[] = [];
  spentMs = 0;

  private constructor(
    private readonly work: Case,
    readonly suite: Check | null,
    /** The card's own check and the entry check. */
    readonly others: Check[],
    readonly lint: Check | null,
    readonly suiteMs: number,
  ) {}

  static async of(work: Case): Promise<Prober> {
    const checkOf = async (command: string | null | undefined, reports = false): Promise<Check | null> =>
      command ? { command, reports, whole: await work.run("candidate", command) } : null;
    const { test, entry, lint } = work.checks;
    const others = [await checkOf(work.ownCheck), await checkOf(entry)];
    const green = (check: Check | null): check is Check => !!check?.whole.ok;
    const [suite, linter] = [await checkOf(test, true), await checkOf(lint)];
    const timed = suite ?? others.find(green);
    // A card's own tests are watched from their first run, and then only the base's run is of the whole suite.
    const whole = timed?.whole.reached ? await work.run("base", timed.command) : timed?.whole;
    return new Prober(work, suite, others.filter(green), green(linter) ? linter : null, whole?.run.durationMs ?? 0);
  }

  get budgetMs(): number {
    return Math.max(BUDGET.floorMs, BUDGET.suites * this.suiteMs);
  }

  passes(check: Check, run: Execution): boolean {
    return passes(check, run, [...this.work.quarantined, ...this.work.flaky]);
  }

  /** The suite cut down to the proving tests, where its runner allows that, and then the whole of it. */
  async proofs(): Promise<Check[]> {
    const { suite, work } = this;
    if (!suite) return [];
    const tests = suite.whole.report?.tests.filter((test) => work.provingTests.includes(testId(test))) ?? [];
    if (tests.length === 0) return [suite];
    const whole = { ...suite, tests: work.provingTests };
    if (suite.whole.reached) return [whole];
    const files = work.diff.changes.flatMap(({ path, after }) => (after ? path : [])).filter(testMatcher(work.scope));
    const manifest = (await work.read(["package.json"])).after.get("package.json");
    const command = narrowTests(suite.command, { files, tests }, manifest);
    return command ? [{ ...whole, command }, whole] : [whole];
  }

  private counted(label: Phrase | null, run: Execution): Execution {
    this.spentMs += run.run.durationMs;
    if (label) this.runs.push(shown(label, run));
    return run;
  }

  async run(check: Check, label: Phrase | null, tree: TreeName, options: RunOptions): Promise<Execution> {
    return this.counted(label, await this.work.run(tree, check.command, { ...options, ...terms(check) }));
  }

  async notices(check: Check, label: Phrase | null, altered: Altered): Promise<boolean> {
    const run = await this.run(check, label, "candidate", { altered });
    return !this.passes(check, run) && !onlyMindsUnusedNames(check, run);
  }

  /** Which of the hunks the check runs. One run answers for all of them, and its first may have been that one. */
  async reach(
    check: Check,
    label: Phrase,
    { watched }: Change,
    hunks = watched,
  ): Promise<{ reached: Hunk[]; passed: boolean }> {
    if (check.whole.reached) return { reached: reachedIn(check.whole, watched), passed: true };
    const run = this.counted(label, await watch(this.work, check.command, hunks, { ...terms(check), again: true }));
    return { reached: reachedIn(run, hunks), passed: this.passes(check, run) };
  }
}
