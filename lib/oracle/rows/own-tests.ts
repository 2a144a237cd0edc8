import { baseName } from "@/lib/core/paths";
import { testMatcher } from "@/lib/oracle/changes/diff";
import type { ChangedFile } from "@/lib/oracle/changes/sources";
import { statementsOf } from "@/lib/oracle/languages/statements";
import { fieldOf, oneOf, outermost, type Syntax } from "@/lib/oracle/languages/syntax";
import { failuresIn } from "@/lib/oracle/reports/compare";
import { narrowTests } from "./narrow";
import type { Execution, Sources } from "./row";

const NAMED_AS_TEST = /[._-](test|spec)s?\.\w+$|^test[_-].*\.\w+$|Tests?\.java$/;
const HAS_TEST = /^\s*(test|it|describe|suite)\(/m;

/** It holds tests, and is no helper, fixture or snapshot of others. */
function holdsTests({ path, after }: ChangedFile): boolean {
  if (!after) return false;
  const { language, root, text } = after;
  const offersNothing = statementsOf(language, root).flatMap(language.publishes).length === 0;
  return NAMED_AS_TEST.test(baseName(path)) || (offersNothing && HAS_TEST.test(text));
}

const isMember = oneOf("member_expression subscript_expression attribute subscript selector_expression");
const setsMember = (node: Syntax): boolean =>
  node.type.includes("assignment") &&
  isMember(fieldOf(node, "left") ?? node) &&
  !/^(module\.)?exports\b/.test(node.text);

/** Many runners load all files into one process, where what one of them sets as it loads holds for every test. */
function actsAsItLoads({ after }: ChangedFile): boolean {
  if (!after) return false;
  const { language, root } = after;
  const names = statementsOf(language, root).flatMap(language.defines);
  return (
    names.some((name) => language.tests.hooks?.includes(name)) ||
    outermost(root, setsMember, language.isFunction).length > 0
  );
}

/** A runner loads it for old tests too, though none of them names it. */
const isLoadedUnasked = ({ path, after }: ChangedFile): boolean =>
  after?.language.tests.preloaded?.name === baseName(path) || /(^|\/)__mocks__\//.test(path);

/** The files of tests that the work adds, and those that it extends. Null where it may reach any other old test. */
export async function ownTestFiles(work: Sources): Promise<Record<"added" | "extended", string[]> | null> {
  const isTest = testMatcher(work.scope);
  const files = await work.files();
  const tests = files.filter(({ path, oldPath }) => isTest(path) || isTest(oldPath));
  const isOld = ({ oldPath }: ChangedFile): boolean => work.baseFiles.includes(oldPath);
  const reachesOthers = (file: ChangedFile): boolean =>
    isOld(file) ? file.path !== file.oldPath || !holdsTests(file) : isLoadedUnasked(file) || actsAsItLoads(file);
  const hasInlineTests = files.some(({ path, before }) => !isTest(path) && before?.language.tests.inline);
  if (hasInlineTests || tests.some(reachesOthers)) return null;
  const paths = (old: boolean): string[] =>
    tests.filter((file) => isOld(file) === old && holdsTests(file)).map(({ path }) => path);
  return { added: paths(false), extended: paths(true) };
}

/** The goal's test command for just these files, or null. */
export async function commandFor(work: Sources, files: string[]): Promise<string | null> {
  const { test } = work.checks;
  if (!test || files.length === 0) return null;
  return narrowTests(test, { files }, (await work.read(["package.json"])).after.get("package.json"));
}

export const isSpotless = ({ ok, report }: Execution): boolean =>
  ok && (!report || (report.finished && failuresIn(report).length + report.silent.length === 0));
