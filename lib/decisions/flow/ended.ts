import { hasEnded } from "@/lib/core/columns";
import type { Decision } from "@/lib/events/log";
import { say, word } from "@/lib/messages/message";
import { refuse } from "@/lib/messages/refusal";
import type { Gate } from "@/lib/model/gate";
import type { GoalState } from "@/lib/model/state";

export function refuseOnceEnded({ goal }: GoalState): void {
  if (hasEnded(goal)) refuse("illegal_move", say("goal.hasEnded", { status: word(goal.status) }));
}

/** An ended goal asks nothing of its own accord. This is for a question that a person's own request needs answered. */
export function* putToPerson(gate: Gate): Decision<Gate> {
  if (gate.status === "suspended") yield { type: "gate.restored", data: { gate: gate.key } };
  return gate;
}
