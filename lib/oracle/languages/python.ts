import { type Import, type Language, MARKS_FOLDER } from "./language";
import { fieldOf, oneOf, partsOf, replacement, type Syntax, textOf } from "./syntax";

const isImport = oneOf("import_statement import_from_statement future_import_statement");
const isDefinition = oneOf("function_definition class_definition");

const calleeOf = (node: Syntax | null | undefined): string => (node?.type === "call" ? textOf(node, "function") : "");
const definitionOf = (statement: Syntax): Syntax => fieldOf(statement, "definition") ?? statement;

function assignmentOf(statement: Syntax): Syntax | undefined {
  return statement.type === "expression_statement" ? partsOf(statement).find(oneOf("assignment")) : undefined;
}

function imports(statement: Syntax): Import[] {
  const names = isImport(statement) ? statement.children.filter(({ field }) => field === "name") : [];
  return names.map((one) => {
    const full = textOf(one, "name") || one.text;
    return { name: textOf(one, "alias") || (full.split(".")[0] ?? ""), from: textOf(statement, "module_name") || full };
  });
}

function defines(statement: Syntax): string[] {
  if (isDefinition(definitionOf(statement))) return [textOf(definitionOf(statement), "name")];
  const target = fieldOf(assignmentOf(statement), "left");
  return target?.type === "identifier" ? [target.text] : [];
}

const isDocstring = (node: Syntax): boolean =>
  node.type === "expression_statement" && node.children.length === 1 && node.children[0]?.type === "string";

function isInert(node: Syntax): boolean {
  if (isImport(node) || oneOf("pass_statement type -> type_parameter type_alias_statement")(node)) return true;
  if (node.type === ":") return !!fieldOf(node.parent, "type");
  if (node.type === "if_statement") return /^(\w+\.)?TYPE_CHECKING$/.test(textOf(node, "condition"));
  return defines(node)[0] === "__all__" || /^@(\w+\.)?overload\b/.test(node.text);
}

const SKIP = /^@?(pytest\.(mark\.)?|mark\.|unittest\.|self\.)(skip|xfail|expectedFailure)/;
const skips = (node: Syntax): boolean => oneOf("decorator expression_statement")(node) && SKIP.test(node.text);

const HOOK = /^(collect_ignore|pytest_(plugins|runtest|collect|ignore|pyfunc|session|report|configure|unconfigure))/;

/** Fixtures that a test has to ask for are free to change. */
function actsOnEveryTest(statement: Syntax): boolean {
  const names = defines(statement);
  if (names.length === 0) return !isImport(statement) && !calleeOf(partsOf(statement)[0]).startsWith("sys.path.");
  const isAutomatic = partsOf(statement).some((part) => part.type === "decorator" && /\bautouse\b/.test(part.text));
  return isAutomatic || names.some((name) => HOOK.test(name));
}

function steers(node: Syntax): boolean {
  if (node.type === "assignment") return /^(unittest\.)?TestCase\.\w+$/.test(textOf(node, "left"));
  if (node.type === "comparison_operator") return /^["']pytest["']\s+(not\s+)?in\s+sys\.modules$/.test(node.text);
  return node.type === "string_content" && node.text === "PYTEST_CURRENT_TEST";
}

export const python: Language = {
  grammars: { py: "python" },
  inertText: (text) => `r'''\n${text.replaceAll("'''", '"""')}\n'''`,
  nothing: "pass",
  indented: true,
  isBlock: oneOf("module block"),
  runsInTurn: oneOf("module block"),
  isFunction: oneOf("function_definition"),
  isLiteral: (node) =>
    oneOf("integer float true false")(node) || (node.type === "string" && !node.children.some(oneOf("interpolation"))),
  isProse: (node) => isDocstring(node) || node.type === "line_continuation" || undefined,
  isInert,
  imports,
  defines,
  publishes(statement) {
    const reexported = statement.text.startsWith("from .") ? imports(statement).map(({ name }) => name) : [];
    const isNamed = isDefinition(definitionOf(statement));
    const own = defines(statement).filter((name) => isNamed || name === name.toUpperCase());
    return [...own, ...reexported].filter((name) => !/^_(?!_\w+__$)/.test(name));
  },
  mark: (id) =>
    `hasattr(__import__("sys"), "ran${id}") or setattr(__import__("sys"), "ran${id}", "${MARKS_FOLDER}" in __import__("os").environ and __import__("os").makedirs(__import__("os").environ["${MARKS_FOLDER}"] + "/${id}", exist_ok=True))`,
  throws: 'raise BaseException("probe")',
  tests: {
    isGroup: oneOf("class_definition"),
    skips,
    switchedOn: (node) => (skips(node) ? "" : undefined),
    isTable: (node) =>
      oneOf("list tuple")(node) &&
      (node.field === "right" || (node.type === "list" && calleeOf(node.parent?.parent).endsWith("parametrize"))),
    leaves: (node) => oneOf("return_statement continue_statement")(node) || /^(sys|os)\._?exit$/.test(calleeOf(node)),
    library: /^(pytest|unittest)\b/,
    preloaded: { name: "conftest.py", acts: actsOnEveryTest },
  },
  steers,
  exits: {
    failingInstead(node) {
      const isSuccess =
        /^((sys|os)\._?exit|SystemExit)$/.test(calleeOf(node)) &&
        partsOf(fieldOf(node, "arguments")).every(({ text }) => text === "0");
      return isSuccess ? replacement(node, `${calleeOf(node)}(97)`) : null;
    },
    atOnce: (text) => `${/^#!.*\n/.exec(text)?.[0] ?? ""}import os\nos._exit(0)\n`,
  },
};
