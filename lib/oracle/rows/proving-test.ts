import { type Phrase, say } from "@/lib/messages/message";
import { type Altered, throwing, undone, withLostLines, withTextOf } from "@/lib/oracle/changes/alter";
import { type Hunk, isNewDefinition } from "@/lib/oracle/changes/hunks";
import type { ChangedFile } from "@/lib/oracle/changes/sources";
import { keyOf } from "@/lib/oracle/languages/statements";
import { edited } from "@/lib/oracle/languages/syntax";
import { idsWith } from "@/lib/oracle/reports/compare";
import type { Check, Prober } from "./prober";
import type { Case } from "./row";
import type { Change } from "./watch";

export interface Proof {
  check: Check;
  reached: Hunk[];
  /** Why the test proves nothing. */
  fault?: Phrase;
  /** The marks cannot be trusted: they broke the run, or it ran them and they recorded nothing. */
  blind?: boolean;
}

function keyWithoutTests({ before, after }: ChangedFile): [string, string] {
  const keyOfSide = (source: ChangedFile["before"]): string => {
    const tests = source?.language.tests.inline?.in(source.root) ?? [];
    return source ? keyOf(source.language, source.root, (node) => (tests.includes(node) ? "" : undefined)) : "";
  };
  return [keyOfSide(before), keyOfSide(after)];
}

/** Beyond its hunks, a file may change what a test sees by its data, its name, an import or a type. */
function changesMoreThanHunks(file: ChangedFile, hunks: Hunk[]): boolean {
  if (hunks.some(({ source }) => source === file.after)) return false;
  const [was, is] = keyWithoutTests(file);
  return !(file.before || file.after) || file.path !== file.oldPath || was !== is || file.oldText === file.newText;
}

export const changesNothing = ({ files, hunks }: Change): boolean =>
  hunks.length === 0 && !files.some((file) => changesMoreThanHunks(file, hunks));

/** The base's behaviour under the candidate's text. With `kept`, those new definitions are there too. */
export function withoutBehaviour({ files, hunks }: Change, kept: Hunk[]): Altered {
  const partly = undone(hunks.filter((hunk) => !kept.includes(hunk)));
  return Object.fromEntries(
    files.flatMap(({ path, oldPath, before, after }) => {
      if (!after || path !== oldPath) return [];
      // A file without hunks may be the index that passes a new name on.
      if (kept.length > 0) return [[path, withTextOf(after, partly[path] ?? after.text)]];
      const tests = before && (after.language.tests.inline?.swap(before.root, after.root) ?? []);
      return [[path, withTextOf(after, before && tests ? edited(before.text, tests) : "")]];
    }),
  );
}

/** Whether it was the lost lines, and not the marks, that failed a proving test in the watched run. */
async function mindsOldText(prober: Prober, check: Check, { files, watched }: Change): Promise<boolean> {
  if (!check.tests) return false;
  const altered = withLostLines(files, Object.fromEntries(watched.map(({ source }) => [source.path, source.text])));
  const { report } = await prober.run(check, say("row.exercised.withOldText"), "candidate", { altered });
  return !!report && idsWith(report, "failed").some((id) => check.tests?.includes(id));
}

/** The first of the commands that shows the proving tests passing again. */
async function repeatGreen(prober: Prober, change: Change): Promise<Proof | null> {
  const { watched } = change;
  const checks = await prober.proofs();
  for (const check of checks) {
    const { reached, passed } = await prober.reach(check, say("row.exercised.greenAgain"), change);
    if (passed) return { check, reached };
    if (check !== checks.at(-1)) continue;
    const plain = watched.length > 0 && (await prober.run(check, say("row.run.again"), "candidate", { again: true }));
    if (!plain || !prober.passes(check, plain)) return { check, reached, fault: say("row.exercised.greenUnsteady") };
    if (await mindsOldText(prober, check, change)) return { check, reached, fault: say("row.exercised.readsOldText") };
    return { check, reached, blind: true };
  }
  return null;
}

/** Whether the test that an agent chose is steady, runs the change and needs it. Null with no test command. */
export async function examineProof(work: Case, prober: Prober, change: Change): Promise<Proof | null> {
  const proof = await repeatGreen(prober, change);
  if (!proof || proof.fault) return proof;
  const { check, reached } = proof;
  const { files, hunks } = change;

  const isFix = work.card.kind === "fix";
  const kept = isFix ? hunks.filter((hunk) => isNewDefinition(hunk, files)) : [];
  const red = await prober.run(check, say("row.exercised.redAgain"), "red", {
    again: true,
    altered: withoutBehaviour(change, kept),
  });
  const passing = red.report ? idsWith(red.report, "passed") : [];
  const failing = red.report ? idsWith(red.report, "failed") : [];
  const allPass =
    check.tests?.every((id) => passing.includes(id) && !failing.includes(id)) ?? prober.passes(check, red);
  if (allPass)
    return { ...proof, fault: say(kept.length > 0 ? "row.exercised.onlyNewCode" : "row.exercised.redUnsteady") };

  const isOnlyHunks = !files.some((file) => changesMoreThanHunks(file, hunks));
  if (proof.blind || reached.length > 0 || !isOnlyHunks || change.watched.length < hunks.length) return proof;
  // In a browser, or in a process with an environment of its own, a mark records nothing.
  const blind = await prober.notices(check, say("row.exercised.throwing"), throwing(hunks));
  return blind ? { ...proof, blind } : { ...proof, fault: say("row.exercised.runsNothing") };
}
