import { z } from "zod";
import { hasEnded } from "@/lib/core/columns";
import { moveTo, returnToReady } from "@/lib/decisions/flow/move";
import type { Decision } from "@/lib/events/log";
import { listed, say } from "@/lib/messages/message";
import { refuse, refuseField } from "@/lib/messages/refusal";
import { type Card, isClosed } from "@/lib/model/card";
import { type GoalStatus, goalStatusSchema } from "@/lib/model/goal";
import type { GoalState } from "@/lib/model/state";
import { arrival } from "./arrival";

export const statusChangeSchema = z.strictObject({
  status: goalStatusSchema.optional(),
  withoutLoop: z.boolean().optional().describe("To resume a goal whose loop has ended. It goes on as a plain board."),
  endLongCommands: z.boolean().optional().describe("With a stop: also end its monitors' long commands."),
  archived: z.boolean().optional().describe("Takes a stopped or finished goal out of the lists. Resuming undoes it."),
});
type StatusChange = z.output<typeof statusChangeSchema>;

export const resumptionSchema = z.enum(["plain", "withoutLoop", "never"]);

/** How it can go on once it has ended. */
export function resumptionOf({ loop, proposal }: GoalState): z.output<typeof resumptionSchema> {
  if (!loop?.ending) return "plain";
  return proposal ? "never" : "withoutLoop";
}

export const longCommandCards = ({ cards }: GoalState): Card[] =>
  [...cards.in("monitoring"), ...cards.group("runningWhileGated")].filter(({ place }) => place.monitor?.watch.run);

function checkResumption(state: GoalState, withoutLoop = false): void {
  const resumption = resumptionOf(state);
  if (resumption === "never") refuse("illegal_move", say("goal.neverStarted"));
  if (resumption === "withoutLoop" && !withoutLoop) refuse("illegal_move", say("goal.loopEnded"));
}

function checkFinish(state: GoalState): void {
  const open = state.cards.all.filter((card) => !isClosed(card) && card.place.column !== "backlog");
  if (open.length > 0) refuse("illegal_move", say("goal.cardsOpen", { open: listed(open.map((card) => card.key)) }));
  const reviewed = state.cards.group("reviewed").map((card) => card.key);
  if (reviewed.length > 0) refuse("illegal_move", say("goal.cardsOnlyReviewed", { reviewed: listed(reviewed) }));
}

/** A goal that came from a file runs only once a person has seen its commands. */
function* askToRelease(state: GoalState): Decision {
  const [asked] = arrival.open(state);
  if (asked?.status === "open") refuse("gated", say("load.held", { gate: asked.key }));
  if (hasEnded(state.goal)) yield { type: "goal.status_changed", data: { status: "paused" } };
  if (!asked) yield* arrival.ask(state, null, state, "active");
}

/** Pausing lets running turns end. Stopping ends them, and keeps their work. */
function* setStatus(state: GoalState, status: GoalStatus, withoutLoop?: boolean): Decision {
  if (hasEnded(state.goal) && !hasEnded({ status })) checkResumption(state, withoutLoop);
  if (status === "active" && state.held) return yield* askToRelease(state);
  if (status === "finished") checkFinish(state);
  yield { type: "goal.status_changed", data: { status } };
  if (status !== "stopped") return;
  for (const card of [...state.cards.in("running")]) yield* returnToReady(card, "stopped", say("reason.goalStopped"));
}

function* endLongCommands(state: GoalState): Decision {
  for (const card of longCommandCards(state)) {
    yield { type: "monitor.ended", card: card.key, data: {} };
    if (card.place.column === "monitoring") yield* moveTo(card, "ready", say("reason.longCommandEnded"));
  }
}

export function* changeStatus(state: GoalState, change: StatusChange): Decision {
  const { status = state.goal.status, archived } = change;
  if (archived && !hasEnded({ status })) refuse("illegal_move", say("goal.endBeforeArchiving"));
  if (change.endLongCommands && status !== "stopped") refuseField("endLongCommands", say("goal.onlyWithStop"));
  if (status !== state.goal.status) yield* setStatus(state, status, change.withoutLoop);
  if (change.endLongCommands) yield* endLongCommands(state);
  if (archived !== undefined && archived !== Boolean(state.goal.archived))
    yield { type: "goal.archived", data: { archived } };
}
