import { withoutByteOrderMark } from "@/lib/core/json";
import type { PathMatcher } from "@/lib/core/paths";
import type { Import, Source } from "@/lib/oracle/languages/language";
import {
  blocksOf,
  headOf,
  inlineTestsOf,
  keyOf,
  type Reading,
  statementsOf,
  surplus,
} from "@/lib/oracle/languages/statements";
import { everyNode, outermost, partsOf, type Syntax } from "@/lib/oracle/languages/syntax";
import { fromRoot } from "./diff";
import type { ChangedFile } from "./sources";

/** One statement of a test file. */
interface Step {
  source: Source;
  node: Syntax;
  /** Its own key, after those of the statements around it. So one that is put inside `if (false)` is another. */
  key: string;
  parent: Step | null;
}

export interface Weakening {
  /** Old statements, and rows of tables, that are in none of the new files. */
  lost: { path: string; line: string }[];
  /** Added code that keeps old tests from running, or from asserting. */
  switchedOff: string[];
}

const firstLine = ({ text }: Syntax): string => text.split("\n", 1)[0]?.trim() ?? "";

/** A lifted skip or a longer table leaves a statement as it was. Added skips and lost rows are looked for apart. */
function readingOf({ language }: Source): Reading {
  const { switchedOn, isTable } = language.tests;
  return (node) => (language.isInert(node) ? "" : isTable(node) ? "[]" : switchedOn?.(node));
}

function stepsOf(source: Source, statements: Syntax[], parent: Step | null = null): Step[] {
  const { language } = source;
  const reading = readingOf(source);
  return statements.flatMap((node): Step[] => {
    const inner = (around: Step | null): Step[] =>
      blocksOf(language, node).flatMap((block) => stepsOf(source, statementsOf(language, block), around));
    if (language.tests.isGroup(node)) return inner(parent);
    if (language.tests.isAside?.(node)) return [];
    // Python wraps a decorated definition, which is the same test once its only decorator has gone.
    const definition = node.children.find(({ field }) => field === "definition");
    if (definition) {
      const owner = `${parent?.key ?? ""}\n${language.defines(node)}`;
      const decorators = stepsOf(source, partsOf(node).slice(0, -1), parent);
      return [...decorators.map((one) => ({ ...one, key: owner + one.key })), ...stepsOf(source, [definition], parent)];
    }
    const own = headOf(language, node, reading);
    if (!own) return [];
    const step = { source, node, key: `${parent?.key ?? ""}\n${own}`, parent };
    const tables = outermost(node, language.tests.isTable, (one) => one !== node && language.isBlock(one));
    const rows = tables
      .flatMap(partsOf)
      .map((row) => ({ source, node: row, key: `${step.key}\nrow ${keyOf(language, row)}`, parent: step }));
    return [step, ...rows, ...inner(step)];
  });
}

const keyOfStep = ({ key }: Step): string => key;

/** An added way out of an old function, with old statements after it. */
function earlyExits(added: Step[], kept: Step[]): Syntax[] {
  return added.flatMap(({ source: { language }, node, parent }) => {
    const isFollowed = parent && kept.some((old) => old.node.parent === node.parent && old.node.start > node.start);
    if (!isFollowed || language.tests.isTable(node.parent ?? node)) return [];
    return outermost(node, language.tests.leaves, language.isFunction).length > 0 ? node : [];
  });
}

