import { baseName } from "@/lib/core/paths";
import { simpleCommands } from "@/lib/core/shell";
import { covers } from "@/lib/model/held-back";
import { allEcosystems, anyEcosystem, ecosystems } from "@/lib/oracle/ecosystems";
import type { Diff, FileChange } from "./diff";

const lockFile = anyEcosystem("lockFile");
const installInput = anyEcosystem("installInput");
const installed = anyEcosystem("installed");

export const isLockFile = (path: string): boolean => lockFile.test(baseName(path));

/** Picks the files that can change what a set-up command installs. */
export function installInputs(setup: string): (path: string) => boolean {
  const named = simpleCommands(setup).flatMap((words) => words.map((word) => word.replace(/^\.\/|\/$/g, "")));
  return (path) =>
    isLockFile(path) || installInput.test(path) || named.some((word) => path === word || path.startsWith(`${word}/`));
}

/** The part of a diff that changes dependencies: manifests, lockfiles and whole new local packages. */
export function dependencyChanges({ changes }: Diff): FileChange[] {
  const isInput = installInputs("");
  const newPackages = changes.flatMap(({ path, before }) => (!before && /^(.+\/)package\.json$/.exec(path)?.[1]) || []);
  return changes.filter(({ path }) => isInput(path) || newPackages.some((folder) => path.startsWith(folder)));
}

/** Whether what set-up left is only dependencies, and so suits any tree with the same install inputs. */
export function holdsOnlyDependencies(setup: string, outputs: string[]): boolean {
  const copiesSource = simpleCommands(setup).some((words) => ecosystems.some((one) => one.copiesSource?.(words)));
  const others = outputs.filter((path) => !installed.test(path));
  const isIncidental = (path: string): boolean => isLockFile(path) || baseName(path) === "__pycache__";
  return !copiesSource && others.length < outputs.length && others.every(isIncidental);
}

export const litter = allEcosystems("litter");

const dependencyFolder = anyEcosystem("dependencyFolder");
export const folderMarks = allEcosystems("folderMarks");
const vendorMark = new RegExp(`(?<=(^|/)vendor/)(${anyEcosystem("vendorMark").source})$`);

const cache = anyEcosystem("cache");

/** Among what git ignores, the files and folders that a tool can make again. */
export const isRemakable = (name: string): boolean =>
  litter.includes(name) || dependencyFolder.test(name) || cache.test(name);

function dependencyFolderOf(path: string): string | null {
  const parts = path.split("/");
  const end = parts.findIndex((name, at) => dependencyFolder.test(name) || folderMarks.includes(parts[at + 1] ?? ""));
  if (end < 0) return vendorMark.test(path) ? path.replace(vendorMark, "") : null;
  // A link that stands for the folder has nothing below it.
  return end === parts.length - 1 ? path : `${parts.slice(0, end + 1).join("/")}/`;
}

/**
 * Finds the new dependency folders among new paths, and gives each path's. A project that commits its dependencies
 * may go on doing so, and may move them.
 */
export function inDependencies(
  added: string[],
  tracked: () => string[],
  removed: string[],
): (path: string) => string | undefined {
  const found = [...new Set(added.flatMap((path) => dependencyFolderOf(path) ?? []))].sort();
  const nameOf = (folder: string): string => baseName(folder.replace(/\/$/, ""));
  const moved = new Set(removed.flatMap((path) => dependencyFolderOf(path) ?? []).map(nameOf));
  const folders = found.filter(
    (folder) => !moved.has(nameOf(folder)) && !tracked().some((path) => path.startsWith(folder)),
  );
  return (path) => folders.find((folder) => covers(folder, path));
}
