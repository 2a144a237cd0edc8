import { baseName } from "@/lib/core/paths";
import { simpleCommands } from "@/lib/core/shell";
import type { Diff, FileChange } from "./diff";

const lockFile = /^(package-lock\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-lock\.yaml|bun\.lockb?|\w+\.lock|go\.sum)$/;
const manifest =
  /^(package\.json|pnpm-workspace\.yaml|\.(npm|yarn|nvm)rc.*|pyproject\.toml|setup\.(py|cfg)|Pipfile|\.python-version|Gemfile|go\.mod|Cargo\.toml|composer\.json|.*\.(tgz|whl|patch|prisma))$/;

export const isLockFile = (path: string): boolean => lockFile.test(baseName(path));

/** Picks the files that can change what a set-up command installs. */
export function installInputs(setup: string): (path: string) => boolean {
  const named = simpleCommands(setup).flatMap((words) => words.map((word) => word.replace(/^\.\/|\/$/g, "")));
  return (path) =>
    isLockFile(path) ||
    manifest.test(baseName(path)) ||
    /(requirements|constraints).*\.(txt|in)$|(^|\/)(vendor|third_party)\//.test(path) ||
    named.some((word) => path === word || path.startsWith(`${word}/`));
}

/** The part of a diff that changes dependencies: manifests, lockfiles and whole new local packages. */
export function dependencyChanges({ changes }: Diff): FileChange[] {
  const isInput = installInputs("");
  const newPackages = changes.flatMap(({ path, before }) => (!before && /^(.+\/)package\.json$/.exec(path)?.[1]) || []);
  return changes.filter(({ path }) => isInput(path) || newPackages.some((folder) => path.startsWith(folder)));
}

/** Whether what set-up left is only dependencies, and so suits any tree with the same install inputs. */
export function holdsOnlyDependencies(setup: string, outputs: string[]): boolean {
  const isDependency = (path: string): boolean =>
    /^(node_modules|\.?venv|vendor|.*\.egg-info|\.pnp\..*)$/.test(baseName(path)) || /^\.(husky|yarn)(\/|$)/.test(path);
  // Without -e, pip copies the project's own source in among its dependencies.
  const copiesSource = simpleCommands(setup).some(
    (words) =>
      words.includes("install") &&
      words.some((word, at) => /^\.(\/?$|\[)/.test(word) && !/^(-e|--editable)$/.test(words[at - 1] ?? "")),
  );
  return (
    !copiesSource &&
    outputs.some(isDependency) &&
    outputs.every((path) => isDependency(path) || isLockFile(path) || baseName(path) === "__pycache__")
  );
}
