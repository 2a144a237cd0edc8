import { tryJson, withoutByteOrderMark } from "@/lib/core/json";
import { baseName, matcher } from "@/lib/core/paths";
import { simpleCommands } from "@/lib/core/shell";
import type { Scope } from "@/lib/model/settings";
import { allEcosystems, ecosystems } from "@/lib/oracle/ecosystems";
import { type Manifest, manifestOf } from "@/lib/oracle/ecosystems/node-manifest";
import { testMatcher } from "./diff";

const isConfiguration = matcher(allEcosystems("configuration"));

export const isFixture = matcher(["**/{fixtures,__fixtures__,testdata}/**"]);

const protectedParts = new Map(ecosystems.flatMap((one) => Object.entries(one.protectedParts ?? {})));

export const isPartlyProtected = (path: string): boolean => protectedParts.has(baseName(path));

/** Whether a change alters how checks run. A text is undefined where the file does not exist. */
export function changesHowChecksRun(path: string, before: string | undefined, after: string | undefined): boolean {
  if (isFixture(path)) return false;
  if (isConfiguration(path)) return true;
  const partOf = protectedParts.get(baseName(path));
  const isNewPackage = before === undefined && path.endsWith("/package.json");
  return !!partOf && !isNewPackage && partOf(before ?? "") !== partOf(after ?? "");
}

export function readManifest(text = ""): Manifest {
  return manifestOf(tryJson(withoutByteOrderMark(text)));
}

const interpreter = /^(node|tsx|ts-node|bun|deno|python[\d.]*|sh|bash|zsh|ruby|perl|php|source|\.)$/;
const prefix = /^(\w+=.*|env|exec|time|timeout|\d+s?|npx|--no-install|uv|poetry|run|if|then|do|!)$/;
const loadsFile = /^(--(config|require|import|loader|project|rcfile|test-reporter|reporter)|-[cr])$/;
const takesNoScript = /^(--(check|eval|print|test)|-[empn])$/;
const checkingName = /(^|[^a-z])(check|smoke|verify|test|e2e|bench|lint|assert|repro|expected|golden|baseline)/i;
const productName = /^(src|lib|bin|app)\/|(^|\/)(cli|main|__main__|index|app|server)\.\w+$/;

const tidy = (path: string): string => path.replace(/^\.\//, "");

export function testFilesIn(command: string, scope: Scope): string[] {
  const words = simpleCommands(command)
    .flat()
    .map((word) => tidy(word).replace(/::.*/, ""));
  return words.filter((word) => word.includes(".")).filter(testMatcher(scope));
}

/** The command, and every package.json script that it reaches. */
function withScripts(command: string, { scripts }: Manifest): Set<string> {
  const reached = new Set([command]);
  for (const text of reached) {
    const words = simpleCommands(text).filter((one) => one.some((word) => /^(npm|pnpm|yarn|bun|run-[sp])$/.test(word)));
    for (const name of words.flat().flatMap((word) => [word, `pre${word}`, `post${word}`])) {
      if (Object.hasOwn(scripts, name)) reached.add(scripts[name] ?? "");
    }
  }
  return reached;
}

function partsOf(words: string[]): { programs: string[]; inputs: string[] } {
  const start = words.findIndex((word) => !prefix.test(word));
  const [program = "", ...rest] = words.slice(Math.max(0, start));
  const loaded = rest.filter((_, index) => loadsFile.test(rest[index - 1] ?? ""));
  const operands = rest.filter((word) => !word.startsWith("-") && !loaded.includes(word));
  if (program === "make") return { programs: [], inputs: ["Makefile", "makefile", "GNUmakefile"] };
  if (!interpreter.test(baseName(program))) {
    const compared = /^(diff|cmp)$/.test(program) ? operands : operands.filter((word) => /expected|golden/i.test(word));
    return { programs: [program], inputs: [...loaded, ...compared] };
  }
  const script = rest.findIndex((word) => operands.includes(word));
  const runsScript = script >= 0 && !rest.slice(0, script).some((word) => takesNoScript.test(word));
  return { programs: runsScript ? operands.slice(0, 1) : [], inputs: loaded };
}

/**
 * The files that decide what a command answers: its scripts, their configuration and what it compares with.
 * What it merely examines is left out. So is the product, in a command that `drivesProduct`: a fix may change that.
 */
export function filesNamedBy(command: string, manifest: Manifest, drivesProduct: boolean): string[] {
  const published = [manifest.main, ...Object.values(manifest.bin)].map(tidy);
  return [...withScripts(command, manifest)].flatMap((text) => {
    const judgesOutput = /\|\s*(grep|diff|cmp)\b|(\btest|\[) .*\$\(/.test(text);
    const isProduct = (path: string): boolean =>
      drivesProduct &&
      (published.includes(path) || (!checkingName.test(baseName(path)) && (judgesOutput || productName.test(path))));
    let folder = "";
    return simpleCommands(text).flatMap((words) => {
      if (words[0] === "cd") folder += `${tidy(words[1] ?? "").replace(/\/$/, "")}/`;
      const locate = (path: string): string => folder + tidy(path);
      const { programs, inputs } = partsOf(words);
      return [...programs.map(locate).filter((path) => !isProduct(path)), ...inputs.map(locate)];
    });
  });
}
