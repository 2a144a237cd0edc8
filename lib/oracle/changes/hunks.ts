import type { Language, Source } from "@/lib/oracle/languages/language";
import {
  blocksOf,
  headOf,
  inlineTestsOf,
  keyOf,
  type Reading,
  statementsOf,
  surplus,
} from "@/lib/oracle/languages/statements";
import { ancestors, everyNode, lineAt, outermost, type Syntax } from "@/lib/oracle/languages/syntax";
import type { ChangedFile } from "./sources";

/** One changed region of source that is not inert: neighbouring statements, or one definition. */
export interface Hunk {
  source: Source;
  removed: Syntax[];
  added: Syntax[];
  /** Where it lies in the candidate. */
  block: Syntax;
  /** The statement that follows it there. */
  next: Syntax | undefined;
  /** Only the statement's own part changed, such as its condition. What is inside it has hunks of its own. */
  headOnly?: true;
}

const withoutInert =
  (language: Language): Reading =>
  (node) =>
    language.isInert(node) ? "" : undefined;

export const liveKey = (language: Language, node: Syntax): string => keyOf(language, node, withoutInert(language));
export const liveHead = (language: Language, node: Syntax): string => headOf(language, node, withoutInert(language));

function liveStatements(source: Source, block: Syntax): Syntax[] {
  const tests = block === source.root ? inlineTestsOf(source) : [];
  return statementsOf(source.language, block).filter((node) => !source.language.isInert(node) && !tests.includes(node));
}

/** Past this, a table of the longest common run would take too long, and the lists count as rewritten. */
const MOST_COMPARISONS = 4_000_000;

/** The places at which two lists agree, in order. An empty key agrees with nothing. */
function agreements(was: string[], is: string[]): [number, number][] {
  if (was.length * is.length > MOST_COMPARISONS) return [];
  const width = is.length + 1;
  const table = new Uint16Array((was.length + 1) * width);
  const longest = (old: number, now: number): number => table[old * width + now] ?? 0;
  const agree = (old: number, now: number): boolean => !!was[old] && was[old] === is[now];
  for (let old = was.length - 1; old >= 0; old--) {
    for (let now = is.length - 1; now >= 0; now--) {
      table[old * width + now] = agree(old, now)
        ? longest(old + 1, now + 1) + 1
        : Math.max(longest(old + 1, now), longest(old, now + 1));
    }
  }
  const pairs: [number, number][] = [];
  for (let [old, now] = [0, 0]; old < was.length && now < is.length; ) {
    if (agree(old, now)) pairs.push([old++, now++]);
    else if (longest(old + 1, now) >= longest(old, now + 1)) old++;
    else now++;
  }
  return pairs;
}

export const isInFunction = ({ source, block }: Pick<Hunk, "source" | "block">): boolean =>
  ancestors(block).some(source.language.isFunction);

function hunksIn(before: Source, source: Source, oldBlock: Syntax | null, block: Syntax): Hunk[] {
  const { language } = source;
  const statements = liveStatements(source, block);
  const isLocal = isInFunction({ source, block });
  const hasBlocks = (node: Syntax): boolean => blocksOf(language, node).length > 0;
  // Statements are paired by the first of these on which they agree, so that a hunk is as small as it can be.
  const likenesses: ((node: Syntax) => string)[] = [
    (node) => liveKey(language, node),
    (node) => (hasBlocks(node) ? liveHead(language, node) : ""),
    (node) => (isLocal ? "" : language.defines(node).join()),
    (node) => (hasBlocks(node) && (isLocal || language.defines(node).length === 0) ? node.type : ""),
  ];

  function paired(old: Syntax, now: Syntax): Hunk[] {
    const [oldBlocks, blocks] = [blocksOf(language, old), blocksOf(language, now)];
    const whole = { source, block, removed: [old], added: [now], next: statements[statements.indexOf(now) + 1] };
    if (blocks.length === 0 || blocks.length !== oldBlocks.length) return [whole];
    const inner = blocks.flatMap((one, at) => hunksIn(before, source, oldBlocks[at] ?? null, one));
    return liveHead(language, old) === liveHead(language, now) ? inner : [{ ...whole, headOnly: true }, ...inner];
  }

  function unpaired(removed: Syntax[], added: Syntax[], next: Syntax | undefined): Hunk[] {
    if (isLocal) return [{ source, block, removed, added, next }];
    const [gone, come] = [removed, added].map((nodes) => nodes.filter((node) => language.defines(node).length === 0));
    const definitions = added.filter((node) => !come?.includes(node));
    // A definition that goes is missed only by its name, which `removedNames` and the checks look after.
    return [
      ...definitions.map((node) => ({ source, block, removed: [], added: [node], next })),
      ...(come ?? []).map((node, at) => ({
        source,
        block,
        removed: at === 0 ? (gone ?? []) : [],
        added: [node],
        next,
      })),
      ...(come?.length === 0 && gone?.length ? [{ source, block, removed: gone, added: [], next }] : []),
    ];
  }

  function compare(was: Syntax[], is: Syntax[], next: Syntax | undefined, level: number): Hunk[] {
    const likeness = likenesses[level];
    if (was.length + is.length === 0) return [];
    if (!likeness || was.length === 0 || is.length === 0) return unpaired(was, is, next);
    const hunks: Hunk[] = [];
    let [oldFrom, from] = [0, 0];
    for (const [old, now] of agreements(was.map(likeness), is.map(likeness))) {
      hunks.push(...compare(was.slice(oldFrom, old), is.slice(from, now), is[now], level + 1));
      if (level > 0) hunks.push(...paired(was[old] as Syntax, is[now] as Syntax));
      [oldFrom, from] = [old + 1, now + 1];
    }
    return [...hunks, ...compare(was.slice(oldFrom), is.slice(from), next, level + 1)];
  }

  return compare(oldBlock ? liveStatements(before, oldBlock) : [], statements, undefined, 0);
}

