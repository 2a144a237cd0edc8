import { randomBytes } from "node:crypto";
import { git } from "@/server/execution/git/git";

/** Commits by the full name of their ref. */
export type Refs = Map<string, string>;

export function parseRefs(listing: string): Refs {
  const lines = listing.split("\n").filter(Boolean);
  return new Map(lines.map((line) => line.split(" ", 2).reverse() as [string, string]));
}

export const keptPrefix = (branch: string): string => `refs/${branch}/`;

/** The goal's branch, its cards' branches, and the refs that keep each turn's commit. */
export async function goalRefs(repo: string, branch: string): Promise<Refs> {
  const patterns = [`refs/heads/${branch}`, `refs/heads/${branch}-*`, keptPrefix(branch)];
  return parseRefs(await git(repo, ["for-each-ref", "--format=%(objectname) %(refname)", ...patterns]));
}

export async function writeRefs(repo: string, refs: Refs): Promise<void> {
  const input = [...refs].map(([ref, commit]) => `update ${ref} ${commit}\n`).join("");
  await git(repo, ["update-ref", "--stdin"], { input });
}

export async function deleteRefs(repo: string, refs: Refs): Promise<void> {
  await git(repo, ["update-ref", "--stdin"], { input: [...refs.keys()].map((ref) => `delete ${ref}\n`).join("") });
}

export async function unusedBranch(repo: string, goal: string): Promise<string> {
  for (;;) {
    const branch = `loopboard/${goal.toLowerCase()}-${randomBytes(2).toString("hex")}`;
    if ((await goalRefs(repo, branch)).size === 0) return branch;
  }
}

export interface Naming {
  goal: string;
  branch: string;
}

/** The same refs for a goal with another key or branch. Any that is not the goal's is left out. */
export function renamedRefs(refs: Refs, from: Naming, to: Naming): Refs {
  const renamed: Refs = new Map();
  for (const [ref, commit] of refs) {
    const [, kind, rest] = new RegExp(`^(refs/(?:heads/)?)${from.branch}((?:[-/][\\w/-]+)?)$`).exec(ref) ?? [];
    const card = new RegExp(`(?<=[-/])${from.goal}(?=-\\d+(/|$))`);
    if (kind) renamed.set(`${kind}${to.branch}${rest?.replace(card, to.goal)}`, commit);
  }
  return renamed;
}
