import { visit } from "jsonc-parser";
import { parse as parseToml, TomlError } from "smol-toml";
import { parse as parseYaml, YAMLParseError } from "yaml";
import { withoutByteOrderMark } from "@/lib/core/json";
import { type Phrase, say } from "@/lib/messages/message";
import type { Checks, Scope } from "@/lib/model/settings";
import { ecosystems } from "./ecosystems";
import type { Package, Recipe } from "./ecosystems/ecosystem";

/** Paths are relative to the project's folder. In a monorepo, the rest of the repository starts with `../`. */
export interface Project extends Pick<Package, "folder"> {
  files: string[];
  /** The text of each manifest in the project's folder, and in the folders above it. */
  texts: Map<string, string>;
}

type Parsed = { value: unknown } | { brokenAt: number };

/** JSON.parse judges as npm does, but does not always say where. */
function lineOfJsonError(text: string): number {
  let first: number | undefined;
  const onError = (_code: number, _offset: number, _length: number, line: number): void => {
    first ??= line + 1;
  };
  try {
    visit(text, { onError }, { disallowComments: true });
  } catch {
    // It is nested too deeply to walk.
  }
  return first ?? 1;
}

function parseManifest(path: string, content: string): Parsed {
  const text = withoutByteOrderMark(content);
  try {
    if (path.endsWith(".toml")) return { value: parseToml(text, { integersAsBigInt: "asNeeded" }) };
    if (path.endsWith(".yaml")) return { value: parseYaml(text, { logLevel: "error" }) };
    const value: unknown = JSON.parse(text);
    return value && typeof value === "object" && !Array.isArray(value) ? { value } : { brokenAt: 1 };
  } catch (error) {
    if (error instanceof TomlError) return { brokenAt: error.line };
    if (error instanceof YAMLParseError) return { brokenAt: error.linePos?.[0].line ?? 1 };
    return { brokenAt: path.endsWith(".json") ? lineOfJsonError(text) : 1 };
  }
}

export const manifestFiles = ecosystems.flatMap(({ manifests = [] }) => manifests);

export interface Suggestion {
  runner: string | null;
  checks: Checks;
  scope: Scope;
  notes: Phrase[];
}

const nameOf = (path: string): string => path.replace(/^(\.\.\/)+/, "");
const isOwn = (path: string): boolean => !path.startsWith("../");

/** What each language suggests. One with a broken manifest suggests nothing, since it could only guess. */
function consult({ files, texts, folder }: Project): { found: Recipe[]; broken: [path: string, line: number][] } {
  const outside = new Set(files.filter((path) => !isOwn(path)));
  const project: Package = { folder, files: files.filter(isOwn), outside, manifests: new Map() };
  const found: Recipe[] = [];
  const broken: [string, number][] = [];
  for (const { suggest: recipe, manifests: names = [] } of ecosystems) {
    const brokenBefore = broken.length;
    // Manifests above the project count only in a language that it has one of its own for.
    const read = texts.has(names[0] ?? "") ? [...texts].filter(([path]) => names.includes(nameOf(path))) : [];
    for (const [path, text] of read) {
      const parsed = parseManifest(path, text);
      if ("value" in parsed) project.manifests.set(path, parsed.value);
      else broken.push([path, parsed.brokenAt]);
    }
    const suggested = broken.length === brokenBefore && recipe?.(project);
    if (suggested) found.push(suggested);
  }
  return { found, broken };
}

export function suggest(project: Project): Suggestion {
  const { found, broken } = consult(project);
  const chosen = found.find(({ runner }) => runner) ?? found[0];
  const others = found.flatMap((recipe) => (recipe !== chosen && recipe.runner) || []);
  const notes = [
    ...broken.map(([path, line]) => say("setup.brokenManifest", { path, line })),
    ...(chosen?.notes ?? []),
    !chosen?.checks.test && broken.length === 0 && say("setup.noTestsFound"),
    chosen?.checks.test && !chosen.checks.report && say("setup.unknownRunner"),
    others.length > 0 && say("setup.otherRunners", { others: others.join(", ") }),
  ].flatMap((note) => note || []);
  return {
    runner: chosen?.runner ?? null,
    checks: chosen?.checks ?? {},
    scope: chosen ? { tests: chosen.tests } : {},
    notes,
  };
}