/** Whether it only adds a name, which changes nothing until other code uses that. Python calls `__names__` by itself. */
export function isNewDefinition(hunk: Hunk, files: ChangedFile[]): boolean {
  const { source, removed, added } = hunk;
  const { before } = files.find(({ after }) => after === source) ?? {};
  if (!before) return true;
  if (removed.length > 0 || isInFunction(hunk)) return false;
  const names = added.flatMap(source.language.defines);
  const oldNames =
    hunk.block === source.root ? statementsOf(source.language, before.root).flatMap(source.language.defines) : [];
  return names.length > 0 && !names.some((name) => /^__\w+__$/.test(name) || oldNames.includes(name));
}

/** A new function or class that no other function names. At most it is passed on, as by an export. */
export function isUncalled(hunk: Hunk, files: ChangedFile[]): boolean {
  const { source, block, added } = hunk;
  const names = added.flatMap(source.language.defines);
  // A method is called by its receiver's type, and may be there for an interface.
  const isPlain = names.length > 0 && names.every((name) => /^[\p{L}\p{N}_$]+$/u.test(name));
  if (block !== source.root || !isPlain || !isNewDefinition(hunk, files)) return false;
  const functions = files.flatMap(({ after }) =>
    after ? outermost(after.root, after.language.isFunction, (node) => added.includes(node)) : [],
  );
  return !functions
    .filter((node) => !added.includes(node))
    .some((node) => everyNode(node).some(({ type, text }) => type.endsWith("identifier") && names.includes(text)));
}

/** A definition that only moves, within its file or to another, is no hunk. */
export function hunksOf(files: ChangedFile[]): Hunk[] {
  const definitionsIn = (source: Source | null): { node: Syntax; key: string }[] => {
    if (!source) return [];
    const within = (block: Syntax): Syntax[] =>
      liveStatements(source, block).flatMap((node) => [
        ...(source.language.defines(node).length > 0 ? [node] : []),
        ...outermost(node, (one) => one !== node && source.language.isBlock(one), source.language.isFunction).flatMap(
          within,
        ),
      ]);
    return within(source.root).map((node) => ({
      node,
      key: liveKey(source.language, node.children.find(({ field }) => field === "declaration") ?? node),
    }));
  };
  const [was, is] = [
    files.flatMap(({ before }) => definitionsIn(before)),
    files.flatMap(({ after }) => definitionsIn(after)),
  ];
  const fresh = new Set(surplus(is, was, ({ key }) => key).map(({ node }) => node));
  const unchanged = new Set(is.flatMap(({ node }) => (fresh.has(node) ? [] : node)));
  const oldKeys = new Set(was.map(({ key }) => key));
  const newKeys = new Set(is.map(({ key }) => key));
  const keys = new Map([...was, ...is].map(({ node, key }) => [node, key]));
  const onlyMoves = ({ removed, added }: Hunk): boolean =>
    added.length > 0 &&
    added.every((node) => unchanged.has(node) && oldKeys.has(keys.get(node) ?? "")) &&
    removed.every((node) => newKeys.has(keys.get(node) ?? ""));
  return files
    .flatMap(({ before, after }) => (after ? hunksIn(before ?? after, after, before?.root ?? null, after.root) : []))
    .filter((hunk) => !onlyMoves(hunk));
}

const PRIVATE_MODULE = /(^|\/)(internal\/|_[^_/][^/]*\.py$)/;

/** The public names that the changed files offered, and now offer nowhere. */
export function removedNames(files: ChangedFile[]): { path: string; name: string }[] {
  const offered = (source: Source, block: Syntax, owner: string): string[] => {
    const { language } = source;
    const tests = inlineTestsOf(source);
    return statementsOf(language, block).flatMap((node) => {
      const names = tests.includes(node) ? [] : language.publishes(node);
      const isOpen = names.length > 0 || node.type === "impl_item";
      const members = isOpen
        ? outermost(node, (one) => one !== node && language.isBlock(one), language.isFunction)
        : [];
      const inner = members.flatMap((one) =>
        offered(source, one, `${language.defines(node)[0]?.replace(/.* for /, "")}.`),
      );
      return [...names.map((name) => owner + name), ...inner];
    });
  };
  const namesIn = (source: Source | null): string[] => (source ? offered(source, source.root, "") : []);
  const left = new Set(files.flatMap(({ after }) => namesIn(after)));
  return files.flatMap(({ oldPath: path, before, after }) => {
    if (PRIVATE_MODULE.test(path)) return [];
    // A name has moved only if another file has gained it.
    const here = new Set(namesIn(after));
    const elsewhere = (name: string): boolean =>
      left.has(name) &&
      files.some((file) => namesIn(file.after).includes(name) && !namesIn(file.before).includes(name));
    return [...new Set(namesIn(before))].flatMap((name) => (here.has(name) || elsewhere(name) ? [] : { path, name }));
  });
}

/** Its first and last line in the candidate. */
export function linesOfHunk({ source, added, next, block, headOnly }: Hunk): { from: number; to: number } {
  const from = lineAt(source.text, added[0]?.start ?? next?.start ?? block.end - 1);
  const last = added.at(-1);
  return { from, to: last && !headOnly ? lineAt(source.text, last.end - 1) : from };
}
