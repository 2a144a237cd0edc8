import type { Workspace } from "@/lib/goal/settings";
import type { ChangeResult, VerifyResult } from "@/lib/oracle/jobs";
import type { Task, TaskResult } from "./tasks";

export function workspaceOf({ input }: Task): Workspace | null {
  if ("workspace" in input) return input.workspace;
  return "worktree" in input ? (input.worktree?.workspace ?? null) : null;
}

/** The same task, in another machine's copy of the repository. */
export function withWorkspace({ type, input }: Task, workspace: Workspace): Task {
  const moved = "worktree" in input ? { worktree: { ...input.worktree, workspace } } : { workspace };
  return { type, input: { ...input, ...moved } } as Task;
}

function commitsNamed({ type, input }: Task): (string | null | undefined)[] {
  switch (type) {
    case "verify":
      return [input.tip, input.work, input.since, input.card.merges];
    case "change":
      return [input.tip, input.change.commit];
    case "refresh":
      return [input.tip, ...input.cards.map(({ landedCommit }) => landedCommit)];
    case "trial":
      return [input.tip, input.commit];
    case "test":
      return [];
    default:
      return [input.worktree?.tip, input.worktree?.work, input.worktree?.merges];
  }
}

/** The commits that a task reads, the goal's tip first. */
export function commitsOf(task: Task): string[] {
  return [...new Set(commitsNamed(task).flatMap((commit) => commit ?? []))];
}

/** The commit that a check made, and that may land. */
export function candidateOf({ type }: Task, result: TaskResult): string | null {
  if (type !== "verify" && type !== "change") return null;
  const checked = result as VerifyResult | ChangeResult;
  return "conflict" in checked ? null : "verdict" in checked ? checked.verdict.candidate : checked.candidate;
}
