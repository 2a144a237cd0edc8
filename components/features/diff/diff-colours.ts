import { normalizeTokens, Prism } from "prism-react-renderer";
import type { DiffLine } from "./diff-files";

interface Piece {
  text: string;
  look?: string;
}

/** A grammar's patterns can take minutes over minified code. */
const LONGEST_LINE = 500;

/** Endings that Prism does not know by name. */
const languages: Record<string, string> = {
  mjs: "js",
  cjs: "js",
  mts: "ts",
  cts: "ts",
  rs: "rust",
  h: "cpp",
  cc: "cpp",
  hpp: "cpp",
  java: "clike",
  cs: "clike",
  scss: "css",
  vue: "html",
  svelte: "html",
};

/** None is red or green, which mean removed and added. */
const looks = Object.entries({
  "text-faint italic": ["comment", "prolog", "doctype"],
  "text-[light-dark(#0b5c99,#8cc8f5)]": ["string", "char", "regex", "attr-value", "url"],
  "text-[light-dark(#8032b8,#d2a3f7)]": ["keyword", "tag", "selector", "title", "atrule"],
  "text-accent": ["function", "class-name", "builtin", "attr-name", "property", "key"],
  "text-warn": ["number", "boolean", "constant"],
});

const lookOf = (types: string[]): string | undefined =>
  types.map((type) => looks.find(([, names]) => names.includes(type))?.[0]).findLast(Boolean);

/** Each side of each hunk is read as one text, so that a comment or a string of several lines keeps its colour. */
export function colourLines(path: string, lines: DiffLine[]): Map<DiffLine, Piece[]> {
  const coloured = new Map<DiffLine, Piece[]>();
  const ending = path.split(".").at(-1)?.toLowerCase() ?? "";
  const grammar = Prism.languages[languages[ending] ?? ending];
  if (typeof grammar !== "object") return coloured;
  const hunks: DiffLine[][] = [[]];
  for (const line of lines) {
    if (line.sign === "note") hunks.push([]);
    else if (line.text.length <= LONGEST_LINE && !line.text.includes("\r")) hunks.at(-1)?.push(line);
  }
  for (const side of hunks.flatMap((hunk) => ["+", "-"].map((other) => hunk.filter(({ sign }) => sign !== other)))) {
    const rows = normalizeTokens(Prism.tokenize(side.map(({ text }) => text).join("\n"), grammar));
    for (const [index, line] of side.entries()) {
      const tokens = (rows[index] ?? []).filter(({ empty }) => !empty);
      coloured.set(
        line,
        tokens.map(({ content, types }) => ({ text: content, look: lookOf(types) })),
      );
    }
  }
  return coloured;
}
