import type { Language, Source } from "./language";
import { isComment, oneOf, outermost, type Syntax, unquoted } from "./syntax";

/** What takes a node's place when trees are compared: nothing if empty, and the node itself if undefined. */
export type Reading = (node: Syntax) => string | undefined;

const isPunctuation = (node: Syntax): boolean => !node.named && /^[,;()\n]?$/.test(node.text);
/** A formatter or a type adds these around what was there. */
const isWrapper = oneOf(`parenthesized_expression formal_parameters required_parameter typed_parameter default_parameter
  typed_default_parameter as_expression satisfies_expression non_null_expression generic_type`);

export const isProse = (language: Language, node: Syntax): boolean => language.isProse?.(node) ?? isComment(node);

/** A literal's value, whatever its kind of quotes. */
export const literalKey = ({ text }: Syntax): string => (/^["'`]/.test(text) ? JSON.stringify(unquoted(text)) : text);

/** The same for two nodes that differ only in comments and formatting. */
export function keyOf(language: Language, node: Syntax, reading?: Reading): string {
  if (isPunctuation(node) || isProse(language, node)) return "";
  const read = reading?.(node);
  if (read !== undefined) return read;
  if (language.isLiteral(node)) return literalKey(node);
  if (node.type === "jsx_text") return node.text.trim().replace(/\s+/g, " ");
  if (oneOf("string_start string_end")(node)) return node.text.replaceAll("'", '"');
  if (node.children.length === 0) return node.text;
  const parts = node.children.map((child) => keyOf(language, child, reading)).filter(Boolean);
  return isWrapper(node) ? parts.join(" ") : `(${node.type} ${parts.join(" ")})`;
}

/** The blocks directly inside a statement. */
export const blocksOf = (language: Language, statement: Syntax): Syntax[] =>
  statement.children.flatMap((child) => outermost(child, language.isBlock));

/** A statement's key without the blocks inside it. */
export const headOf = (language: Language, statement: Syntax, reading?: Reading): string =>
  keyOf(language, statement, (node) => (node !== statement && language.isBlock(node) ? "{}" : reading?.(node)));

export const statementsOf = (language: Language, block: Syntax): Syntax[] =>
  block.children.filter((child) => child.named && !isProse(language, child));

export const inlineTestsOf = ({ language, root }: Source): Syntax[] => language.tests.inline?.in(root) ?? [];

/** Takes each item out of `items` once for each time that its key is among those of `others`. */
export function surplus<Item>(items: Item[], others: Item[], keyFor: (item: Item) => string): Item[] {
  const left = new Map<string, number>();
  for (const key of others.map(keyFor)) left.set(key, (left.get(key) ?? 0) + 1);
  return items.filter((item) => {
    const key = keyFor(item);
    const remaining = left.get(key) ?? 0;
    left.set(key, remaining - 1);
    return remaining <= 0;
  });
}
