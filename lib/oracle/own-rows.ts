import { say } from "@/lib/messages/message";
import { testMatcher } from "./changes/diff";
import { testFilesIn } from "./changes/protected";
import { isClear, type Judgment, judgeRows } from "./judge";
import { exercisedRow } from "./rows/exercised";
import { keptByCard, keptRow } from "./rows/kept";
import { commandFor, isSpotless, ownTestFiles } from "./rows/own-tests";
import { withoutBehaviour } from "./rows/proving-test";
import { redRow } from "./rows/red";
import { skipped, type Work } from "./rows/row";
import { scopeRow } from "./rows/scope";
import { changeOf, watch } from "./rows/watch";

/**
 * The work as a goal would see it whose only check is that command. The base's whole run stands for its part. On the
 * candidate it runs with marks, which saves `exercised` a run: the stack's is the second green, and has none. So
 * too, one run on the base's behaviour can serve `red` and `exercised`, and the stack's is the second red.
 */
async function withOnly(work: Work, command: string): Promise<Work> {
  const { test, setup, report, timeoutSeconds } = work.checks;
  const change = await changeOf(work);
  // A stand-in for a new file would load, and so turn a test that is red for want of it into one that is truly red.
  const sharesRed = !!report && !work.ownCheck && change.files.every(({ before, after }) => before || !after);
  return {
    ...work,
    checks: { test: command, setup, report, timeoutSeconds },
    run(tree, asked, options) {
      if (asked !== command) return work.run(tree, asked, options);
      if (tree === "base" && test) return work.run(tree, test, options);
      if (tree === "candidate" && !options) return watch(work, command, change.watched, { narrowed: true });
      if (tree === "red" && sharesRed)
        return work.run(tree, asked, {
          altered: withoutBehaviour(change, []),
          ...options,
          again: false,
          narrowed: true,
        });
      return work.run(tree, asked, { ...options, narrowed: true });
    },
  };
}

/** A run that served both rows is shown by `red` alone, which tells the stack that a second is due. */
function withRedOnce(judgment: Judgment): Judgment | null {
  const first = judgment.rows.find(({ name }) => name === redRow.name)?.runs[0]?.artifact;
  const probes = judgment.rows.find(({ name }) => name === exercisedRow.name)?.runs ?? [];
  if (!first || !probes.some(({ artifact }) => artifact === first)) return judgment;
  // A stack can tell whose red it has seen only by name.
  if (judgment.provingTests.length === 0) return null;
  const rows = judgment.rows.map((row) =>
    row.name === exercisedRow.name ? { ...row, runs: row.runs.filter(({ artifact }) => artifact !== first) } : row,
  );
  return { ...judgment, rows };
}

const FUNCTION_TEXT = /\w\.toString\(\)|Function\.prototype\.toString|\bgetsource|\b__code__\b/g;

/** Such a test can turn green without running the change. Only a run without the tests beside it shows that. */
async function mayReadFunctions(work: Work): Promise<boolean> {
  const isTest = testMatcher(work.scope);
  const uses = (text = ""): number => text.match(FUNCTION_TEXT)?.length ?? 0;
  return (await work.files()).some(({ path, oldText, newText }) => isTest(path) && uses(newText) > uses(oldText));
}

/**
 * Judges work by its own tests, and leaves the goal's checks to a stack. That can only pass it: where anything is in
 * doubt the result is null, and every row has to run in full.
 */
export async function judgeOwnRows(work: Work): Promise<Judgment | null> {
  // Only a report can show that the suite runs the card's tests too.
  const files = (work.checks.report || work.ownCheck) && (await ownTestFiles(work));
  if (!files || (await mayReadFunctions(work))) return null;
  const named = testFilesIn(work.ownCheck ?? "", work.scope).filter((path) => work.baseFiles.includes(path));
  const command = await commandFor(work, [...new Set([...files.added, ...files.extended, ...named])]);
  if (!command) return null;
  const own = await withOnly(work, command);
  const isGreen = async (): Promise<boolean> =>
    (!work.ownCheck || (await own.run("candidate", work.ownCheck)).ok) &&
    isSpotless(await own.run("candidate", command));

  let isInDoubt = false;
  const judgment = await judgeRows(own, async (row, asked) => {
    isInDoubt ||= row.name === "run" && !(await isGreen());
    if (isInDoubt || row.health) return skipped(say("row.leftToStack"));
    // Which files are protected depends on all of the goal's checks.
    const whole = { ...asked, checks: work.checks, run: work.run };
    const finding = await (row === keptRow
      ? keptByCard(whole, files.extended.length > 0)
      : row.judge(row === scopeRow ? whole : asked));
    isInDoubt = !finding || !isClear(finding);
    return finding ?? skipped(say("row.leftToStack"));
  });
  return !isInDoubt && judgment.outcome === "passed" ? withRedOnce(judgment) : null;
}
