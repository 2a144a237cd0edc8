import { endLease, moveTo } from "@/lib/card/flow";
import { finishDelivery } from "@/lib/deliver/delivery";
import type { Gate } from "@/lib/gate/gate";
import { option } from "@/lib/gate/questions";
import { type Ask, raiseGate } from "@/lib/gate/raise";
import type { GoalStatus } from "@/lib/goal/goal";
import type { GoalState } from "@/lib/goal/state";
import type { Decision } from "@/lib/log/events";
import { describeCommands } from "./commands";
import type { Arrival } from "./events";

/** Their processes and worktrees stayed behind, and so did the edits that they had not saved. */
function* endTurns(state: GoalState, exportedAt: number): Decision {
  for (const card of [...state.cards.group("inTurn")]) {
    const seconds = Math.max(0, exportedAt - (card.turn?.startedAt ?? exportedAt)) / 1000;
    yield* endLease(card, "stopped");
    if (card.column === "running" || card.column === "verifying") {
      yield* moveTo(card, "ready", "The goal was exported in mid-turn. The work of its earlier turns is kept.");
    }
    const data = { work: null, changed: false, session: null, seconds, counted: false, refunded: false, idle: false };
    yield { type: "turn.settled", card: card.key, data };
  }
}

export function arrivalQuestion(state: GoalState, status: GoalStatus): Ask {
  const verb = status === "active" ? "Resume it" : "Allow them, and close it again";
  const unasked = state.goal.agentCommands === "allow";
  return {
    purpose: { type: "arrival", status },
    kind: "permission",
    question: `${state.goal.key} came from a file. May its commands run on this machine?`,
    context: describeCommands(state),
    recommendation: "Answer only if you trust the file. Checks also run the code that came with it.",
    options: [
      option(
        "resume",
        verb,
        unasked
          ? "These commands, and those that agents write later, run on this machine unasked."
          : "These commands run on this machine, as you.",
      ),
      option("deny", "Not now", "The goal runs nothing. Resuming it asks again."),
    ],
  };
}

/** Leaves a goal that was read from a file paused and at rest, behind one question that shows its commands. */
export function* arrive(state: GoalState, arrival: Arrival): Decision<Gate> {
  const { status } = state.goal;
  yield { type: "goal.loaded", data: arrival };
  // Only an owner of this machine opens its paths.
  if (state.goal.sandbox) yield { type: "goal.configured", data: { sandbox: {} } };
  if (status !== "paused") yield { type: "goal.status_changed", data: { status: "paused" } };
  yield* endTurns(state, Date.parse(arrival.exportedAt));
  if (state.delivery?.status === "running") {
    yield* finishDelivery({
      ok: false,
      detail: "It was under way when the goal was exported. See there how it ended.",
    });
  }
  for (const { key, purpose } of [...state.openGates]) {
    if (!["delivery", "arrival", "repository", "branch", "sandbox"].includes(purpose.type)) continue;
    yield { type: "gate.withdrawn", data: { gate: key, reason: "It was asked about another machine." } };
  }
  return yield* raiseGate(state, null, arrivalQuestion(state, status === "paused" ? "active" : status));
}
