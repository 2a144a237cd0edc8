import { clip } from "@/lib/core/text";
import { lines, type Phrase, say } from "@/lib/messages/message";
import type { Verdict } from "@/lib/model/verdict";
import { canBeMarked, mutantsOf, throwing, undone } from "@/lib/oracle/changes/alter";
import { testMatcher } from "@/lib/oracle/changes/diff";
import { type Hunk, isUncalled, linesOfHunk, removedNames } from "@/lib/oracle/changes/hunks";
import { spelledOut } from "@/lib/oracle/changes/spelled-out";
import { isCode } from "@/lib/oracle/languages";
import { Prober } from "./prober";
import { changesNothing, examineProof, type Proof } from "./proving-test";
import { type Case, type Finding, quoted, type RowDefinition, skipped } from "./row";
import { type Change, changeOf } from "./watch";

const MOST_MUTANTS = 5;
/** Mutants are only advice, so they get what the row's other runs leave of this share of the suite's time, or of the floor. */
const MUTANT_BUDGET = { suites: 0.25, floorMs: 1000 };
const MOST_SHOWN = { hunks: 10, lines: 8 };

function placeOf(hunk: Hunk): string {
  const { from, to } = linesOfHunk(hunk);
  return `${hunk.source.path}:${from}${to > from ? `-${to}` : ""}`;
}

/** Each hunk's place and lines, as a diff has them. */
function inView(hunks: Hunk[]): string {
  const shown = hunks.slice(0, MOST_SHOWN.hunks).map((hunk) => {
    const side = (sign: string, nodes: Hunk["added"]): string[] =>
      nodes
        .flatMap(({ text }) => text.split(/\r?\n/))
        .slice(0, hunk.headOnly ? 1 : MOST_SHOWN.lines)
        .map((line) => `${sign} ${clip(line.trim(), 160)}`);
    return [placeOf(hunk), ...side("-", hunk.removed), ...side("+", hunk.added)].join("\n");
  });
  return [...shown, ...hunks.slice(MOST_SHOWN.hunks, 100).map(placeOf)].join("\n");
}

/** Sorts out the hunks that the proving test does not run. A linter dislikes marks, so it is only asked about undoing. */
async function sortOut(
  prober: Prober,
  change: Change,
  proof: Proof | null,
): Promise<Record<"loose" | "unprobed", Hunk[]>> {
  const checks = [...prober.others, ...(prober.suite ? [prober.suite] : [])];
  let left = change.hunks.filter((hunk) => !proof?.reached.includes(hunk));
  let blind = !!proof?.blind;
  for (const check of checks) {
    const watched = left.filter((hunk) => change.watched.includes(hunk));
    if (watched.length === 0 || blind || check.command === proof?.check.command) continue;
    const { reached, passed } = await prober.reach(check, say("row.exercised.watched"), change, watched);
    left = left.filter((hunk) => !reached.includes(hunk));
    blind = !passed && reached.length === 0;
  }

  const isNoticed = async (hunks: Hunk[]): Promise<boolean> => {
    // Undoing an uncalled function would break only the line that passes its name on.
    const undoable = hunks.filter((hunk) => !(change.watched.includes(hunk) && isUncalled(hunk, change.files)));
    const label = say("row.exercised.undone", { places: quoted(undoable.map(placeOf)) });
    for (const check of undoable.length > 0 ? [...checks, ...(prober.lint ? [prober.lint] : [])] : []) {
      if (await prober.notices(check, label, undone(undoable))) return true;
    }
    const marked = blind ? hunks.filter(canBeMarked) : [];
    for (const check of marked.length > 0 ? checks : []) {
      if (await prober.notices(check, say("row.exercised.throwing"), throwing(marked))) return true;
    }
    return false;
  };
  // Most often nothing notices any of them, and one run says so.
  if (left.length > 1 && !(await isNoticed(left))) return { loose: left, unprobed: [] };
  const [loose, unprobed]: [Hunk[], Hunk[]] = [[], []];
  for (const hunk of left) {
    if (prober.spentMs > prober.budgetMs) unprobed.push(hunk);
    else if (!(await isNoticed([hunk]))) loose.push(hunk);
  }
  return { loose, unprobed };
}

