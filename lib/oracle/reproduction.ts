/** Each captures the file, module or name that a program could not find. */
const lacking = [
  /Cannot find (?:module|package) '([^']+)'/g,
  /does not provide an export named '([^']+)'/g,
  /Named export '([^']+)' not found/g,
  /(?:ReferenceError:|NameError: name) '?([\w$]+)'? is not defined/g,
  /^\[eval\d*\]:\d+\n.*\n.*\n\nTypeError: .*?([\w$]+) is not a (?:function|constructor)/gm,
  /^file:.*\[eval\d*\]:\d+\n.*\n.*\n\nTypeError: .*?([\w$]+) is not a (?:function|constructor)/gm,
  /No module named '?([\w.]+)/g,
  /cannot import name '([^']+)'/g,
  /module '[^']+' has no attribute '([^']+)'/g,
  /(?:can't open file|Could not find) '([^']+)'/g,
  /ERROR: (?:file or directory )?not found: (\S+)/g,
  /cannot load such file -- (\S+)/g,
  /no (?:test|bin|example) target named `([^`]+)`/g,
  /package (\S+) is not in (?:std|GOROOT)/g,
  /stat (\S+): directory not found/g,
  /cannot open (\S+): No such file/g,
  /([^\s:'"]+)['"]?: [Nn]o such file or directory/g,
];

/** A syntax error in the command's own text, by the shell, `node -e` or `python -c`. */
const malformed =
  /^\S*sh: .*[Ss]yntax error.*|\[eval\d*\]:\d+\n(?:.*\n){2,5}SyntaxError.*|File "<string>", line \d+\n(?:.*\n){1,2}(?:Syntax|Indentation)Error.*/m;

const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}_$-]+/gu) ?? [];

/** A path's last part without its extension, or a dotted module's last part. */
const nameOf = (missing: string): string =>
  wordsOf(missing.replace(/\.(?:[cm]?[jt]sx?|json|py|rb|sh|go|md|txt)$/, "")).at(-1) ?? "";

/**
 * The words that show that a failing command never reached the product: it is malformed, or something that it names
 * itself is not there. An import that is broken inside the product is named only by the product, and so is a real failure.
 */
export function ownFaultOf(command: string, output: string): string | undefined {
  const own = new Set(wordsOf(command));
  const missing = lacking.flatMap((pattern) => [...output.matchAll(pattern)]);
  const said = malformed.exec(output) ?? missing.find(([, name = ""]) => own.has(nameOf(name)));
  return said?.[0].split("\n").at(-1);
}
