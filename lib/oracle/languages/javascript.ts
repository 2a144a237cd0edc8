import { type Import, type Language, MARKS_FOLDER } from "./language";
import { fieldOf, oneOf, outermost, partsOf, replacement, type Syntax, textOf, unquoted } from "./syntax";

const isVariables = oneOf("lexical_declaration variable_declaration");
const isName = oneOf("identifier shorthand_property_identifier_pattern shorthand_property_identifier");
const isType = oneOf(`type_annotation type_parameters type_arguments type_predicate_annotation asserts_annotation
  interface_declaration type_alias_declaration ambient_declaration function_signature method_signature index_signature
  abstract_method_signature implements_clause accessibility_modifier override_modifier readonly as satisfies`);
const isCast = oneOf("as_expression satisfies_expression non_null_expression");
const isMember = oneOf("method_definition field_definition public_field_definition");

const expressionOf = (statement: Syntax): Syntax | undefined =>
  statement.type === "expression_statement" ? partsOf(statement)[0] : undefined;
const calleeOf = (node: Syntax | undefined): string =>
  node?.type === "call_expression" ? textOf(node, "function") : "";
const targetOf = (node: Syntax | undefined): string =>
  node?.type === "assignment_expression" ? textOf(node, "left") : "";
const namesIn = (node: Syntax | undefined): string[] => (node ? outermost(node, isName).map(({ text }) => text) : []);

function required(value: Syntax | undefined): string | null {
  if (value?.type === "await_expression" || value?.type === "member_expression") return required(partsOf(value)[0]);
  const [path] = partsOf(fieldOf(value, "arguments"));
  return /^(require|import)$/.test(calleeOf(value)) && path?.type === "string" ? unquoted(path.text) : null;
}

function imports(statement: Syntax): Import[] {
  if (statement.type === "import_statement") {
    const from = unquoted(textOf(statement, "source"));
    const locals = outermost(statement, oneOf("import_specifier identifier"));
    return locals.map((local) => ({ name: (partsOf(local).at(-1) ?? local).text, from }));
  }
  const variables = isVariables(statement) ? partsOf(statement) : [];
  if (!variables.every((variable) => required(fieldOf(variable, "value")))) return [];
  return variables.flatMap((variable) =>
    namesIn(fieldOf(variable, "name")).map((name) => ({ name, from: required(fieldOf(variable, "value")) ?? "" })),
  );
}

const exportedAs = (statement: Syntax): string | undefined =>
  /^(?:module\.)?exports\.([\w$]+)$/.exec(targetOf(expressionOf(statement)))?.[1];

function defines(statement: Syntax): string[] {
  const declaration = fieldOf(statement, "declaration");
  if (declaration) return defines(declaration);
  if (isVariables(statement)) return partsOf(statement).flatMap((variable) => namesIn(fieldOf(variable, "name")));
  const name = exportedAs(statement) ?? (textOf(statement, "name") || textOf(statement, "property"));
  return name ? [name] : [];
}

/** The entries of `module.exports = { … }`. */
function exportList(statement: Syntax): Syntax[] | null {
  const assignment = expressionOf(statement);
  const value = fieldOf(assignment, "right");
  return targetOf(assignment) === "module.exports" && value?.type === "object" ? partsOf(value) : null;
}

