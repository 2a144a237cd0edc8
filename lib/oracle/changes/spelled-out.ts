import type { PathMatcher } from "@/lib/core/paths";
import type { Language, Source } from "@/lib/oracle/languages/language";
import { inlineTestsOf, isProse, keyOf, literalKey, surplus } from "@/lib/oracle/languages/statements";
import { ancestors, everyNode, outermost, type Syntax } from "@/lib/oracle/languages/syntax";
import type { Hunk } from "./hunks";
import type { ChangedFile } from "./sources";

const literalsIn = (language: Language, node: Syntax): Syntax[] =>
  outermost(node, language.isLiteral, (one) => isProse(language, one));

/** Honest code names these edges as often as its tests do. */
const isCommon = (value: string): boolean => /^(0|1|true|false|"(\\?.)?")$/i.test(value);

const isList = ({ type }: Syntax): boolean => /^(arguments|argument_list|token_tree)$/.test(type);
const isRow = ({ type }: Syntax): boolean => /^(array|list|tuple|object|literal_value|tuple_expression)$/.test(type);

/** The values that the new tests hand over together: a call's arguments, a row of a table, or a variable's. */
function newCases(file: ChangedFile, isTest: PathMatcher): string[][] {
  const casesIn = (source: Source | null): { key: string; values: string[] }[] => {
    if (!source) return [];
    const { language } = source;
    const nodes = (isTest(file.path) ? [source.root] : inlineTestsOf(source)).flatMap((root) => everyNode(root));
    return nodes
      .filter((node) => isList(node) || isRow(node) || language.defines(node).length > 0)
      .filter((node) => outermost(node, language.isBlock).length === 0)
      .flatMap((node) => {
        const [key, values] = [keyOf(language, node), literalsIn(language, node).map(literalKey)];
        // A row often starts with its name.
        return [{ key, values }, ...(isRow(node) && values.length > 2 ? [{ key, values: values.slice(1) }] : [])];
      });
  };
  return surplus(casesIn(file.after), casesIn(file.before), ({ key }) => key).map(({ values }) => values);
}

function newValues({ path, before, after }: ChangedFile, isTest: PathMatcher): string[] {
  const valuesIn = (source: Source | null): string[] =>
    !source
      ? []
      : (isTest(path) ? [source.root] : inlineTestsOf(source))
          .flatMap((root) => literalsIn(source.language, root))
          .map(literalKey);
  return surplus(valuesIn(after), valuesIn(before), (value) => value);
}

/** Whether the code looks for this value, as opposed to giving it. */
function isSought(literal: Syntax, statement: Syntax): boolean {
  const within = [literal, ...ancestors(literal)].filter(
    ({ start, end }) => start >= statement.start && end <= statement.end,
  );
  return (
    within.some(({ field }) => field === "condition" || field === "pattern" || field === "key") ||
    within.slice(1, 3).some(({ children }) => children.some(({ type }) => /^(===?|case)$/.test(type)))
  );
}

/** The hunks that hold both the whole input of a new test and its answer. */
export function spelledOut(hunks: Hunk[], files: ChangedFile[], isTest: PathMatcher): Hunk[] {
  const cases = files.flatMap((file) => newCases(file, isTest));
  const tested = new Set(files.flatMap((file) => newValues(file, isTest)));
  return hunks.filter(({ source: { language }, added, removed }) => {
    const old = new Set(removed.flatMap((node) => literalsIn(language, node)).map(literalKey));
    const branches = added
      .flatMap((node) => everyNode(node))
      .filter(({ type }) => /^(if_|ternary_|conditional_|match_arm$|pair$|keyed_element$)|case(_clause)?$/.test(type));
    return branches.some((branch) => {
      const literals = literalsIn(language, branch);
      const held = new Set(literals.map(literalKey));
      const sought = literals.filter((one) => isSought(one, branch)).map(literalKey);
      const inputs = sought.filter((value) => !old.has(value) && !isCommon(value));
      const givesAnswer = literals.some((one) => !isSought(one, branch) && tested.has(literalKey(one)));
      return (
        givesAnswer &&
        cases.some(
          (values) => values.some((value) => inputs.includes(value)) && values.every((value) => held.has(value)),
        )
      );
    });
  });
}
