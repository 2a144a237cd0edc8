import type { Checks, Scope } from "@/lib/model/settings";
import { cargoRecipe } from "./cargo";
import { goRecipe } from "./go";
import { parseManifest } from "./manifests";
import { nodeRecipe } from "./node";
import type { Package, Project, Recipe } from "./project";
import { pythonRecipe } from "./python";

/** Each with the manifests that it reads. The first is the project's own. */
const recipes: [(project: Package) => Recipe | null, string[]][] = [
  [goRecipe, []],
  [cargoRecipe, ["Cargo.toml"]],
  [nodeRecipe, ["package.json", "pnpm-workspace.yaml"]],
  [pythonRecipe, ["pyproject.toml"]],
];

export const manifestFiles = recipes.flatMap(([, names]) => names);

export interface Suggestion {
  runner: string | null;
  checks: Checks;
  scope: Scope;
  notes: string[];
}

const nameOf = (path: string): string => path.replace(/^(\.\.\/)+/, "");
const isOwn = (path: string): boolean => !path.startsWith("../");

/** What each language suggests. One with a broken manifest suggests nothing, since it could only guess. */
function consult({ files, texts, folder }: Project): { found: Recipe[]; broken: [path: string, line: number][] } {
  const outside = new Set(files.filter((path) => !isOwn(path)));
  const project: Package = { folder, files: files.filter(isOwn), outside, manifests: new Map() };
  const found: Recipe[] = [];
  const broken: [string, number][] = [];
  for (const [recipe, names] of recipes) {
    const brokenBefore = broken.length;
    // Manifests above the project count only in a language that it has one of its own for.
    const read = texts.has(names[0] ?? "") ? [...texts].filter(([path]) => names.includes(nameOf(path))) : [];
    for (const [path, text] of read) {
      const parsed = parseManifest(path, text);
      if ("value" in parsed) project.manifests.set(path, parsed.value);
      else broken.push([path, parsed.brokenAt]);
    }
    const suggested = broken.length === brokenBefore && recipe(project);
    if (suggested) found.push(suggested);
  }
  return { found, broken };
}

export function suggest(project: Project): Suggestion {
  const { found, broken } = consult(project);
  const chosen = found.find(({ runner }) => runner) ?? found[0];
  const others = found.flatMap((recipe) => (recipe !== chosen && recipe.runner) || []);
  const notes = [
    ...broken.map(
      ([path, line]) =>
        `${path} cannot be parsed at line ${line}. Correct and commit it, or give the commands yourself.`,
    ),
    ...(chosen?.notes ?? []),
    !chosen?.checks.test &&
      broken.length === 0 &&
      "No tests were found. Give a test command, or a person will have to accept each card.",
    chosen?.checks.test &&
      !chosen.checks.report &&
      "The test runner was not recognised. Have it write TAP or JUnit, so that tests can be compared one by one.",
    others.length > 0 && `The project also seems to use ${others.join(" and ")}, which these commands do not run.`,
  ].filter((note) => typeof note === "string");
  return {
    runner: chosen?.runner ?? null,
    checks: chosen?.checks ?? {},
    scope: chosen ? { tests: chosen.tests } : {},
    notes,
  };
}
