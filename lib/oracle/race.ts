import { say } from "@/lib/messages/message";
import { Explained } from "@/lib/messages/refusal";
import type { CrossRun, Standing } from "@/lib/model/race";
import { mutantsOf } from "./changes/alter";
import { testMatcher } from "./changes/diff";
import { hunksOf } from "./changes/hunks";
import { showsAssertion } from "./examined";
import { idsWith } from "./reports/compare";
import { showsLoadError, testId } from "./reports/report";
import { narrowTests } from "./rows/narrow";
import type { Case, Comparison, Execution, RunOptions } from "./rows/row";
import { tiedLeaders } from "./standings";

const MOST_NAMED = 10;
const MOST_MUTANTS = 8;
/** A mutant can loop for ever. */
const PATIENCE = { times: 5, extraSeconds: 20 };

/** A proven entry. */
export interface Finalist extends Pick<Case, "provingTests"> {
  key: string;
  lines: number;
  /** Its work against its base. */
  work: Comparison & Pick<Case, "scope" | "files" | "read">;
  /** Its work against another's, whose `red` tree is the other's source with this one's tests. */
  over(other: Finalist): Promise<Comparison>;
}

/** The tests that proved an entry. Others that it wrote may only pin what it left unfixed. */
interface Suite {
  command: string;
  options: RunOptions;
  /** Null where only an exit code speaks. The suite then counts as one test. */
  ids: string[] | null;
  durationMs: number;
}

const passedIn = ({ report }: Execution, ids: string[]): string[] =>
  report ? idsWith(report, "passed").filter((id, at, all) => ids.includes(id) && all.indexOf(id) === at) : [];

async function suiteOf({ key, work, provingTests }: Finalist): Promise<Suite> {
  const { test, report } = work.checks;
  const ids = test && report && provingTests.length > 0 ? [...new Set(provingTests)] : null;
  const files = work.diff.changes.flatMap(({ path, after }) => (after ? path : [])).filter(testMatcher(work.scope));
  const manifest = (await work.read(["package.json"])).after.get("package.json");
  const narrowed = ids && test && files.length > 0 && narrowTests(test, { files }, manifest);
  const options = { narrowed: ids !== null };
  for (const command of ids ? [narrowed, test] : [work.ownCheck ?? test]) {
    if (!command) continue;
    const own = await work.run("candidate", command, options);
    const holds = ids ? passedIn(own, ids).length === ids.length : own.ok;
    if (holds) return { command, options, ids, durationMs: own.run.durationMs };
  }
  throw new Explained(say("race.ownTestsFail", { entry: key }));
}

/** What JavaScript, Python, Go, Rust and Java print of a name that is not there. */
const missingName =
  /([\w$]+)\)? is not (?:a function|a constructor|defined)|(?:no attribute|cannot import name|export named|No module named) '([\w$.]+)'|undefined: (\w+)|(\w+) undefined \(|(?:cannot find \w+|no method named) `(\w+)`|symbol: +\w+ (\w+)/g;

async function namesIn({ work }: Finalist, side: "oldText" | "newText"): Promise<Set<string>> {
  const isTest = testMatcher(work.scope);
  const source = (await work.files()).filter(({ path }) => !isTest(path));
  return new Set(source.flatMap((file) => (file[side] && `${file.path} ${file[side]}`.match(/[\w$]+/g)) || []));
}

/** Tests that call a name which only their author made up say nothing of how another entry behaves. */
async function needsAuthorsNames({ output }: Execution, author: Finalist, other: Finalist): Promise<boolean> {
  if (showsAssertion(output)) return false;
  const [made, old, shared] = [
    await namesIn(author, "newText"),
    await namesIn(author, "oldText"),
    await namesIn(other, "newText"),
  ];
  const missing = [...output.matchAll(missingName)].map(
    (found) => found.slice(1).find(Boolean)?.split(".").at(-1) ?? "",
  );
  return missing.some((name) => made.has(name) && !old.has(name) && !shared.has(name));
}

function failuresIn({ ids, command }: Suite, run: Execution): string[] {
  if (run.trouble === "timeout") return (ids ?? [command]).filter((id) => !passedIn(run, [id]).length);
  if (run.trouble) return [];
  if (!ids) return run.ok || showsLoadError(run.output) ? [] : [command];
  const { tests = [], broken = [] } = run.report ?? {};
  const reached = new Set(tests.map(testId));
  const failed = new Set(tests.filter(({ status }) => status === "failed").map(testId));
  const crashed = broken.some(({ how }) => how === "crash");
  return ids.filter((id) => failed.has(id) || (crashed && !reached.has(id)));
}

/** A failure counts only if it comes again. */
async function crossRun(author: Finalist, suite: Suite, other: Finalist): Promise<CrossRun> {
  const { command, options, ids } = suite;
  const swapped = await author.over(other);
  const run = await swapped.run("red", command, options);
  const first = failuresIn(suite, run);
  const counts = first.length > 0 && !(await needsAuthorsNames(run, author, other));
  const second = counts ? failuresIn(suite, await swapped.run("red", command, { ...options, again: true })) : [];
  const missed = first.filter((id) => second.includes(id));
  return {
    testsOf: author.key,
    total: ids?.length ?? 1,
    passed: ids ? passedIn(run, ids).filter((id) => !first.includes(id)).length : Number(run.ok),
    failed: missed.length,
    missed: ids ? missed.slice(0, MOST_NAMED) : [],
    artifact: run.run.artifact,
  };
}

/** A verdict's mutants depend on the time that was left, so each entry is given the same number here. */
async function strengthOf({ work }: Finalist, suite: Suite): Promise<Standing["mutants"]> {
  const isTest = testMatcher(work.scope);
  const hunks = hunksOf((await work.files()).filter(({ path }) => !isTest(path)));
  const seconds = Math.ceil((PATIENCE.times * suite.durationMs) / 1000) + PATIENCE.extraSeconds;
  const mutants = { tried: 0, caught: 0 };
  for (const { altered } of mutantsOf(hunks).slice(0, MOST_MUTANTS)) {
    const run = await work.run("candidate", suite.command, { ...suite.options, altered: altered(), seconds });
    const isCaught = failuresIn(suite, run).length > 0;
    const survives = suite.ids ? passedIn(run, suite.ids).length === suite.ids.length : run.ok;
    // One that does neither did not build.
    mutants.tried += Number(isCaught || survives);
    mutants.caught += Number(isCaught);
  }
  return mutants;
}

/** In the finalists' own order. It throws where an entry's tests no longer pass on its own work. */
export async function standingsOf(finalists: Finalist[]): Promise<Standing[]> {
  const field = [];
  for (const finalist of finalists) {
    const standing: Standing = { entry: finalist.key, against: [], mutants: null, lines: finalist.lines };
    field.push({ finalist, suite: await suiteOf(finalist), standing });
  }
  for (const { finalist, standing } of field) {
    for (const author of field.filter((one) => one.finalist !== finalist))
      standing.against.push(await crossRun(author.finalist, author.suite, finalist));
  }
  const standings = field.map(({ standing }) => standing);
  const tied = tiedLeaders(standings);
  for (const { finalist, suite, standing } of field)
    if (tied.includes(standing)) standing.mutants = await strengthOf(finalist, suite);
  return standings;
}