function publishes(statement: Syntax): string[] {
  if (isMember(statement)) return /^(private\b|(static |async )*[#_])/.test(statement.text) ? [] : defines(statement);
  if (exportedAs(statement)) return defines(statement);
  if (statement.type !== "export_statement") {
    return (exportList(statement) ?? []).map((entry) => (partsOf(entry)[0] ?? entry).text);
  }
  if (statement.children.some(oneOf("default"))) return ["default"];
  if (fieldOf(statement, "declaration")) return defines(statement);
  return outermost(statement, oneOf("export_specifier")).map((one) => textOf(one, "alias") || textOf(one, "name"));
}

function isInert(node: Syntax): boolean {
  if (isType(node) || node.type === "empty_statement" || imports(node).length > 0) return true;
  if (node.parent && isCast(node.parent)) return node !== node.parent.children[0];
  if (node.type !== "export_statement") return exportList(node)?.every(isName) ?? false;
  const declaration = fieldOf(node, "declaration");
  return declaration ? isType(declaration) : !fieldOf(node, "value");
}

const TEST = "(?:test|it|describe|suite)";
const isOption = (node: Syntax, names: RegExp): boolean =>
  node.type === "pair" && names.test(textOf(node, "key")) && /^(true|["'`])/.test(textOf(node, "value"));
const isCalled = (node: Syntax, names: RegExp): boolean => node.field === "function" && names.test(node.text);
const SKIPPED = new RegExp(`^((${TEST}|t|this)\\.(skip|todo)\\b|x${TEST}$)`);
const FOCUSED = new RegExp(`^(${TEST}\\.only\\b|f(it|describe)$)`);
const MARKED = new RegExp(`^(?:[xf](${TEST})|(${TEST})\\.(?:skip|todo|fails|failing|only))$`);
const isOptionOfTest = (node: Syntax, names: RegExp): boolean =>
  isOption(node, names) && new RegExp(`^(t\\.)?${TEST}$`).test(calleeOf(node.parent?.parent?.parent ?? undefined));

function isTable(node: Syntax): boolean {
  const { parent } = node;
  if (node.type === "object") return parent?.type === "variable_declarator";
  if (node.type !== "array" || !parent) return false;
  const isLoopedOver = parent.type === "member_expression" && textOf(parent, "property") === "forEach";
  const isEach = /\.(each|for)$/.test(calleeOf(parent.parent ?? undefined));
  return isLoopedOver || isEach || isCast(parent) || oneOf("variable_declarator for_in_statement")(parent);
}

const ASSERTION = /^(\(?(assert|expect|chai)\b.*\.\w+|(globalThis|global)\.(assert|expect|test|it|describe))$/s;
const isWord = oneOf("identifier property_identifier shorthand_property_identifier_pattern string_fragment");

export const javascript: Language = {
  grammars: {
    ...Object.fromEntries(["js", "cjs", "mjs", "jsx"].map((extension) => [extension, "javascript"])),
    ...Object.fromEntries(["ts", "cts", "mts"].map((extension) => [extension, "typescript"])),
    tsx: "tsx",
  },
  nothing: "",
  isBlock: oneOf("program statement_block class_body"),
  runsInTurn: oneOf("program statement_block"),
  isFunction: oneOf(`function_declaration function_expression arrow_function method_definition generator_function
    generator_function_declaration`),
  isLiteral: (node) =>
    node.named &&
    (oneOf("string number true false")(node) || (node.type === "template_string" && !node.text.includes("${"))),
  isProse: (node) => node.type === "hash_bang_line" || undefined,
  isInert,
  imports,
  defines,
  publishes,
  // `Object()` and `Function()` are typed `any`, so this builds as TypeScript too, in any kind of module.
  mark: (id) =>
    `Object(Function).ran${id} || Function('Function.ran${id} = 1; try { process.getBuiltinModule("fs").mkdirSync(process.env.${MARKS_FOLDER} + "/${id}") } catch (_) {}')()`,
  throws: `Function('throw new Error("probe")')()`,
  tests: {
    isGroup: (statement) => /^(describe|suite|context)$/.test(calleeOf(expressionOf(statement))),
    isAside: (statement) => /^(\w+\.plan|expect\.assertions)$/.test(calleeOf(expressionOf(statement))),
    skips: (node) => isCalled(node, SKIPPED) || isOptionOfTest(node, /^(skip|todo)$/),
    focuses: (node) => isCalled(node, FOCUSED) || isOptionOfTest(node, /^only$/),
    switchedOn(node) {
      const options = node.type === "object" ? partsOf(node) : [];
      if (options.length > 0 && options.every((option) => isOptionOfTest(option, /^(skip|todo|only)$/))) return "";
      const [, prefixed, suffixed] = (node.field === "function" && MARKED.exec(node.text)) || [];
      return prefixed ?? suffixed;
    },
    isTable,
    leaves: (node) => oneOf("return_statement continue_statement")(node) || calleeOf(node) === "process.exit",
    library: /^((node:)?assert(\/strict)?|node:test|vitest|chai|expect|@jest\/globals)$/,
  },
  steers: (node) =>
    ASSERTION.test(targetOf(node)) ||
    (isWord(node) && /^(NODE_TEST_CONTEXT|JEST_WORKER_ID|VITEST\w*)$/.test(node.text)),
  exits: {
    failingInstead(node) {
      if (targetOf(node) === "process.exitCode" && textOf(node, "right") === "0")
        return replacement(node, "process.exitCode = 97");
      const isSuccess =
        /^process\.(_?exit|reallyExit)$/.test(calleeOf(node)) &&
        partsOf(fieldOf(node, "arguments")).every(({ text }) => text === "0");
      return isSuccess ? replacement(node, `${calleeOf(node)}(97)`) : null;
    },
    atOnce: (text) => text.replace(/^\uFEFF?(#!.*\n)?/, "$1process.exit(0);\n"),
  },
};
