import picomatch from "picomatch";
import type { Package } from "./project";

const tidy = (glob: string): string => glob.replace(/^\.\/|\/+$/g, "");

function isMember(path: string, globs: string[]): boolean {
  const matches = (glob: string): boolean => tidy(glob) !== "" && picomatch.isMatch(path, tidy(glob));
  const excluded = globs.filter((glob) => glob.startsWith("!"));
  return (
    globs.some((glob) => !excluded.includes(glob) && matches(glob)) && !excluded.some((glob) => matches(glob.slice(1)))
  );
}

/**
 * The way up to the nearest workspace that has this package as a member, such as `../..`. `membersIn` gives the globs
 * that a folder's manifests list, where one that starts with `!` excludes.
 */
export function workspaceRoot({ folder, manifests }: Package, membersIn: (root: string) => string[]): string | null {
  const above = new Set([...manifests.keys()].flatMap((path) => /^(?:\.\.\/)*\.\.(?=\/)/.exec(path)?.[0] ?? []));
  for (const root of [...above].sort()) {
    const members = membersIn(root);
    const path = folder?.split("/").filter(Boolean).slice(-root.split("/").length).join("/");
    if (path ? isMember(path, members) : members.length > 0) return root;
  }
  return null;
}
