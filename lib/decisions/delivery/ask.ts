import { clipStart, shortCommit } from "@/lib/core/text";
import { raiseGate } from "@/lib/decisions/flow/gates";
import { option } from "@/lib/decisions/flow/questions";
import { openMergeCard } from "@/lib/decisions/landing/queue";
import type { Decision } from "@/lib/events/log";
import { refuse } from "@/lib/messages/refusal";
import type { Gate } from "@/lib/model/gate";
import { commandLine, deliveryNames, type Plan, type ScriptPlan } from "@/lib/model/goal";
import type { Workspace } from "@/lib/model/settings";
import type { GoalState } from "@/lib/model/state";

export function deliverable({ goal: { workspace }, tip, userHead, delivery }: GoalState): {
  workspace: Workspace;
  tip: string;
  userHead: string;
} {
  if (!workspace || !tip || !userHead) {
    refuse("illegal_move", "The goal has no workspace, so it has nothing to deliver.");
  }
  if (delivery?.status === "running") {
    refuse("illegal_move", `A ${deliveryNames[delivery.kind ?? "merge"]} is under way. Wait for it to end.`);
  }
  return { workspace, tip, userHead };
}

interface Wording {
  question: string;
  context: string;
  verb: string;
  consequence: string;
}

export const isTakingInCommits = ({ queue }: GoalState): boolean => queue.some(({ type }) => type === "sync");

export function askToDeliver(state: GoalState, plan: Plan, { verb, consequence, ...asked }: Wording): Decision<Gate> {
  if (isTakingInCommits(state) && !state.held) {
    refuse("illegal_move", "Your newest commits are still being checked. Ask again once they have landed.");
  }
  return raiseGate(state, null, {
    ...asked,
    purpose: { type: "delivery", ...plan },
    kind: plan.kind === "deploy" ? "production" : "publish",
    blocksNothing: true,
    options: [option("approve", verb, consequence), option("deny", "Not now", "Nothing is changed.")],
  });
}

function whyVoid(state: GoalState, plan: Plan): string | null {
  if (state.delivery?.status === "running") return "Another delivery has started since it was asked.";
  if (!("script" in plan) && state.openGates.about("branch").length > 0) return "Your branch is gone.";
  if (plan.kind === "pull_request" && plan.card) {
    const card = state.cards.get(plan.card);
    const stands = card?.column === "done" && card.landedCommit === plan.commit;
    return stands ? null : `${plan.card} is no longer done at ${shortCommit(plan.commit)}.`;
  }
  if (plan.commit !== state.tip) return "The goal's branch has moved since it was asked.";
  const changed = "script" in plan && plan.script !== state.goal[plan.kind]?.command;
  return changed ? "Its command has changed since it was asked." : null;
}

/** A question is about one commit and one command. Deliveries run one at a time, so a start ends the other questions. */
export function* withdrawOutdatedDelivery(state: GoalState): Decision {
  for (const { key, purpose } of state.openGates.about("delivery")) {
    const reason = whyVoid(state, purpose);
    if (reason) yield { type: "gate.withdrawn", data: { gate: key, reason } };
  }
}

export interface DeliveryResult {
  ok: boolean;
  detail: string;
}

export function* finishDelivery({ ok, detail }: DeliveryResult): Decision {
  yield { type: "delivery.finished", data: { ok, detail: clipStart(detail.trim(), 4000) } };
}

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

export const SCRIPT_MINUTES = 60;

export const cutShort = (why: string): string =>
  `${why} It may have done part of its work, and was not run again. See what it did before you ask again.`;

export function* askToRun(state: GoalState, kind: ScriptPlan["kind"]): Decision<Gate> {
  const { tip } = deliverable(state);
  const script =
    state.goal[kind]?.command ?? refuse("illegal_move", `The goal has no ${kind} command. Set one in its Settings.`);
  const verb = kind === "release" ? "Release" : "Deploy";
  return yield* askToDeliver(
    state,
    { kind, commit: tip, script },
    {
      question: `${verb} commit ${shortCommit(tip)}?`,
      context: `In a clean checkout of ${tip}:\n$ ${script}`,
      verb,
      consequence: "It runs once, as you, and can read every secret in the server's environment.",
    },
  );
}

/** True the first time only. It is logged before the command starts, so that no crash can run the command twice. */
export function* launchOnce({ delivery }: GoalState): Decision<boolean> {
  if (delivery?.status !== "running") return false;
  if (delivery.launched) {
    yield* finishDelivery({ ok: false, detail: cutShort("The server stopped while the command ran.") });
    return false;
  }
  yield { type: "delivery.launched", data: {} };
  return true;
}
