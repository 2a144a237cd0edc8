import { baseName, matcher } from "@/lib/core/paths";
import type { Scope } from "@/lib/model/settings";
import { allEcosystems } from "@/lib/oracle/ecosystems";
import { isCode } from "@/lib/oracle/languages";
import type { Parse, Source } from "@/lib/oracle/languages/language";
import { statementsOf } from "@/lib/oracle/languages/statements";
import { everyNode, outermost, partsOf } from "@/lib/oracle/languages/syntax";
import { type Diff, testMatcher } from "./diff";

/** A changed file, followed through a rename. A text is undefined where the file does not exist, or was not read. */
export interface ChangedFile {
  path: string;
  oldPath: string;
  oldText: string | undefined;
  newText: string | undefined;
  /** Both are null unless a parser reads each side that exists. */
  before: Source | null;
  after: Source | null;
}

/** The texts of those of the paths that exist, on the base and on the candidate. */
export type Read = (paths: string[]) => Promise<Record<"before" | "after", Map<string, string>>>;

/** Only code and tests are read, since any other file may be large and is never looked into. */
export async function changedFiles(
  { changes, renames }: Diff,
  { read, parse }: { read: Read; parse: Parse },
  scope: Scope,
): Promise<ChangedFile[]> {
  const isTest = testMatcher(scope);
  const isWanted = (path: string): boolean => isCode(path) || isTest(path);
  const texts = await read(changes.map(({ path }) => path).filter(isWanted));
  const files: ChangedFile[] = [];
  for (const { path } of changes.filter((change) => !renames.some(({ from }) => from === change.path))) {
    const oldPath = renames.find(({ to }) => to === path)?.from ?? path;
    const [oldText, newText] = [texts.before.get(oldPath), texts.after.get(path)];
    const [before, after] = [await parse(oldPath, oldText), await parse(path, newText)];
    const isRead = (before || oldText === undefined) && (after || newText === undefined);
    files.push({ path, oldPath, oldText, newText, before: isRead ? before : null, after: isRead ? after : null });
  }
  return files;
}

export const isDocument = (path: string): boolean =>
  /\.(md|mdx|markdown|rst|adoc)$|^(readme|licen[cs]e|changelog|changes|authors|notice)(\.txt)?$/i.test(baseName(path));

/** Code that goes with a product and is no part of it, so no test is expected to run it. */
export const isAccessory = matcher([
  "{doc,docs,example,examples,bench,benches,benchmark,benchmarks}/**",
  "{setup.py,build.rs,*.config.*}",
]);

const HELPER_PATH = /(^|[/._-])test[-_]?(util|helper|support)s?([/._-]|$)/i;
const ASSERTING = /assert|expect|check|verify|same|equal|should|must/i;

/** Tests lean on it, wherever it lies: it says so by its path, or it uses a test library and offers only assertions. */
function isTestHelper({ path, language, root }: Source): boolean {
  if (HELPER_PATH.test(path)) return true;
  const statements = statementsOf(language, root);
  const usesLibrary = statements.flatMap(language.imports).some(({ from }) => language.tests.library.test(from));
  const names = statements.flatMap(language.publishes);
  if (names.length === 0 || !names.every((name) => ASSERTING.test(name))) return false;
  const answers = outermost(root, ({ type }) => type.startsWith("return_")).some((node) => partsOf(node).length > 0);
  return !answers && (usesLibrary || everyNode(root).some(({ type }) => type === "assert_statement"));
}

/** The goal's scope, with the changed helpers among its tests. */
export function withHelpers(scope: Scope, files: ChangedFile[]): Scope {
  const helpers = files.flatMap(({ path, before, after }) =>
    (before ? isTestHelper(before) : after && HELPER_PATH.test(path)) ? path : [],
  );
  return helpers.length > 0
    ? { ...scope, tests: [...(scope.tests?.length ? scope.tests : allEcosystems("tests")), ...helpers] }
    : scope;
}
