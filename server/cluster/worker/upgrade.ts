import { basename } from "node:path";
import { z } from "zod";
import { worktreeJobSchema } from "@/lib/tasks/tasks";
import type { Host } from "@/server/base/host";
import { adoptWorktrees } from "@/server/upgrade/worktrees";
import { repositoryFor } from "./code";

const firstRelease = z.looseObject({
  worktree: z.looseObject({ workspace: z.looseObject({ folder: z.undefined().optional() }) }),
});

/**
 * A journal's entry of 0.1.0 in today's shape; null for any other. Its worktree, with any edits that the server never
 * got, becomes the card's folder where it lies.
 */
export async function upgradeEntry(host: Host, record: unknown): Promise<object | null> {
  const { data: old } = firstRelease.safeParse(record);
  if (!old) return null;
  const worktree = worktreeJobSchema.parse({
    ...old.worktree,
    workspace: { ...old.worktree.workspace, userRepo: null, folder: "" },
    ...{ formerTips: [], holder: null, inTurn: true, forRole: false, setup: null },
  });
  const { workspace, tip } = worktree;
  await repositoryFor(host, workspace, basename(workspace.gitDir));
  await adoptWorktrees(host, workspace, tip);
  return { ...old, worktree };
}
