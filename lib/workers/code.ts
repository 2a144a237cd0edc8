import type { Workspace } from "@/lib/goal/settings";
import type { WorktreeJob } from "@/lib/lease/jobs";
import type { Task } from "./tasks";

export function workspaceOf({ input }: Task): Workspace | null {
  if ("workspace" in input) return input.workspace;
  return "worktree" in input ? (input.worktree?.workspace ?? null) : null;
}

/** The same task, in another machine's copy of the repository. */
export function withWorkspace({ type, input }: Task, workspace: Workspace): Task {
  const moved = "worktree" in input ? { worktree: { ...input.worktree, workspace } } : { workspace };
  return { type, input: { ...input, ...moved } } as Task;
}

export function commitsOfWorktree({ tip, work, merges, formerTips }: WorktreeJob): string[] {
  return [tip, work ?? [], merges ?? [], formerTips].flat();
}

function commitsNamed({ type, input }: Task): (string | null | undefined)[] {
  switch (type) {
    case "verify":
      return [input.tip, input.candidate, input.since];
    case "change":
      return [input.tip, input.candidate];
    case "refresh":
      return [input.tip, ...input.cards.map(({ landedCommit }) => landedCommit)];
    case "trial":
      return [input.tip, input.commit];
    case "test":
      return [];
    default:
      return input.worktree ? commitsOfWorktree(input.worktree) : [];
  }
}

/** The commits that a task reads, the goal's tip first. */
export function commitsOf(task: Task): string[] {
  return [...new Set(commitsNamed(task).flatMap((commit) => commit ?? []))];
}
