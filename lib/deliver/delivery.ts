import { refuse } from "@/lib/core/refusal";
import { clipStart, shortCommit } from "@/lib/core/text";
import type { Gate } from "@/lib/gate/gate";
import { option } from "@/lib/gate/questions";
import { raiseGate } from "@/lib/gate/raise";
import type { Workspace } from "@/lib/goal/settings";
import type { GoalState } from "@/lib/goal/state";
import type { Decision } from "@/lib/log/events";
import { deliveryNames, type Plan } from "./plan";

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
