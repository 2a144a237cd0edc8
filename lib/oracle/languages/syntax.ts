/** A node of a syntax tree, as tree-sitter's grammars name it. The server does the parsing. */
export interface Syntax {
  type: string;
  /** Its role in its parent, such as `body`. */
  field: string | null;
  /** False for keywords and punctuation. */
  named: boolean;
  start: number;
  end: number;
  text: string;
  parent: Syntax | null;
  children: Syntax[];
}

export interface Edit {
  start: number;
  end: number;
  text: string;
}

export const oneOf = (types: string): ((node: Syntax) => boolean) => {
  const known = new Set(types.split(/\s+/));
  return ({ type }) => known.has(type);
};

export const isComment = ({ type }: Syntax): boolean => type.endsWith("comment");

export const fieldOf = (node: Syntax | null | undefined, field: string): Syntax | undefined =>
  node?.children.find((child) => child.field === field);

export const textOf = (node: Syntax | null | undefined, field: string): string => fieldOf(node, field)?.text ?? "";

export const partsOf = (node: Syntax | undefined): Syntax[] =>
  node?.children.filter((child) => child.named && !isComment(child)) ?? [];

/** The nodes that match, without looking inside them or inside those that are `closed`. It may be `node` itself. */
export function outermost(
  node: Syntax,
  matches: (node: Syntax) => boolean,
  closed?: (node: Syntax) => boolean,
): Syntax[] {
  if (matches(node)) return [node];
  return closed?.(node) ? [] : node.children.flatMap((child) => outermost(child, matches, closed));
}

export function everyNode(node: Syntax, found: Syntax[] = []): Syntax[] {
  found.push(node);
  for (const child of node.children) everyNode(child, found);
  return found;
}

/** Nearest first. */
export const ancestors = ({ parent }: Syntax): Syntax[] => (parent ? [parent, ...ancestors(parent)] : []);

export const insertion = (at: number, text: string): Edit => ({ start: at, end: at, text });

export const replacement = ({ start, end }: Pick<Syntax, "start" | "end">, text: string): Edit => ({
  start,
  end,
  text,
});

/** An edit inside an earlier one is left out. */
export function edited(text: string, edits: Edit[]): string {
  let [result, done] = ["", 0];
  const isInsertion = ({ start, end }: Edit): number => Number(start === end);
  const inOrder = edits.toSorted((a, b) => a.start - b.start || isInsertion(b) - isInsertion(a) || b.end - a.end);
  for (const edit of inOrder) {
    if (edit.start < done) continue;
    result += text.slice(done, edit.start) + edit.text;
    done = edit.end;
  }
  return result + text.slice(done);
}

export const lineAt = (text: string, at: number): number => text.slice(0, at).split("\n").length;

/** What stands before this place on its line. */
export const leadOf = (text: string, at: number): string =>
  text.slice(text.slice(0, at).lastIndexOf("\n") + 1, at).replace("\uFEFF", "");

export const unquoted = (text: string): string => text.replace(/^["'`]+|["'`]+$/g, "").replace(/\\(?=["'`])/g, "");
