import { isSaying, type Phrase, say } from "@/lib/messages/message";
import { isSamePhrase } from "@/lib/messages/render";
import type { SharedRows, StackedCard } from "@/lib/model/checking";
import { type CheckRun, isPartial, type Row, type Verdict } from "@/lib/model/verdict";
import { findHealth, isClear, toRow } from "./judge";
import { idsWith } from "./reports/compare";
import { exercisedRow } from "./rows/exercised";
import { keptAsTheyWere, keptBySuite, keptRow } from "./rows/kept";
import { commandFor, ownTestFiles } from "./rows/own-tests";
import { type Execution, type Sources, shown } from "./rows/row";

/** The stack, as if these cards were all that is in it. */
function testFilesOf(work: Sources, cards: StackedCard[]): ReturnType<typeof ownTestFiles> {
  const paths = new Set(cards.flatMap(({ files }) => files));
  return ownTestFiles({ ...work, files: async () => (await work.files()).filter(({ path }) => paths.has(path)) });
}

async function runRed(work: Sources, cards: StackedCard[]): Promise<Execution | null> {
  const files = await testFilesOf(work, cards);
  const command = files && (await commandFor(work, [...files.added, ...files.extended]));
  return command ? work.run("red", command, { narrowed: true, again: true }) : null;
}

/** Whether a card's own rows have left the second run of its proving tests on the base to the stack. */
export const isRedOnce = ({ provingTests, rows }: Verdict): boolean =>
  provingTests.length > 0 &&
  !rows.some(({ runs }) => runs.some(({ label }) => isSaying(label, "row.exercised.redAgain")));

/** The second red of the cards that have had only one. Null unless each is red on the tip's source. */
async function repeatRed(work: Sources, cards: StackedCard[]): Promise<Map<StackedCard, CheckRun> | null> {
  const together = cards.length > 0 ? await runRed(work, cards) : null;
  // With some runners, one card's file that cannot load keeps all the others from running.
  const showsEach = together?.report?.finished && together.report.tests.length > 0;
  const runs = new Map<StackedCard, CheckRun>();
  for (const card of cards) {
    const red = showsEach || cards.length === 1 ? together : await runRed(work, [card]);
    if (!red?.report) return null;
    const [passing, failing] = [idsWith(red.report, "passed"), idsWith(red.report, "failed")];
    if (card.provingTests.every((id) => passing.includes(id) && !failing.includes(id))) return null;
    runs.set(card, shown(say("row.exercised.redAgain"), red));
  }
  return runs;
}

async function keptExtended(work: Sources, cards: StackedCard[]): Promise<CheckRun[] | null> {
  const files = await testFilesOf(work, cards);
  return files && keptAsTheyWere(work, files.extended);
}

/** The goal's checks on the top, as they bear on one card. Null for any finding. */
async function healthOf(work: Sources, { key, check, provingTests }: StackedCard): Promise<SharedRows | null> {
  // A failure is not tried again here. Each half of the stack gets a run anyway, and a card alone gets a second.
  const run: Sources["run"] = (tree, command, how) => work.run(tree, command, how?.again ? undefined : how);
  const health = await findHealth({ ...work, run, cardKey: key, ownCheck: check });
  if (!health.every(isClear)) return null;
  const { test } = work.checks;
  const report = test ? (await work.run("candidate", test)).report : null;
  const passing = new Set([...(report ? idsWith(report, "passed") : provingTests), ...work.quarantined]);
  if (!provingTests.every((id) => passing.has(id))) return null;
  return { rows: health.map(toRow), limits: health.flatMap(({ limits = [] }) => limits) };
}

/** The lowest card goes first, so that the others' own checks are not run on a stack that has failed. */
async function healthOfAll(work: Sources, [lowest, ...rest]: StackedCard[]): Promise<SharedRows[] | null> {
  const first = lowest && (await healthOf(work, lowest));
  if (!first) return null;
  const others = await Promise.all(rest.map((card) => healthOf(work, card)));
  return others.every((found) => found !== null) ? [first, ...others] : null;
}

/** In `work`, the candidate is the top of a stack and the base is the tip. Null unless all is well for every card. */
export async function judgeStack(work: Sources, cards: StackedCard[]): Promise<SharedRows[] | null> {
  const redOnce = cards.filter(({ repeatsRed }) => repeatsRed);
  const [health, extended, reds] = await Promise.all([
    healthOfAll(work, cards),
    keptExtended(work, cards),
    repeatRed(work, redOnce),
  ]);
  const kept = health && (await keptBySuite(work));
  if (!health || !kept || !extended || !reds) return null;
  const keptRuns = [...(kept.runs ?? []), ...extended];
  return health.map(({ rows, limits }, at) => {
    const red = reds.get(cards[at] as StackedCard);
    const more = [
      toRow({ name: keptRow.name, ...kept, runs: keptRuns }),
      toRow({ name: exercisedRow.name, status: "passed", detail: "", runs: red ? [red] : [] }),
    ];
    return { rows: [...rows, ...more], limits };
  });
}

/** A card's own verdict, with what its stack has run. The rows that it has judged itself only gain runs. */
export function withSharedRows(own: Verdict, shared: SharedRows): Verdict {
  const rows = own.rows.map((row): Row => {
    const ran = shared.rows.find(({ name }) => name === row.name);
    if (row.name !== keptRow.name && row.name !== exercisedRow.name) return ran ?? row;
    return ran && isPartial(own) ? { ...row, runs: [...row.runs, ...ran.runs] } : row;
  });
  const isNew = (limit: Phrase): boolean => !own.limits.some((other) => isSamePhrase(limit, other));
  return { ...own, rows, limits: [...shared.limits.filter(isNew), ...own.limits] };
}
