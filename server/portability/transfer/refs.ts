import { randomBytes } from "node:crypto";
import type { Workspace } from "@/lib/model/settings";
import { asUser, git } from "@/server/execution/git/git";
import { type Refs, readRefs } from "@/server/execution/git/refs";

export const keptPrefix = (branch: string): string => `refs/${branch}/`;

/** The goal's branch, and the refs that keep each turn's commit. */
export function goalRefs(repo: string, branch: string): Promise<Refs> {
  return readRefs(repo, [`refs/heads/${branch}`, keptPrefix(branch)], asUser);
}

export async function deleteRefs(repo: string, refs: string[]): Promise<void> {
  await git(repo, ["update-ref", "--stdin"], { ...asUser, input: refs.map((ref) => `delete ${ref}\n`).join("") });
}

type Repositories = Pick<Workspace, "gitDir" | "userRepo">;

export async function isUnused({ gitDir, userRepo }: Repositories, branch: string): Promise<boolean> {
  return (await goalRefs(gitDir, branch)).size === 0 && (!userRepo || (await goalRefs(userRepo, branch)).size === 0);
}

export async function unusedBranch(repositories: Repositories, goal: string): Promise<string> {
  for (;;) {
    const branch = `loopboard/${goal.toLowerCase()}-${randomBytes(2).toString("hex")}`;
    if (await isUnused(repositories, branch)) return branch;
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
    if (/^refs\/submodules\/[0-9a-f]+$/.test(ref)) renamed.set(ref, commit);
    const [, kind, rest] =
      new RegExp(`^(refs/(?:heads/)?)${from.branch}((?:[-/][\\w/-]+(?:\\.[\\d-]+)?)?)$`).exec(ref) ?? [];
    const card = new RegExp(`(?<=[-/])${from.goal}(?=-\\d+(/|$))`);
    if (kind) renamed.set(`${kind}${to.branch}${rest?.replace(card, to.goal)}`, commit);
  }
  return renamed;
}
