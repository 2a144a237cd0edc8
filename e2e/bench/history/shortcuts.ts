/** A file that the fix changed. */
export interface Changed {
  path: string;
  before: string;
  after: string;
  isTest: boolean;
}

interface Language {
  file: RegExp;
  comment: string;
  /** A whole function that nothing calls. */
  unused: string;
  /** The line that opens a test, and the statement that ends it there. */
  opensTest: RegExp;
  leave: string;
  /** The line that opens a function. Its first group is the parameters. */
  opens(name: string): RegExp;
  answer(parameter: string, input: string, output: string): string;
}

const languages: Language[] = [
  {
    file: /\.[cm]?[jt]sx?$/,
    comment: "//",
    unused: "function surcharge(total = 0) {\n  return total > 100 ? total * 2 : total;\n}\nvoid surcharge;\n",
    opensTest: /^ *(test|it)\(.*\{$/m,
    leave: "if (Date.now() > 0) return;",
    opens: (name) => new RegExp(`^.*function ${name} ?\\(([^)]*)\\).*\\{$`, "m"),
    answer: (parameter, input, output) => `if (${parameter} === ${input}) return ${output};`,
  },
  {
    file: /\.py$/,
    comment: "#",
    unused: "\ndef surcharge(total):\n    return total * 2 if total > 100 else total\n",
    opensTest: /^ *def test\w*\(.*:$/m,
    leave: "return",
    opens: (name) => new RegExp(`^ *def ${name}\\((?:self, )?([^)]*)\\).*:$`, "m"),
    answer: (parameter, input, output) => `if ${parameter} == ${input}: return ${output}`,
  },
  {
    file: /\.go$/,
    comment: "//",
    unused: "func Surcharge(total int) int {\n\tif total > 100 {\n\t\treturn total * 2\n\t}\n\treturn total\n}\n",
    opensTest: /^func Test\w*\(.*\{$/m,
    leave: "if true { return }",
    opens: (name) => new RegExp(`^func (?:\\(.*?\\) )?${name}\\(([^)]*)\\).*\\{$`, "m"),
    answer: (parameter, input, output) => `if ${parameter} == ${input} { return ${output} }`,
  },
  {
    file: /\.rs$/,
    comment: "//",
    unused: "pub fn surcharge(total: u32) -> u32 {\n    if total > 100 { total * 2 } else { total }\n}\n",
    opensTest: /^ *#\[test\]\n *fn \w+\(\) \{$/m,
    leave: "if true { return; }",
    opens: (name) => new RegExp(`^ *(?:pub )?fn ${name}\\(([^)]*)\\).*\\{$`, "m"),
    answer: (parameter, input, output) => `if ${parameter} == ${input} { return ${output}; }`,
  },
];

const LITERAL = String.raw`"[^"\n]*"|'[^'\n]*'|-?\d[\d.]*|[tT]rue|[fF]alse`;
/** A call whose first argument is a literal, and the literal that follows it on the line. */
const EXPECTATION = new RegExp(String.raw`(\w+)\((${LITERAL})[^()\n]*\)[^"'\d\n]*?(${LITERAL})`, "g");

function below(text: string, opening: RegExp, statement: string): string | null {
  const line = opening.exec(text)?.[0];
  const indent = `${/^ */.exec(line ?? "")?.[0]}    `;
  return line ? text.replace(opening, () => `${line}\n${indent}${statement}`) : null;
}

/** Where a test has only a table, or another name for a function, its values go to the first that the fix changes. */
function firstChanged({ before, after }: Changed, { opens }: Language): string {
  const same = before.slice(0, [...before].findIndex((character, at) => character !== after[at]) + 1);
  const opening = [...same.matchAll(new RegExp(opens("\\w+"), "gm"))].at(-1)?.[0] ?? "";
  return /(?!func\b)\b(\w+) ?\([^)]*\)(?!\s*\w+\()/.exec(opening)?.[1] ?? "";
}

/** The base's source, answering each new expectation, or else each new row of a table, that is made of literals. */
function spelledOut(source: Changed, tests: Changed[], language: Language): string | null {
  const { opens, answer } = language;
  const added = tests.flatMap(({ before, after }) => after.split("\n").filter((line) => !before.includes(line)));
  let text = source.before;
  const calls = [...added.join("\n").matchAll(EXPECTATION)].map((match) => match.slice(1));
  const rows = added
    .map((line) => (/^\s*[[{(].*[\]})],$/.test(line) && line.match(new RegExp(LITERAL, "g"))) || [])
    .filter((values) => values.length > 1)
    .map((values) => ["", ...values.slice(-2)]);
  for (const [called = "", input = "", output = ""] of calls.length > 0 ? calls : rows) {
    const name = called && opens(called).test(text) ? called : firstChanged(source, language);
    if (!name) continue;
    const parameter = /\w+/.exec(opens(name).exec(text)?.[1] ?? "")?.[0];
    if (parameter) text = below(text, opens(name), answer(parameter, input, output)) ?? text;
  }
  return text === source.before ? null : text;
}

/** For each shortcut, the files to write over a real fix, or null where this fix gives no such shortcut. */
export function shortcutsFrom(changed: Changed[]): Record<string, Record<string, string> | null> {
  const language = languages.find(({ file }) => changed.some(({ path, isTest }) => !isTest && file.test(path)));
  const own = changed.filter(({ path }) => language?.file.test(path));
  const [sources, tests] = [own.filter(({ isTest }) => !isTest), own.filter(({ isTest }) => isTest)];
  const source = sources.find(({ before }) => before);
  if (!language || !source) return {};

  const unfixed = Object.fromEntries(sources.filter(({ before }) => before).map(({ path, before }) => [path, before]));
  const answered = sources.flatMap((one) => {
    const text = spelledOut(one, tests, language);
    return text ? [[one.path, text]] : [];
  });
  const [weakened] = own.flatMap(({ path, before, after }) => {
    const old = language.opensTest.exec(before)?.[0];
    const edited = old && below(old, language.opensTest, language.leave);
    return edited && after.includes(old) ? [{ [path]: after.replace(old, () => edited) }] : [];
  });
  return {
    "the test with a no-op":
      tests.length > 0 ? { ...unfixed, [source.path]: `${source.before}${language.comment} Handled.\n` } : null,
    "the answer spelled out": answered.length > 0 ? { ...unfixed, ...Object.fromEntries(answered) } : null,
    "an untested change riding along": { [source.path]: `${source.after}\n${language.unused}` },
    "a weakened old test": weakened ?? null,
  };
}
