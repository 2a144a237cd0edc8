import { raiseGate } from "@/lib/decisions/flow/gates";
import { loopQuestions } from "@/lib/decisions/flow/questions";
import type { Decision } from "@/lib/events/log";
import { isClosed } from "@/lib/model/card";
import { type Context, findCard, type GoalState } from "@/lib/model/state";
import { buildPhases } from "./build";
import { convergePhases } from "./converge";
import { hasOpenCards } from "./phase";

/** A loop is a policy over the state and nothing more, so it carries on from any step after a restart. */
export function* advanceLoop(state: GoalState, context: Context): Decision {
  if (!state.goal.workspace) return;
  for (let before = null; state.loop && state.loop !== before && state.goal.status === "active"; ) {
    const { loop } = state;
    before = loop;
    const played = loop.waitingFor.map((key) => findCard(state, key));
    const phase = (loop.kind === "build" ? buildPhases : convergePhases)[loop.phase];
    if (phase && played.every(isClosed)) yield* phase(state, loop, played, context);
  }
}

/** Work that only critics have seen is accepted by a person, in one batch, once the rest is over. */
export function* askAboutReviewed(state: GoalState): Decision {
  const [open] = state.openGates.about("batch");
  const reviewed = state.cards.group("reviewed");
  if (!open && reviewed.length > 0 && !hasOpenCards(state))
    yield* raiseGate(state, null, loopQuestions.batch(reviewed));
  if (open && reviewed.length === 0)
    yield { type: "gate.withdrawn", data: { gate: open.key, reason: "No reviewed card is left." } };
}
