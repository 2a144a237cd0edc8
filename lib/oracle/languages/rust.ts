import { type Language, MARKS_FOLDER } from "./language";
import {
  ancestors,
  type Edit,
  fieldOf,
  insertion,
  isComment,
  oneOf,
  outermost,
  partsOf,
  replacement,
  type Syntax,
  textOf,
} from "./syntax";

const isAttribute = oneOf("attribute_item inner_attribute_item");
const isItem = ({ type }: Syntax): boolean => type.endsWith("_item") && !type.endsWith("attribute_item");
const isType = oneOf("use_declaration extern_crate_declaration struct_item enum_item type_item associated_type");
const isLifetime = (node: Syntax): boolean =>
  oneOf("lifetime lifetime_parameter")(node) ||
  (oneOf("type_parameters type_arguments")(node) && partsOf(node).every(isLifetime));
const HARMLESS = /^#!?\[(derive|doc|inline|must_use|allow|warn|deny|forbid|expect|deprecated|cold|rustfmt|clippy)\b/;

/** The attributes and comments above an item are its siblings. */
function above(item: Syntax): Syntax[] {
  const siblings = item.parent?.children ?? [];
  const end = siblings.indexOf(item);
  const isLeading = (node: Syntax): boolean =>
    node.type === "attribute_item" || (isComment(node) && !fieldOf(node, "inner"));
  return siblings.slice(siblings.slice(0, end).findLastIndex((node) => !isLeading(node)) + 1, end);
}

const isForTests = (node: Syntax): boolean =>
  node.type === "attribute_item" && /^#\[(cfg\((all\()?test\b|(\w+::)?test\b)/.test(node.text.replace(/\s/g, ""));

const testsIn = (root: Syntax): Syntax[] =>
  partsOf(root).flatMap((item) =>
    !isAttribute(item) && above(item).some(isForTests) ? [...above(item).filter(isAttribute), item] : [],
  );

function defines(statement: Syntax): string[] {
  if (statement.type === "let_declaration") return [textOf(statement, "pattern")];
  if (statement.type === "impl_item") {
    return [
      `${textOf(statement, "trait")} for ${textOf(statement, "type")}`.replace(/'\w+,? ?/g, "").replaceAll("<>", ""),
    ];
  }
  const isNamed = (isItem(statement) || statement.type === "macro_definition") && fieldOf(statement, "name");
  return isNamed ? [textOf(statement, "name")] : [];
}

/** Each item's documentation, whose examples are tests, by the item's path. The file's own has the empty path. */
function documentation(root: Syntax): Map<string, { at: number; comments: Syntax[] }> {
  const tests = testsIn(root);
  const found = new Map([["", { at: 0, comments: root.children.filter((node) => fieldOf(node, "inner")) }]]);
  const visit = (list: Syntax | undefined, path: string): void => {
    for (const item of partsOf(list).filter((one) => defines(one).length > 0 && !tests.includes(one))) {
      const name = `${path}/${defines(item)}`;
      const comments = above(item).filter((node) => fieldOf(node, "outer"));
      found.set(name, { at: (above(item)[0] ?? item).start, comments });
      if (item.type !== "function_item") visit(fieldOf(item, "body"), name);
    }
  };
  visit(root, "");
  return found;
}

const linesOf = (nodes: Syntax[]): string => nodes.map(({ text }) => `${text.trimEnd()}\n`).join("");

function swap(root: Syntax, donor: Syntax): Edit[] {
  const donated = documentation(donor);
  const examples = [...documentation(root)].flatMap(([path, { at, comments }]) => {
    const [own, other] = [linesOf(comments), linesOf(donated.get(path)?.comments ?? comments)];
    if (own === other || !(own + other).includes("```")) return [];
    return [insertion(at, other), ...comments.map((comment) => replacement(comment, ""))];
  });
  const [own, other] = [testsIn(root), testsIn(donor)];
  if (linesOf(own) === linesOf(other)) return examples;
  const removed = own.flatMap((node) => [...above(node).filter(isComment), node]);
  return [...examples, ...removed.map((node) => replacement(node, "")), insertion(root.end, `\n${linesOf(other)}`)];
}

const skips = (node: Syntax): boolean => isAttribute(node) && /^#\[(ignore|should_panic)\b/.test(node.text);

const isConstant = (node: Syntax): boolean =>
  oneOf("const_item static_item const_block")(node) ||
  node.children.some((part) => part.type === "function_modifiers" && /\bconst\b/.test(part.text));

function usedNames(statement: Syntax): string[] {
  const last = (node: Syntax): string[] => {
    const inner = fieldOf(node, "alias") ?? fieldOf(node, "list") ?? fieldOf(node, "name");
    if (inner) return last(inner);
    return node.type === "use_list" ? partsOf(node).flatMap(last) : node.type === "identifier" ? [node.text] : [];
  };
  return statement.type === "use_declaration" ? last(fieldOf(statement, "argument") ?? statement) : [];
}

export const rust: Language = {
  grammars: { rs: "rust" },
  nothing: "",
  isBlock: oneOf("source_file block declaration_list"),
  runsInTurn: oneOf("block"),
  isFunction: oneOf("function_item"),
  isLiteral: oneOf("string_literal raw_string_literal char_literal integer_literal float_literal boolean_literal"),
  isInert: (node) =>
    isType(node) ||
    isLifetime(node) ||
    oneOf("empty_statement function_signature_item")(node) ||
    (node.type === "mod_item" && !fieldOf(node, "body")) ||
    (isAttribute(node) && HARMLESS.test(node.text)),
  imports: (statement) =>
    usedNames(statement).map((name) => ({
      name,
      from: textOf(statement, "argument").replace(/^(super|self)\b/, "crate"),
    })),
  defines,
  publishes: (statement) =>
    outermost(statement, oneOf("visibility_modifier"), (node) => node !== statement).some(({ text }) => text === "pub")
      ? [...defines(statement), ...usedNames(statement)]
      : [],
  mark: (id, at) =>
    ancestors(at).some(isConstant)
      ? null
      : `{ extern crate std; static RAN: std::sync::Once = std::sync::Once::new(); RAN.call_once(|| { if let Some(folder) = std::env::var_os("${MARKS_FOLDER}") { let _ = std::fs::create_dir(std::path::Path::new(&folder).join("${id}")); } }); }`,
  throws: 'if true { panic!("probe") }',
  tests: {
    isGroup: oneOf("mod_item"),
    skips,
    switchedOn: (node) => (skips(node) && node.text.startsWith("#[ignore") ? "" : undefined),
    isTable: (node) =>
      node.type === "array_expression" || (node.type === "token_tree" && textOf(node.parent, "macro") === "vec"),
    leaves: oneOf("return_expression continue_expression"),
    library: /^(pretty_assertions|proptest|quickcheck)\b/,
    inline: { in: testsIn, swap },
  },
};
