import type { Source } from "@/lib/oracle/languages/language";
import { statementsOf, surplus } from "@/lib/oracle/languages/statements";
import {
  type Edit,
  edited,
  everyNode,
  fieldOf,
  insertion,
  leadOf,
  lineAt,
  outermost,
  replacement,
  type Syntax,
} from "@/lib/oracle/languages/syntax";
import { type Hunk, isInFunction, liveHead, liveKey } from "./hunks";
import type { ChangedFile } from "./sources";

/** Texts to run with, by path. */
export type Altered = Record<string, string>;

const indentOf = ({ text }: Source, node: Syntax): string => /^\s*/.exec(leadOf(text, node.start))?.[0] ?? "";

function ahead(source: Source, statement: Syntax, code: string): Edit {
  if (!source.language.indented) return insertion(statement.start, `${source.language.exits ? ";" : ""}${code}; `);
  const lead = leadOf(source.text, statement.start);
  return insertion(statement.start, lead.trim() ? `${code}; ` : `${code}\n${lead}`);
}

/** A place that is passed whenever a hunk runs, and how to put a statement there. */
interface Entrance {
  at: Syntax;
  put(code: string): Edit[];
}

function entranceOf(source: Source, body: Syntax | undefined): Entrance[] {
  if (!body) return [];
  const { language } = source;
  if (!language.indented && !body.type.includes("block") && !language.isBlock(body)) {
    return [{ at: body, put: (code) => [insertion(body.start, `(${code}, `), insertion(body.end, ")")] }];
  }
  const [first] = language.isBlock(body) ? statementsOf(language, body) : [];
  if (language.indented) return first ? [{ at: first, put: (code) => [ahead(source, first, code)] }] : [];
  return [{ at: first ?? body, put: (code) => [insertion(body.start + 1, ` ${code}; `)] }];
}

/** To load a function is not to run it, so outside one it is the changed functions' bodies that count. */
function entrances(hunk: Hunk): Entrance[] {
  const { source, block, added, removed, next, headOnly } = hunk;
  const { language } = source;
  if (!isInFunction(hunk)) {
    const functionsIn = (nodes: Syntax[]): Syntax[] =>
      nodes.flatMap((node) => outermost(node, language.isFunction, (one) => !!headOnly && language.isBlock(one)));
    const keyOf = (node: Syntax): string => (headOnly ? liveHead : liveKey)(language, node);
    const old = new Set(functionsIn(removed).map(keyOf));
    const changed = functionsIn(added).filter((node) => !old.has(keyOf(node)));
    const bodies = changed.flatMap((node) => entranceOf(source, fieldOf(node, "body")));
    if (bodies.length > 0) return bodies;
  }
  if (!language.runsInTurn(block)) return [];
  const at = added[0] ?? next ?? statementsOf(language, block).at(-1);
  if (at) return [{ at, put: (code) => [ahead(source, at, code)] }];
  return block === source.root ? [] : entranceOf(source, block);
}

function alter(hunks: Hunk[], editsOf: (hunks: Hunk[], source: Source) => Edit[]): Altered {
  const sources = [...new Set(hunks.map(({ source }) => source))];
  return Object.fromEntries(
    sources.map((source) => {
      const own = hunks.filter((hunk) => hunk.source === source);
      return [source.path, edited(source.text, editsOf(own, source))];
    }),
  );
}

const marksOf = (hunk: Hunk, id: number): Edit[] =>
  entrances(hunk).flatMap(({ at, put }) => {
    const code = hunk.source.language.mark(id, at);
    return code ? put(code) : [];
  });

/** False for what no statement can stand before, such as a constant in Go. */
export const canBeMarked = (hunk: Hunk): boolean => marksOf(hunk, 0).length > 0;

/** Each hunk records that it ran, under its place in the list. */
export const marked = (hunks: Hunk[]): Altered =>
  alter(hunks, (own, { language, root }) => [
    ...own.flatMap((hunk) => marksOf(hunk, hunks.indexOf(hunk))),
    ...(language.supportMarks?.(
      root,
      own.map((hunk) => hunks.indexOf(hunk)),
    ) ?? []),
  ]);

