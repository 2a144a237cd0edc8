import { z } from "zod";
import { timestamp } from "@/lib/model/fields";
import type { Workspace } from "@/lib/model/settings";
import { asUser, git } from "@/server/execution/git/git";
import { type Refs, readRefs } from "@/server/execution/git/refs";
import { randomBranch } from "@/server/jobs/opening";
import type { Format } from "@/server/portability/archive";

export const files = { events: "events.jsonl", memories: "memories.json", bundle: "repository.bundle" };

const manifest = z.object({
  loopboard: z.string().optional(),
  goal: z.string().regex(/^[A-Z][A-Z0-9]{0,30}$/),
  exportedAt: timestamp,
  events: z.number().int().min(1),
  /** Where a shallow clone's history ends, which a bundle cannot say. */
  shallow: z.array(z.string().regex(/^[0-9a-f]{40,64}$/)),
});
export type GoalManifest = z.output<typeof manifest>;

export const goalFormat: Format<GoalManifest> = {
  name: "loopboard-goal",
  version: 1,
  manifest,
  entries: /^(events\.jsonl|memories\.json|repository\.bundle|artifacts\/(\w+\/([\w.-]+)?)?)$/,
};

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
    const branch = randomBranch(goal);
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
