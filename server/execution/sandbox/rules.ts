import { isWithin } from "@/lib/core/shell";

export type Access = "hide" | "read" | "write";

/** What a command may do at a real path and below it. Where no rule applies, it may read. */
export interface Rule {
  path: string;
  access: Access;
  isFolder: boolean;
}

/**
 * Orders rules from the outermost to the innermost, which wins, and drops those that change nothing. Of two for one
 * path the later wins. A rule to read only ever opens: it takes no right to write away.
 */
export function settle(rules: Rule[]): Rule[] {
  const byPath = new Map<string, Rule>();
  for (const rule of rules) {
    if (rule.access !== "read" || byPath.get(rule.path)?.access !== "write") byPath.set(rule.path, rule);
  }
  const settled: Rule[] = [];
  for (const rule of [...byPath.values()].sort((a, b) => a.path.length - b.path.length)) {
    const around = settled.findLast(({ path }) => isWithin(rule.path, path))?.access ?? "read";
    if (rule.access === "read" ? around === "hide" : rule.access !== around) settled.push(rule);
  }
  return settled;
}
