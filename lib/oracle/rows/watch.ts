import { canBeMarked, marked, withLostLines } from "@/lib/oracle/changes/alter";
import { testMatcher } from "@/lib/oracle/changes/diff";
import { type Hunk, hunksOf } from "@/lib/oracle/changes/hunks";
import { changesHowChecksRun } from "@/lib/oracle/changes/protected";
import { type ChangedFile, isAccessory, isDocument } from "@/lib/oracle/changes/sources";
import { MARKS_FOLDER } from "@/lib/oracle/languages/language";
import type { Execution, RunOptions, Work } from "./row";

/** Their numbers have to fit on the last line of a run's output. */
const MOST_WATCHED = 200;

/** What the work changes, apart from tests and documents. */
export interface Change {
  files: ChangedFile[];
  /** Those of the files that tests are expected to run. */
  product: ChangedFile[];
  hunks: Hunk[];
  /** Those of the hunks that one run can watch. */
  watched: Hunk[];
}

export async function changeOf(work: Work): Promise<Change> {
  const isTest = testMatcher(work.scope);
  const files = (await work.files()).filter(({ path }) => !isTest(path) && !isDocument(path));
  const product = files.filter(
    ({ path, oldText, newText }) => !isAccessory(path) && !changesHowChecksRun(path, oldText, newText),
  );
  const hunks = hunksOf(product);
  return { files, product, hunks, watched: hunks.filter(canBeMarked).slice(0, MOST_WATCHED) };
}

/** Runs a command on the candidate with a mark in each hunk. The result has `reached`. */
export async function watch(work: Work, command: string, hunks: Hunk[], options: RunOptions): Promise<Execution> {
  const watching = [
    `export ${MARKS_FOLDER}="$(mktemp -d)"`,
    `(\n${command}\n)`,
    `code=$?; echo; echo "# ran:" $(ls "$${MARKS_FOLDER}"); rm -rf "$${MARKS_FOLDER}"; exit $code`,
  ].join("\n");
  const altered = withLostLines(await work.files(), marked(hunks));
  const seen = await work.run("candidate", watching, { ...options, altered });
  const ids = seen.lastLine.startsWith("# ran:") ? seen.lastLine.split(" ").slice(2) : [];
  const output = seen.run.output.replace(/\n*^# ran:.*\n?/m, "\n");
  return { ...seen, run: { ...seen.run, command, output }, reached: ids.map(Number) };
}

export const reachedIn = ({ reached = [] }: Execution, hunks: Hunk[]): Hunk[] =>
  hunks.filter((_, id) => reached.includes(id));
