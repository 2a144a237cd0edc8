import { type Language, MARKS_FOLDER } from "./language";
import { fieldOf, oneOf, partsOf, type Syntax, textOf } from "./syntax";

const isAnnotation = oneOf("annotation marker_annotation");

function defines(statement: Syntax): string[] {
  const variables = statement.children.filter(({ field }) => field === "declarator");
  const named = variables.length > 0 ? variables : statement.type.endsWith("_declaration") ? [statement] : [];
  return named.map((one) => textOf(one, "name")).filter(Boolean);
}

const skips = (node: Syntax): boolean => isAnnotation(node) && /(^|\.)(Disabled\w*|Ignore)$/.test(textOf(node, "name"));

export const java: Language = {
  grammars: { java: "java" },
  nothing: "",
  isBlock: oneOf("program block constructor_body class_body interface_body enum_body_declarations"),
  runsInTurn: oneOf("block constructor_body"),
  isFunction: oneOf("method_declaration constructor_declaration"),
  isLiteral: oneOf(
    "string_literal character_literal decimal_integer_literal decimal_floating_point_literal true false",
  ),
  isInert: (node) =>
    oneOf("import_declaration package_declaration")(node) ||
    (node.type === "method_declaration" && !fieldOf(node, "body")) ||
    (isAnnotation(node) && /^(Override|SuppressWarnings|Deprecated)$/.test(textOf(node, "name"))),
  imports(statement) {
    const [path] = statement.type === "import_declaration" ? partsOf(statement) : [];
    return path ? [{ name: textOf(path, "name"), from: textOf(path, "scope") }] : [];
  },
  defines,
  publishes: (statement) =>
    statement.children.find(oneOf("modifiers"))?.children.some(oneOf("public protected")) ? defines(statement) : [],
  // Nothing may come before a call of `super` or `this`.
  mark: (id, at) =>
    at.type === "explicit_constructor_invocation"
      ? null
      : `if (System.getenv("${MARKS_FOLDER}") != null && System.setProperty("loopboard.ran${id}", "") == null) new java.io.File(System.getenv("${MARKS_FOLDER}"), "${id}").mkdir()`,
  throws: 'if (true) throw new Error("probe")',
  tests: {
    isGroup: oneOf("class_declaration"),
    skips,
    switchedOn: (node) => (skips(node) ? "" : undefined),
    isTable: oneOf("element_value_array_initializer array_initializer"),
    leaves: oneOf("return_statement continue_statement"),
    library: /^org\.(junit|testng|assertj|hamcrest)\b/,
  },
};
