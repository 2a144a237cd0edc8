import { readManifest } from "@/lib/oracle/changes/protected";
import { allEcosystems } from "@/lib/oracle/ecosystems";
import { endOfCall, type Selection } from "@/lib/oracle/ecosystems/call";

const narrowers = allEcosystems("narrowers");

/** Words, and the operators between them. A redirection counts as an operator. */
const TOKEN =
  /\d*[<>]+&?\s*(?:"[^"]*"|'[^']*'|[^\s;&|()])*|&&|\|\||[;&|()\n]|(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s;&|()<>"'\\])+/g;
const isOperator = (token: string): boolean => /^(\d*[<>]|[;&|()\n])/.test(token);

/** A simple command, and the operator that follows it. */
interface Step {
  words: string[];
  end: string;
}

function stepsOf(line: string): Step[] {
  const steps: Step[] = [{ words: [], end: "" }];
  for (const [token] of line.replaceAll("\\\n", " ").matchAll(TOKEN)) {
    const step = steps.at(-1) as Step;
    if (isOperator(token)) {
      step.end = token;
      steps.push({ words: [], end: "" });
    } else step.words.push(token);
  }
  return steps;
}

const lineOf = (steps: Step[]): string =>
  steps
    .flatMap(({ words, end }) => [...words, end])
    .filter(Boolean)
    .join(" ");

/** A probe leaves code that a linter would refuse, and no test depends on one. */
const onlyLints = ({ words, end }: Step): boolean =>
  end === "&&" &&
  /^(npx |(npm|pnpm|yarn) (run )?(-s |--silent )?)?(lint\S*|eslint|prettier|standard|xo|biome|oxlint)( |$)/.test(
    words.join(" "),
  );

const SCRIPT =
  /^((?:\w+=\S* )*)(npm|pnpm|yarn)(?: -s| --silent)?(?: run(?:-script)?)?(?: -s| --silent)? ([\w:.-]+)(?: -s| --silent)?( .*)?$/;
const PROGRAMS = ["", "/..", "/../..", "/../../.."].map((up) => `$PWD${up}/node_modules/.bin`).join(":");

/** The text of the script that a step runs. Its own paths would stay if arguments were only added to it. */
function scriptOf({ words }: Step, scripts: Record<string, string>): string | null {
  const [, variables = "", manager, name = "", rest = ""] = SCRIPT.exec(words.join(" ")) ?? [];
  const script = Object.hasOwn(scripts, name) && scripts[name];
  // Before `--`, npm takes flags for itself, such as the one that picks a workspace.
  if (!script || /\$\{?npm_/.test(script) || (manager === "npm" && !/^( --( |$)|$)/.test(rest))) return null;
  const steps = [scripts[`pre${name}`], script + rest.replace(/^ --( |$)/, " ")].filter(Boolean);
  return `export ${variables}PATH="${PROGRAMS}:$PATH" && ${steps.join(" && ")}`;
}

const MOST_NESTED_SCRIPTS = 3;

function narrowLine(line: string, wanted: Selection, scripts: Record<string, string>, depth: number): string | null {
  const steps = stepsOf(line).filter((step) => !onlyLints(step));
  const movesOrBranches = ({ words: [first = ""] }: Step): boolean => /^(cd|pushd|if|for|while|case|#.*)$/.test(first);
  if (depth > MOST_NESTED_SCRIPTS || /`|\$\(|<</.test(line) || steps.some(movesOrBranches)) return null;

  const calls = steps.flatMap((step): { step: Step; narrowed: string | null }[] => {
    const script = scriptOf(step, scripts);
    if (script) {
      const inner = narrowLine(script, wanted, scripts, depth + 1);
      return inner ? [{ step, narrowed: `(${inner})` }] : [];
    }
    return narrowers.flatMap((narrower) => {
      const end = endOfCall(step.words, narrower);
      if (end === null || step.words.slice(0, end).some((word) => /^(install|add|echo|docker)$/.test(word))) return [];
      const args = narrower.narrow(step.words.slice(end), wanted);
      return [{ step, narrowed: args && [...step.words.slice(0, end), ...args].join(" ") }];
    });
  });
  // With two runners, nothing says which of them a file belongs to.
  const [only, another] = calls;
  if (!only?.narrowed || another) return null;
  only.step.words = [only.narrowed];
  return lineOf(steps);
}

/** Far below what a system allows for one argument, which the whole command is to its shell. */
const MOST_CHARS = 20_000;

/**
 * A goal's test command, cut down to some files or named tests, or null where that cannot be done. It may run more
 * than those, and its report may list the rest as skipped. Run it with `narrowed: true`, and trust it only once it has
 * shown those tests passing on the candidate: a test may depend on another that is now left out.
 * `packageJson` is the text of the project's, for a command that runs one of its scripts.
 */
export function narrowTests(command: string, wanted: Partial<Selection>, packageJson?: string): string | null {
  const { files = [], tests = [] } = wanted;
  const narrowed = narrowLine(command, { files, tests }, readManifest(packageJson).scripts, 0);
  return narrowed && narrowed.length <= MOST_CHARS ? narrowed : null;
}
