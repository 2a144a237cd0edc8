import { isQueue } from "@/lib/core/columns";
import type { Place } from "@/lib/model/card";
import type { Owner } from "./owner";

const leaveGate = ({ gates }: Place, { gate }: { gate: string }): Partial<Place> => ({
  gates: gates.filter((key) => key !== gate),
});

export const place: Owner<Place> = {
  blank: {
    column: "ready",
    cameFrom: null,
    reason: "",
    rank: 0,
    queueRank: null,
    waitingSince: 0,
    leftBacklog: false,
    gates: [],
    monitor: null,
    planner: null,
    dropKind: null,
    giveUpReport: null,
  },
  on: {
    "card.created": (_, { column = "ready" }, { card, at }) => ({
      column,
      rank: card.number,
      waitingSince: at,
      leftBacklog: column !== "backlog",
    }),
    "card.moved": ({ queueRank, leftBacklog, planner, monitor }, { from, to, reason }, { card, seq, at }) => ({
      column: to,
      cameFrom: from,
      reason,
      rank: to === "done" || to === "dropped" ? -seq : isQueue(to) ? (queueRank ?? card.number) : seq,
      leftBacklog: leftBacklog || (to !== "backlog" && to !== "dropped" && to !== "gated"),
      waitingSince: at,
      planner: to === "ready" || to === "gated" ? planner : null,
      monitor: to === "monitoring" || to === "gated" ? monitor : null,
    }),
    "card.reordered": (_, { rank }) => ({ rank, queueRank: rank }),
    "card.dropped": (_, { kind, report }) => ({ dropKind: kind, giveUpReport: report }),
    "card.reopened": () => ({ dropKind: null, giveUpReport: null }),
    "card.replanning": (_, { planner }) => ({ planner }),

    "race.started": (_, { entries }) => ({ race: { entries, ending: null, winner: null, standings: [], taken: null } }),
    "race.ended": ({ race }, { reason, winner, standings }) => ({
      race: race && { ...race, ending: reason, winner, standings },
    }),
    "race.entry_taken": ({ race }, { entry }, { card }) => ({
      race: race && { ...race, taken: { entry, fence: card.turns.lastFence } },
    }),

    "gate.opened": ({ gates }, { key }) => ({ gates: [...gates, key] }),
    "gate.joined": ({ gates }, { gate }) => ({ gates: [...gates, gate] }),
    "gate.left": leaveGate,
    "gate.answered": leaveGate,
    "gate.withdrawn": leaveGate,

    "monitor.started": (_, { watch }, { seq, at }) => ({
      monitor: { watch, id: seq, digest: null, nextProbeAt: watch.command ? at : null },
    }),
    "monitor.ended": () => ({ monitor: null }),
    "monitor.saw": ({ monitor }, { digest }) => ({
      monitor: monitor && !monitor.watch.run ? { ...monitor, digest } : null,
    }),
    "monitor.scheduled": ({ monitor }, { nextProbeAt }) => ({ monitor: monitor && { ...monitor, nextProbeAt } }),
  },
};
