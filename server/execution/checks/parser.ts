import { createRequire } from "node:module";
import type * as TreeSitter from "@vscode/tree-sitter-wasm";
import { languageOf } from "@/lib/oracle/languages";
import type { Parse } from "@/lib/oracle/languages/language";
import type { Syntax } from "@/lib/oracle/languages/syntax";

/** Beyond these a file is generated, and would hold the server up or overflow its stack. */
const MOST_CHARS = 500_000;
const MOST_DEPTH = 300;

const load = createRequire(import.meta.url);
let runtime: Promise<typeof TreeSitter> | undefined;
const parsers = new Map<string, Promise<TreeSitter.Parser>>();

/** Nothing is loaded until the first file of a language is read. */
async function parserFor(grammar: string): Promise<TreeSitter.Parser> {
  const library: typeof TreeSitter = load("@vscode/tree-sitter-wasm");
  runtime ??= library.Parser.init().then(() => library);
  const { Parser, Language } = await runtime;
  const language = await Language.load(load.resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`));
  return new Parser().setLanguage(language);
}

/** Copies the tree out of WebAssembly's memory, which no garbage collector frees. */
function copy(cursor: TreeSitter.TreeCursor, source: string, parent: Syntax | null, depth: number): Syntax | null {
  const { nodeType: type, currentFieldName: field, nodeIsNamed: named, startIndex: start, endIndex: end } = cursor;
  const node: Syntax = { type, field, named, start, end, text: source.slice(start, end), parent, children: [] };
  if (!cursor.gotoFirstChild()) return node;
  do {
    const child = depth < MOST_DEPTH && copy(cursor, source, node, depth + 1);
    if (!child) return null;
    node.children.push(child);
  } while (cursor.gotoNextSibling());
  cursor.gotoParent();
  return node;
}

export const parse: Parse = async (path, text) => {
  const known = languageOf(path);
  if (!known || text === undefined || text.length > MOST_CHARS) return null;
  const { language, grammar } = known;
  const parser = parsers.get(grammar) ?? parserFor(grammar);
  parsers.set(grammar, parser);
  const tree = (await parser).parse(text);
  if (!tree) return null;
  const cursor = tree.walk();
  try {
    const root = copy(cursor, text, null, 0);
    return root && { path, text, language, root };
  } finally {
    cursor.delete();
    tree.delete();
  }
};
