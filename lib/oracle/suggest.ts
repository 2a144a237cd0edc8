import { visit } from "jsonc-parser";
import { parse as parseToml, TomlError } from "smol-toml";
import { parse as parseYaml, YAMLParseError } from "yaml";
import { withoutByteOrderMark } from "@/lib/core/json";
import { type Phrase, say } from "@/lib/messages/message";
import type { PreviewSetting } from "@/lib/model/preview";
import type { Checks, Scope } from "@/lib/model/settings";
import { ecosystems } from "./ecosystems";
import type { Package, Recipe } from "./ecosystems/ecosystem";
import { suggestPreview } from "./suggest-preview";

/** Paths are relative to the project's folder. In a monorepo, the rest of the repository starts with `../`. */
export interface Project extends Pick<Package, "folder"> {
  files: string[];
  /** The text of each manifest in the project's folder, above it, and of its members. */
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
  if (!/\.(json|toml|yaml)$/.test(path)) return { value: text };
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

/** Each marks a folder as a project. */
export const manifestFiles = ecosystems.flatMap(({ manifests = [] }) => manifests.slice(0, 1));

const MOST_MEMBERS = 500;

const isMemberManifest = (path: string, name: string | undefined): boolean =>
  isOwn(path) && path.endsWith(`/${name}`) && !/(^|\/)node_modules\//.test(path);

/** Of a project's files, those whose text `suggest` needs. */
export function manifestsAmong(files: string[]): string[] {
  return ecosystems.flatMap(({ manifests = [], memberManifest }) => [
    ...files.filter((path) => manifests.includes(nameOf(path))),
    ...files.filter((path) => isMemberManifest(path, memberManifest)).slice(0, MOST_MEMBERS),
  ]);
}

export interface Suggestion {
  runner: string | null;
  checks: Checks;
  scope: Scope;
  preview?: PreviewSetting;
  notes: Phrase[];
}

const nameOf = (path: string): string => path.replace(/^(\.\.\/)+/, "");
const isOwn = (path: string): boolean => !path.startsWith("../");

/** What each language suggests. One with a broken manifest suggests nothing, since it could only guess. */
function consult({ files, texts, folder }: Project): {
  found: Recipe[];
  broken: [path: string, line: number][];
  parsed: Package;
} {
  const outside = new Set(files.filter((path) => !isOwn(path)));
  const project: Package = { folder, files: files.filter(isOwn), outside, manifests: new Map() };
  const found: Recipe[] = [];
  const broken: [string, number][] = [];
  for (const { suggest: recipe, manifests: names = [], memberManifest } of ecosystems) {
    const brokenBefore = broken.length;
    // Manifests above the project count only in a language that it has one of its own for.
    const counts = (path: string): boolean =>
      names.includes(nameOf(path)) && (isOwn(path) || texts.has(names[0] ?? ""));
    for (const [path, text] of texts) {
      if (!counts(path) && !isMemberManifest(path, memberManifest)) continue;
      const parsed = parseManifest(path, text);
      if ("value" in parsed) project.manifests.set(path, parsed.value);
      // A broken one further down is as likely to be a fixture.
      else if (counts(path)) broken.push([path, parsed.brokenAt]);
    }
    const suggested = broken.length === brokenBefore && recipe?.(project);
    if (suggested) found.push(suggested);
  }
  return { found, broken, parsed: project };
}

export function suggest(project: Project): Suggestion {
  const { found, broken, parsed } = consult(project);
  const chosen = found.find(({ runner }) => runner) ?? found[0];
  const others = found.flatMap((recipe) => (recipe !== chosen && recipe.runner) || []);
  const notes = [
    ...broken.map(([path, line]) => say("setup.brokenManifest", { path, line })),
    ...(chosen?.notes ?? []),
    !chosen?.checks.test && broken.length === 0 && say("setup.noTestsFound"),
    chosen?.checks.test && !chosen.checks.report && say("setup.unknownRunner"),
    others.length > 0 && say("setup.otherRunners", { others: others.join(", ") }),
  ].flatMap((note) => note || []);
  const preview = broken.length === 0 && suggestPreview(parsed, chosen?.checks.setup);
  return {
    runner: chosen?.runner ?? null,
    checks: chosen?.checks ?? {},
    scope: chosen ? { tests: chosen.tests } : {},
    ...(preview && { preview }),
    notes,
  };
}
