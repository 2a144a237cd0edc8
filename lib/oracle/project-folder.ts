import type { RootCause } from "@/lib/model/verdict";
import type { Diff } from "./diff";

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