/** Imports from one package, or from the product's own files, are alike: the run of the old tests covers those. */
function originOf({ from }: Import, path: string, isTest: PathMatcher, moved: (path: string) => string): string {
  if (/^\.\.?(\/|$)/.test(from)) {
    const target = moved(fromRoot(path.replace(/\/?[^/]*$/, "") || ".", from).replace(/^\.\//, ""));
    return isTest(target) ? target.replace(/\.\w+$/, "") : "";
  }
  const parts = from.replace(/^node:/, "").split("/");
  if (/^[@~#]$/.test(parts[0] ?? "")) return "";
  if (parts.length > 1 && /^@|\./.test(parts[0] ?? "")) return parts.slice(0, 3).join("/");
  return /(^|[._])(test|helper)/.test(from) && parts.length === 1
    ? (parts[0] ?? "")
    : (parts[0]?.split(/[.:]/)[0] ?? "");
}

const ASSERTS = /^(assert\w*|expect|should|test|it|describe)$/;

/** Names that old tests rely on, and that now stand for something else. */
function rebound(file: ChangedFile, added: Step[], files: ChangedFile[], isTest: PathMatcher): Syntax[] {
  const { before, after } = file;
  if (!before || !after) return [];
  const { language } = after;
  const [was, is] = [statementsOf(language, before.root), statementsOf(language, after.root)];
  const moved = (path: string): string => files.find(({ oldPath }) => oldPath === path)?.path ?? path;
  const origins = new Map(
    was.flatMap(language.imports).map((one) => [one.name, originOf(one, before.path, isTest, moved)]),
  );
  const used = new Set(everyNode(before.root).flatMap(({ type, text }) => (type === "identifier" ? text : [])));
  const ownNames = was.flatMap(language.defines);
  const imported = everyNode(after.root).filter((statement) =>
    language.imports(statement).some((one) => {
      const [old, origin] = [origins.get(one.name), originOf(one, after.path, isTest, (path) => path)];
      if (old !== undefined) return old !== origin && (old !== "" || isTest(origin)) && was.every(isOther(statement));
      const isRelied = ownNames.includes(one.name) || (ASSERTS.test(one.name) && used.has(one.name));
      return isRelied && ASSERTS.test(one.name) && !language.tests.library.test(one.from);
    }),
  );
  const defined = added.filter(({ source, node, parent }) => {
    if (source !== after || added.includes(parent as Step)) return false;
    const isTopLevel = is.some((statement) => statement === node || statement === node.parent);
    const shadows = (name: string): boolean =>
      (ASSERTS.test(name) && used.has(name) && (isTopLevel || !!parent)) ||
      ((isTopLevel || !!parent) && origins.has(name)) ||
      (isTopLevel && ownNames.includes(name) && is.flatMap(language.defines).filter((one) => one === name).length > 1);
    return language.defines(node).some((name) => name !== "_" && name !== "init" && shadows(name));
  });
  return [...imported, ...defined.map(({ node }) => node)];
}

const isOther = (statement: Syntax) => (old: Syntax) => old.text !== statement.text;

/** Of a file that no parser reads, such as a snapshot: its lines, less spaces, the kind of quotes and a last comma. */
function lostText(files: ChangedFile[]): Weakening["lost"] {
  const linesOf = (path: string, text = ""): Weakening["lost"] =>
    withoutByteOrderMark(text)
      .split("\n")
      .flatMap((line) => (line.trim() ? { path, line: line.trim() } : []));
  return surplus(
    files.flatMap(({ oldPath, oldText }) => linesOf(oldPath, oldText)),
    files.flatMap(({ path, newText }) => linesOf(path, newText)),
    ({ line }) => line.replace(/\s+|[,;]$/g, "").replaceAll("'", '"'),
  );
}

/** What the work does to old tests. A report shows skipped tests exactly, so those count only without one. */
export function weakening(changed: ChangedFile[], isTest: PathMatcher, hasReport: boolean): Weakening {
  const testsIn = (source: Source | null): Syntax[] =>
    !source ? [] : isTest(source.path) ? statementsOf(source.language, source.root) : inlineTestsOf(source);
  const stepsIn = (side: "before" | "after"): Step[] =>
    changed.flatMap(({ [side]: source }) => (source ? stepsOf(source, testsIn(source)) : []));
  const [was, is] = [stepsIn("before"), stepsIn("after")];
  const lost = new Set(surplus(was, is, keyOfStep));
  const added = surplus(is, was, keyOfStep);
  const oldKeys = new Set(was.map(keyOfStep));

  const marksIn = (side: "before" | "after"): Syntax[] =>
    changed.flatMap(({ [side]: source }) => {
      const { focuses, skips } = source?.language.tests ?? {};
      const isMark = (node: Syntax): boolean =>
        !!(focuses?.(node) || (!hasReport && skips?.(node)) || (source?.language.steers?.(node) && isAssignment(node)));
      return testsIn(source).flatMap((statement) => outermost(statement, isMark));
    });
  const marks = surplus(marksIn("after"), marksIn("before"), ({ text }) => text.replace(/[\s"']/g, ""));
  const testFiles = changed.filter(({ path, oldPath }) => isTest(path) || isTest(oldPath));
  const switchedOff = [
    ...marks.map((node) => (node.field === "function" && node.parent) || node),
    ...earlyExits(
      added,
      is.filter(({ key }) => oldKeys.has(key)),
    ),
    ...testFiles.flatMap((file) => rebound(file, added, changed, isTest)),
  ];
  return {
    lost: [
      ...[...lost]
        .filter(({ parent }) => !parent || !lost.has(parent))
        .map(({ source, node }) => ({ path: source.path, line: firstLine(node) })),
      ...lostText(testFiles.filter(({ before, after }) => !before && !after)),
    ],
    switchedOff: switchedOff.map(firstLine),
  };
}

const isAssignment = ({ type }: Syntax): boolean => type.startsWith("assignment");
