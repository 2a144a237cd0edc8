import { type Phrase, say } from "@/lib/messages/message";
import { isSamePhrase } from "@/lib/messages/render";
import type { Claim, SharedRows } from "@/lib/model/checking";
import { isPartial, type Row, type Verdict } from "@/lib/model/verdict";
import { testFilesIn } from "./changes/protected";
import { findHealth, isClear, type Judgment, judgeRows, toRow } from "./judge";
import { idsWith } from "./reports/compare";
import { keptByOwnTests, keptBySuite, keptRow } from "./rows/kept";
import { commandFor, isSpotless, ownTestFiles } from "./rows/own-tests";
import { type Comparison, skipped, type Work } from "./rows/row";
import { scopeRow } from "./rows/scope";
import { changeOf, watch } from "./rows/watch";

/**
 * The work as a goal would see it whose only check is that command. The base's whole run stands for its part. On the
 * candidate it runs with marks, which saves `exercised` a run: the stack's is the second green, and has none.
 */
async function withOnly(work: Work, command: string): Promise<Work> {
  const { test, setup, report, timeoutSeconds } = work.checks;
  const { watched } = await changeOf(work);
  return {
    ...work,
    checks: { test: command, setup, report, timeoutSeconds },
    run(tree, asked, options) {
      if (asked !== command) return work.run(tree, asked, options);
      if (tree === "base" && test) return work.run(tree, test, options);
      if (tree === "candidate" && !options) return watch(work, command, watched, { narrowed: true });
      return work.run(tree, asked, { ...options, narrowed: true });
    },
  };
}

/**
 * Judges work by its own tests, and leaves the goal's checks to a stack. That can only pass it: where anything is in
 * doubt the result is null, and every row has to run in full.
 */
export async function judgeOwnRows(work: Work): Promise<Judgment | null> {
  const files = await ownTestFiles(work);
  if (!files) return null;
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
      ? keptByOwnTests(whole, files.extended)
      : row.judge(row === scopeRow ? whole : asked));
    isInDoubt = !finding || !isClear(finding);
    return finding ?? skipped(say("row.leftToStack"));
  });
  return !isInDoubt && judgment.outcome === "passed" ? judgment : null;
}

/** In `work`, the candidate is the top of a stack and the base is the tip. Null unless all is well for every card. */
export async function judgeStack(work: Comparison, cards: Claim[]): Promise<SharedRows[] | null> {
  // A failure is not tried again here. Each half of the stack gets a run anyway, and a card alone gets a second.
  const once: Comparison = { ...work, run: (tree, command, how) => work.run(tree, command, { ...how, again: false }) };
  const { test } = work.checks;
  const found: SharedRows[] = [];
  for (const { key, check, provingTests } of cards) {
    const health = await findHealth({ ...once, cardKey: key, ownCheck: check });
    const kept = health.every(isClear) && (await keptBySuite(once));
    if (!kept) return null;
    const report = test ? (await once.run("candidate", test)).report : null;
    const passing = new Set([...(report ? idsWith(report, "passed") : provingTests), ...work.quarantined]);
    if (!provingTests.every((id) => passing.has(id))) return null;
    const rows = [...health, { name: keptRow.name, ...kept }].map(toRow);
    found.push({ rows, limits: health.flatMap(({ limits = [] }) => limits) });
  }
  return found;
}

/** A card's own verdict, with what its stack has run. */
export function withSharedRows(own: Verdict, shared: SharedRows): Verdict {
  const rows = own.rows.map((row): Row => {
    const ran = shared.rows.find(({ name }) => name === row.name);
    if (!ran || row.name !== keptRow.name) return ran ?? row;
    return isPartial(own) ? { ...row, runs: [...ran.runs, ...row.runs] } : row;
  });
  const isNew = (limit: Phrase): boolean => !own.limits.some((other) => isSamePhrase(limit, other));
  return { ...own, rows, limits: [...shared.limits.filter(isNew), ...own.limits] };
}
