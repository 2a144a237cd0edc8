import { refuse } from "@/lib/core/refusal";
import { shortCommit } from "@/lib/core/text";
import type { Gate } from "@/lib/gate/gate";
import type { Workspace } from "@/lib/goal/settings";
import type { GoalState } from "@/lib/goal/state";
import { openMergeCard } from "@/lib/landing/queue";
import type { Decision } from "@/lib/log/events";
import { askToDeliver, deliverable } from "./delivery";
import { commandLine } from "./plan";

/** Where the user's branch is. */
export type BasePlace = "checked out" | "local" | "remote";

/** The one git command that merges. Each refuses to overwrite anything that the user has not committed. */
function mergeCommand({ baseBranch }: Workspace, from: string, commit: string, base: BasePlace): string[] {
  if (!baseBranch) return ["read-tree", "-m", "-u", from, commit];
  if (base === "checked out") return ["merge", "--ff-only", "--no-overwrite-ignore", "--no-autostash", commit];
  return ["push", base === "remote" ? "origin" : ".", `${commit}:refs/heads/${baseBranch}`];
}

export function* askToMerge(state: GoalState, base: BasePlace): Decision<Gate> {
  const { workspace, tip, userHead } = deliverable(state);
  const [whichBranch] = state.openGates.about("branch");
  if (whichBranch) return whichBranch;
  if (tip === userHead) refuse("illegal_move", "Nothing has landed that you do not already have.");
  const conflict = openMergeCard(state)?.key;
  if (conflict) {
    refuse("illegal_move", `Your commits conflict with the goal's work. Finish ${conflict} first, which merges them.`);
  }
  const command = mergeCommand(workspace, userHead, tip, base);
  const [verb, target] = workspace.baseBranch ? ["Merge", `into ${workspace.baseBranch}`] : ["Apply", "to your folder"];
  return yield* askToDeliver(
    state,
    { commit: tip, command },
    {
      question: `${verb} the goal's work, up to commit ${shortCommit(tip)}, ${target}?`,
      context: `In ${workspace.repo}:\n${commandLine("git", command)}`,
      verb,
      consequence: "It stops, and changes nothing, if it would overwrite uncommitted work.",
    },
  );
}
