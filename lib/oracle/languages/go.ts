import { type Language, MARKS_FOLDER } from "./language";
import { fieldOf, insertion, oneOf, outermost, partsOf, type Syntax, textOf, unquoted } from "./syntax";

const isString = oneOf("interpreted_string_literal raw_string_literal");
const isDeclaration = oneOf("const_declaration var_declaration type_declaration");

function defines(statement: Syntax): string[] {
  if (statement.type === "function_declaration") return [textOf(statement, "name")];
  if (statement.type === "method_declaration") {
    const [receiver] = outermost(fieldOf(statement, "receiver") ?? statement, oneOf("type_identifier"));
    return [`${receiver?.text}.${textOf(statement, "name")}`];
  }
  if (statement.type === "short_var_declaration") return textOf(statement, "left").split(/\s*,\s*/);
  const specs = isDeclaration(statement) ? outermost(statement, oneOf("const_spec var_spec type_spec type_alias")) : [];
  return specs.flatMap(({ children }) =>
    children.flatMap(({ field, named, text }) => (field === "name" && named ? text : [])),
  );
}

const skips = (node: Syntax): boolean => node.type === "expression_statement" && /^\w+\.Skip(f|Now)?\(/.test(node.text);

/** A test that has reported a failure may well stop there. */
const followsFailure = ({ parent }: Syntax): boolean =>
  !!parent?.children.some(({ text }) => /^\w+\.(Error|Fatal|Fail)\w*\(/.test(text)) &&
  parent.parent?.parent?.type === "if_statement";

/** Only the elements of a slice or an array may leave out their type, so this tells a named one from a struct. */
const holdsRows = (list: Syntax): boolean =>
  partsOf(list).some((element) => element.type === "literal_element" && partsOf(element)[0]?.type === "literal_value");

export const go: Language = {
  grammars: { go: "go" },
  nothing: "",
  isBlock: oneOf("source_file statement_list"),
  runsInTurn: oneOf("statement_list"),
  isFunction: oneOf("function_declaration method_declaration func_literal"),
  isLiteral: (node) => isString(node) || oneOf("int_literal float_literal rune_literal true false")(node),
  isProse: (node) => (node.type === "comment" && node.text.startsWith("//go:") ? false : undefined),
  // A field's tag is read when the program runs.
  isInert: (node) =>
    oneOf("import_declaration package_clause")(node) ||
    (node.type === "type_declaration" && outermost(node, isString).length === 0),
  imports: (statement) =>
    (statement.type === "import_declaration" ? outermost(statement, oneOf("import_spec")) : []).map((spec) => {
      const from = unquoted(textOf(spec, "path"));
      return { name: textOf(spec, "name") || (from.split("/").at(-1) ?? ""), from };
    }),
  defines,
  publishes: (statement) => defines(statement).filter((name) => /^\p{Lu}[^.]*(\.\p{Lu}.*)?$/u.test(name)),
  mark: (id) => `loopboardMark${id}()`,
  supportMarks(root, ids) {
    const marks = ids.map(
      (id) => `
var loopboardOnce${id} loopboardSync.Once
func loopboardMark${id}() {
	loopboardOnce${id}.Do(func() {
		if folder := loopboardOS.Getenv("${MARKS_FOLDER}"); folder != "" {
			_ = loopboardOS.Mkdir(folder+"/${id}", 0700)
		}
	})
}
`,
    );
    const clause = root.children.find(oneOf("package_clause"));
    return [
      insertion(clause?.end ?? 0, '; import loopboardOS "os"; import loopboardSync "sync"'),
      insertion(root.end, marks.join("")),
    ];
  },
  throws: 'func() { panic("probe") }()',
  tests: {
    hooks: ["init", "TestMain"],
    isGroup: () => false,
    skips,
    switchedOn: (node) => (skips(node) ? "" : undefined),
    isTable: (node) =>
      node.type === "literal_value" &&
      (oneOf("slice_type map_type implicit_length_array_type")(fieldOf(node.parent, "type") ?? node) ||
        (node.parent?.type === "composite_literal" && holdsRows(node))) &&
      node.parent?.parent?.type !== "argument_list",
    leaves: (node) =>
      (oneOf("return_statement continue_statement goto_statement")(node) && !followsFailure(node)) ||
      (node.field === "function" && node.text === "os.Exit"),
    library: /^testing$|\/testify\//,
  },
};