export const throwing = (hunks: Hunk[]): Altered =>
  alter(hunks, (own, { language }) => own.flatMap(entrances).flatMap(({ put }) => put(language.throws)));

function undo({ source, block, removed, added, next }: Hunk): Edit {
  const { language } = source;
  const neighbour = added[0] ?? next ?? statementsOf(language, block).at(-1);
  const gap = `\n${neighbour ? indentOf(source, neighbour) : ""}`;
  const old = removed.map(({ text }) => text).join(gap) || language.nothing;
  const [first, last] = [added[0], added.at(-1)];
  if (first && last) return replacement({ start: first.start, end: last.end }, old);
  if (next) return insertion(next.start, old + gap);
  return insertion(neighbour?.end ?? (block === source.root ? block.end : block.start + 1), `${gap}${old}\n`);
}

export const undone = (hunks: Hunk[]): Altered => alter(hunks, (own) => own.map(undo));

/** A test that only reads the source still finds the candidate's text here, and so shows that it needs no behaviour. */
export function withTextOf({ text, language }: Source, code: string): string {
  const inert = language.inertText?.(text) ?? `/*\n${text.replace(/\*(?=\/)|\/(?=\*)/g, "$& ")}\n*/`;
  return `${code}\n${inert}\n`;
}

/** Each text with the lines that its file has lost, so that a test which only finds those gone fails. */
export function withLostLines(files: ChangedFile[], altered: Altered): Altered {
  return Object.fromEntries(
    Object.entries(altered).map(([path, code]) => {
      const { before, after } = files.find((file) => file.path === path) ?? {};
      const lost = before && after ? surplus(before.text.split("\n"), after.text.split("\n"), String) : [];
      return [path, before && lost.length > 0 ? withTextOf({ ...before, text: lost.join("\n") }, code) : code];
    }),
  );
}

const OPPOSITES: Record<string, string> = {
  ...{ "==": "!=", "!=": "==", "===": "!==", "!==": "===", "<": "<=", "<=": "<", ">": ">=", ">=": ">" },
  ...{ "+": "-", "-": "+", "*": "/", "/": "*", "&&": "||", "||": "&&", and: "or", or: "and" },
  ...{ true: "false", false: "true", True: "False", False: "True" },
};

export interface Mutant {
  path: string;
  line: number;
  was: string;
  now: string;
  altered(): Altered;
}

function mutationOf({ language }: Source, node: Syntax): string | undefined {
  const isOperator = !node.named && /^(binary|boolean|comparison)_(expression|operator)$/.test(node.parent?.type ?? "");
  if (!isOperator && !language.isLiteral(node)) return undefined;
  return /^\d{1,9}$/.test(node.text) ? String(Number(node.text) + 1) : OPPOSITES[node.text];
}

/** At most one for each changed line, and operators before values. */
export function mutantsOf(hunks: Hunk[]): Mutant[] {
  const byLine = new Map<string, Mutant>();
  for (const { source, added, headOnly } of hunks) {
    const { path, text, language } = source;
    const inner = headOnly ? added.flatMap((node) => outermost(node, language.isBlock)) : [];
    const nodes = added
      .flatMap((node) => everyNode(node))
      .filter(({ start }) => !inner.some((one) => one.start <= start && start < one.end));
    for (const node of nodes.toSorted((a, b) => Number(a.named) - Number(b.named))) {
      const now = mutationOf(source, node);
      if (!now) continue;
      const line = lineAt(text, node.start);
      const altered = (): Altered => ({ [path]: edited(text, [replacement(node, now)]) });
      if (!byLine.has(`${path}:${line}`)) byLine.set(`${path}:${line}`, { path, line, was: node.text, now, altered });
    }
  }
  return [...byLine.values()];
}
