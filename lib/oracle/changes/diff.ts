import { baseName, extension, matcher, type PathMatcher } from "@/lib/core/paths";
import type { Scope } from "@/lib/model/settings";
import type { RootCause } from "@/lib/model/verdict";
import { allEcosystems, anyEcosystem } from "@/lib/oracle/ecosystems";

export interface Entry {
  mode: string;
  blob: string;
}

/** One path that differs. A side is null where the file does not exist. */
export interface FileChange {
  path: string;
  before: Entry | null;
  after: Entry | null;
}

export interface Rename {
  from: string;
  to: string;
}

export interface Diff {
  changes: FileChange[];
  renames: Rename[];
}

/** Git misses a small file that is renamed and fixed at once, so a deleted file pairs with its one likely heir. */
export function withLikelyRenames({ changes, renames }: Diff, isTest: PathMatcher): Rename[] {
  const paired = new Set(renames.flatMap(({ from, to }) => [from, to]));
  const loose = changes.filter(({ path }) => !paired.has(path));
  const deleted = loose.filter(({ after }) => !after).map(({ path }) => path);
  const added = loose.filter(({ before }) => !before).map(({ path }) => path);
  const likely = deleted.flatMap((from) => {
    for (const trait of [baseName, extension]) {
      const alike = (path: string): boolean => isTest(path) === isTest(from) && trait(path) === trait(from);
      const [to, ...rivals] = added.filter(alike);
      if (to && rivals.length === 0 && deleted.filter(alike).length === 1) return [{ from, to }];
    }
    return [];
  });
  return [...renames, ...likely];
}

const isModule = anyEcosystem("module");

/** Renamed source that tests import by path: a link can stand in for it on the side that lacks the name. */
export function renamedModules(renames: Rename[], isTest: PathMatcher): Rename[] {
  return renames.filter(({ from, to }) => !isTest(from) && !isTest(to) && isModule.test(from));
}

/**
 * A goal may work in one folder of a repository. Its checks, globs and agents then name paths from there, and reach
 * the rest as `../`. Git names them from the root.
 */
export function fromFolder(folder: string, path: string): string {
  if (!folder) return path;
  const [from, to] = [folder.split("/"), path.split("/")];
  let shared = 0;
  while (shared < from.length && shared < to.length - 1 && from[shared] === to[shared]) shared++;
  return "../".repeat(from.length - shared) + to.slice(shared).join("/");
}

export function fromRoot(folder: string, path: string): string {
  if (!folder) return path;
  const parts = folder.split("/");
  for (const part of path.split("/")) {
    if (part === "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return parts.join("/");
}

export const isOutsideFolder = (path: string): boolean => path.startsWith("../");

/** An agent sees both spellings of a path, its own and git's, and may give either. */
export function withPlacesFrom(folder: string, rootCause: RootCause): RootCause {
  const own = (place: string): string => (folder && place.startsWith(`${folder}/`) ? fromFolder(folder, place) : place);
  return { ...rootCause, symptomAt: own(rootCause.symptomAt), causeAt: own(rootCause.causeAt) };
}

export function diffFrom(folder: string, { changes, renames }: Diff): Diff {
  return {
    changes: changes.map((change) => ({ ...change, path: fromFolder(folder, change.path) })),
    renames: renames.map(({ from, to }) => ({ from: fromFolder(folder, from), to: fromFolder(folder, to) })),
  };
}

export function testMatcher(scope: Scope): PathMatcher {
  return matcher(scope.tests?.length ? scope.tests : allEcosystems("tests"));
}
