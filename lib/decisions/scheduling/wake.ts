import { hasEnded } from "@/lib/core/columns";
import { dueAt } from "@/lib/decisions/cards/schedule";
import { isAnswerer } from "@/lib/model/roles";
import type { GoalState } from "@/lib/model/state";

const isActive = ({ goal }: GoalState): boolean => goal.status === "active";

/**
 * What keeps a goal in memory: a tick may act on it at any moment, or a list of all goals shows it.
 * A job that its state calls for does so too, and need not be listed here.
 */
const reasonsToStay: Record<string, (state: GoalState) => boolean> = {
  turn: ({ cards }) => cards.in("running").length + cards.group("inTurn").length > 0,
  judgment: ({ goal, cards }) => !hasEnded(goal) && cards.in("verifying").length > 0,
  /** The inbox and the webhooks look no further than memory. */
  question: ({ openGates }) => openGates.size > 0,
  dispatch: (state) => isActive(state) && state.goal.autopilot && state.cards.in("ready").length > 0,
  namedAgent: (state) =>
    isActive(state) && state.cards.group("resuming").length + state.cards.group("awaitingPeer").length > 0,
  race: (state) => isActive(state) && state.cards.group("racing").length > 0,
  answer: ({ cards, held }) => !held && cards.group("resuming").some(({ statement }) => isAnswerer(statement.role)),
  upgrade: (state) => isActive(state) && Boolean(state.goal.workspace?.ungathered),
};

/** The times at which a tick, or a job that is only called for once it is due, has something to do. */
const alarms: Record<string, (state: GoalState) => (number | null | undefined)[]> = {
  schedule: (state) => state.schedules.map((schedule) => dueAt(state, schedule)),
  proofExpires: ({ cards }) => cards.group("expiring").map(({ proof }) => proof.expiresAt),
  waitEnds: ({ cards }) =>
    cards
      .in("monitoring")
      .map(({ place }) => (place.monitor?.watch.until ? Date.parse(place.monitor.watch.until) : null)),
  probe: (state) =>
    isActive(state) ? state.cards.in("monitoring").map(({ place }) => place.monitor?.nextProbeAt) : [],
};

/** When the goal has to be in memory though nobody asks for it: 0 for now, and null for never. */
export function wakeTime(state: GoalState): number | null {
  if (Object.values(reasonsToStay).some((holds) => holds(state))) return 0;
  const times = Object.values(alarms).flatMap((timesOf) => timesOf(state).flatMap((time) => time ?? []));
  return times.length > 0 ? times.reduce((first, time) => Math.min(first, time)) : null;
}
