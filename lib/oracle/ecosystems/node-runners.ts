import { shellWord } from "@/lib/core/shell";
import type { Checks } from "@/lib/model/settings";
import { anyOf, asOperand, hasFlag, type Narrower, type Selection, unique, withoutOperands } from "./call";

export interface TestRunner extends Narrower {
  name: string;
  /** Its package, and how to call it where no script does. */
  program: string;
  /** What makes it write `report`, given the arguments that it has already. */
  flags(args: string): string;
  report: Checks["report"];
}

const isScript = (path: string): boolean => /\.[cm]?[jt]sx?$/.test(path);
const operands = (files: string[]): string[] => unique(files.filter(isScript)).map(asOperand).map(shellWord);
const partsOf = ({ group, name }: Selection["tests"][number]): string[] => `${group} > ${name}`.split(" > ");

/** Jest and Vitest put a test's file first in its group, and match a pattern against the end of its full name. */
function byFileAndName(
  args: string[],
  { files, tests }: Selection,
  switches: RegExp,
  before: string[],
): string[] | null {
  const paths = operands(tests.length > 0 ? tests.map((test) => partsOf(test)[0] ?? "") : files);
  if (paths.length === 0) return null;
  const names = tests.map((test) => partsOf(test).at(-1) ?? "");
  const filters = names.length > 0 && !hasFlag(args, /^(-t|--testNamePattern)$/);
  // A part of the suite would miss any threshold.
  const kept = withoutOperands(args, switches).filter((word) => !/^--(coverage|collectCoverage)$/.test(word));
  return [...kept, ...(filters ? ["-t", shellWord(`${anyOf(names)}\\s*$`)] : []), ...before, ...paths];
}

const vitest: TestRunner = {
  name: "Vitest",
  call: /vitest(\.mjs)?/,
  program: "vitest",
  // Vitest refuses a second --run.
  flags: (args) =>
    `${/(?<!npm|yarn) (--)?run( |$)/.test(args) ? "" : "--run "}--reporter=default --reporter=junit --outputFile.junit=loopboard-report.xml`,
  report: { format: "junit", path: "loopboard-report.xml" },
  narrow(args, wanted) {
    const rest = byFileAndName(args, wanted, /^--(run|coverage|typecheck|globals|passWithNoTests|no-.*)$/, []);
    if (!rest || /^(bench|related|list)$/.test(args[0] ?? "")) return null;
    return args[0] === "run" ? ["run", ...rest] : rest;
  },
};

const jest: TestRunner = {
  name: "Jest",
  call: /jest(\.js)?/,
  program: "jest",
  flags: () => "--ci --json --outputFile=loopboard-report.json",
  report: { format: "jest", path: "loopboard-report.json" },
  narrow: (args, wanted) =>
    byFileAndName(args, wanted, /^(-i|--(ci|json|coverage|verbose|silent|runInBand|forceExit|passWithNoTests))$/, [
      "--runTestsByPath",
    ]),
};

const mocha: TestRunner = {
  name: "Mocha",
  call: /_?mocha(\.js)?/,
  program: "mocha",
  flags: () => "--reporter tap",
  report: { format: "tap" },
  narrow(args, { files, tests }) {
    const paths = operands(files);
    if (paths.length > 0)
      return [...withoutOperands(args, /^(-b|--(recursive|exit|bail|check-leaks|parallel))$/), ...paths];
    if (tests.length === 0 || hasFlag(args, /^(-[gfi]|--(f?grep|invert))$/)) return null;
    // Its TAP drops each # from a title, as in "Array#indexOf".
    const titles = tests.map(({ name }) => [...name].map((letter) => anyOf([letter]).slice(1, -1)).join("#*"));
    return [...args, "--grep", shellWord(`(${titles.join("|")})`)];
  },
};

const tape: TestRunner = {
  name: "tape",
  call: /tape/,
  program: "tape",
  flags: () => "",
  report: { format: "tap" },
  narrow: (args, { files }) =>
    operands(files).length > 0 ? [...withoutOperands(args, /^--(no-only|strict)$/), ...operands(files)] : null,
};

export const runners: TestRunner[] = [vitest, jest, mocha, tape];

export const nodeTestRunner: Narrower = {
  call: /(node|tsx)( \S+)* --test/,
  narrow(args, { files, tests }) {
    const paths = operands(files);
    // A subtest runs only if its parents do. Node reads no flag that comes after a path.
    const names = tests.flatMap(partsOf).filter(Boolean);
    const filters = names.length > 0 && !hasFlag(args, /^--test-name-pattern$/);
    const filter = filters ? [shellWord(`--test-name-pattern=^\\s*${anyOf(names)}\\s*$`)] : [];
    if (paths.length === 0) return filters ? [...filter, ...args] : null;
    const switches = /^--(experimental-(?!loader|config|default-type)|no-|enable-|expose-|test-(only|force-exit))/;
    return [...filter, ...withoutOperands(args, switches), ...paths];
  },
};