/** A mutant that does not build fails the run, and so is never reported. */
async function survivorsOf(prober: Prober, { check, reached }: Proof): Promise<NonNullable<Verdict["survivors"]>> {
  const survivors = [];
  const eachMs = prober.runs.at(0)?.durationMs ?? 0;
  for (const { altered, ...mutant } of mutantsOf(reached).slice(0, MOST_MUTANTS)) {
    if (prober.spentMs + eachMs > Math.max(MUTANT_BUDGET.suites * prober.suiteMs, MUTANT_BUDGET.floorMs)) break;
    if (!(await prober.notices(check, null, altered()))) survivors.push(mutant);
  }
  return survivors;
}

async function judge(work: Case): Promise<Finding> {
  const isChore = work.card.kind === "chore";
  if (isChore && work.diff.changes.length === 0) return { status: "needs_person", detail: say("row.red.noChange") };
  if (!isChore && !work.turnedGreen) return skipped(say("row.exercised.nothingRed"));
  const change = await changeOf(work);
  const { product, hunks } = change;
  const unread = product.filter(({ path, before, after }) => isCode(path) && !before && !after).map(({ path }) => path);
  const limits = unread.length > 0 ? [say("row.exercised.noParser", { names: quoted(unread) })] : [];

  // A card's own check is a person's word on what proves it, whatever it reads. So is a type check that turns green.
  const isAgentsTest = !isChore && !work.ownCheck && work.turnedGreen === "test";
  if (isAgentsTest && changesNothing(change)) {
    return {
      status: "needs_person",
      detail: say("row.exercised.changesNothing"),
      wantsTest: work.card.kind === "fix",
      mayBeChore: true,
    };
  }
  const prober = await Prober.of(work);
  const { runs } = prober;
  const proof = isAgentsTest ? await examineProof(work, prober, change) : null;
  if (proof?.fault) return { status: "needs_person", detail: proof.fault, wantsTest: true, runs, limits };

  const { loose, unprobed } = await sortOut(prober, change, proof);
  const removed = removedNames(product).map(({ path, name }) => `${name} (${path})`);
  const spelled = spelledOut(hunks, await work.files(), testMatcher(work.scope));
  const seconds = Math.round(prober.budgetMs / 1000);
  const untested: Phrase[] = [
    ...(loose.length > 0 ? [say("row.exercised.loose", { lines: inView(loose) })] : []),
    ...(unprobed.length > 0 ? [say("row.exercised.outOfTime", { seconds, lines: inView(unprobed) })] : []),
    ...(removed.length > 0 ? [say("row.exercised.removedNames", { names: quoted(removed) })] : []),
  ];
  const doubts: Phrase[] = [
    ...(spelled.length > 0 ? [say("row.exercised.spelledOut", { lines: inView(spelled) })] : []),
    ...(isChore ? limits : []),
  ];
  const survivors = proof && !proof.blind && !work.isRushed ? await survivorsOf(prober, proof) : [];
  const mutants = survivors.map(({ path, line, was, now }) => `${path}:${line} ${was} → ${now}`);
  const advice = mutants.length > 0 ? [say("row.exercised.survivors", { mutants: quoted(mutants) })] : [];
  const found = { runs, limits, survivors };
  if (untested.length + doubts.length > 0) {
    const detail = lines(...doubts, ...untested, ...advice);
    return { status: "needs_person", detail, wantsTest: untested.length > 0, ...found };
  }
  if (hunks.length === 0 && unread.length > 0) return { ...skipped(lines(...limits)), ...found };
  return { status: "passed", detail: lines(say("row.exercised.passed", { count: hunks.length }), ...advice), ...found };
}

export const exercisedRow = {
  name: "exercised",
  appliesTo: (kind) => kind !== "experiment",
  proves: (kind) => kind === "chore",
  judge,
} satisfies RowDefinition;
