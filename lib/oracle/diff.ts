import { baseName, extension, type PathMatcher } from "@/lib/core/paths";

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

/** Renamed source that tests import by path: a link can stand in for it on the side that lacks the name. */
export function renamedModules(renames: Rename[], isTest: PathMatcher): Rename[] {
  return renames.filter(({ from, to }) => !isTest(from) && !isTest(to) && /\.([cm]?[jt]sx?|py|rb|json)$/.test(from));
}
