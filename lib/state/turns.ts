import { type Turns, transcriptOf } from "@/lib/model/card";
import { plusDollars } from "@/lib/model/figures";
import { findCard } from "@/lib/model/state";
import type { Owner } from "./owner";

export const turns: Owner<Turns> = {
  blank: {
    lease: null,
    current: null,
    lastFence: 0,
    lastAgent: null,
    workedBy: [],
    dispatches: [],
    transcript: null,
    session: null,
    worker: null,
    awaits: null,
    assignee: null,
    avoid: null,
    resume: null,
  },
  on: {
    "lease.granted"({ workedBy, dispatches, transcript }, lease, { card, state, at }) {
      const { holder, holderKind, fence, dispatched, planning } = lease;
      const { round } = state.round;
      const noted = holderKind !== "agent" || workedBy.some((turn) => turn.agent === holder && turn.round === round);
      const unfinished = { pausedMs: 0, end: null, commit: null, progressed: false, reportedUsage: null };
      return {
        lease,
        current: { holder, holderKind, fence, dispatched, startedAt: at, ...unfinished, ...(planning && { planning }) },
        lastFence: fence,
        workedBy: noted ? workedBy : [...workedBy, { agent: holder, round }],
        lastAgent: holderKind === "agent" ? holder : null,
        dispatches: dispatched ? [...dispatches, { fence, agent: holder, startedAt: at }] : dispatches,
        transcript: dispatched ? transcriptOf(card, fence) : transcript,
        assignee: null,
      };
    },
    "lease.renewed": ({ lease, current }, { expiresAt, pausedMs }) => ({
      lease: lease && { ...lease, expiresAt, deadline: lease.deadline && lease.deadline + pausedMs },
      current: current && { ...current, pausedMs: current.pausedMs + pausedMs },
    }),
    "lease.ended": ({ current }, { end }) => ({ lease: null, current: current && { ...current, end } }),
    "card.written_back": ({ current }, { commit = null, progressed }) => ({
      current: current && { ...current, commit, progressed },
    }),
    "usage.recorded": ({ current, costUsd = 0 }, { agent: _, ...charged }) => ({
      current: current && { ...current, charged },
      ...(charged.costUsd !== undefined && { costUsd: plusDollars(costUsd, charged.costUsd) }),
    }),
    "usage.reported": ({ current }, reportedUsage) => ({ current: current && { ...current, reportedUsage } }),
    "turn.settled": ({ current, session: last }, { session }) => ({
      current: null,
      session: session && !current?.superseded ? { agent: current?.holder ?? "", id: session } : last,
    }),

    // A runner's session is on the machine that made it.
    "card.placed": ({ worker: last, session, current }, { worker, job }) => ({
      worker,
      session: worker === last ? session : null,
      current: current && { ...current, job },
    }),
    "card.awaiting_worker": (_, { reason }) => ({ awaits: reason }),
    "goal.loaded": () => ({ session: null, worker: null, awaits: null }),

    "card.created": (_, { avoid = null }) => ({ avoid }),
    "card.assigned": ({ avoid }, { assignee }) => ({ assignee, avoid: assignee === null ? null : avoid }),
    "card.resuming": (_, { agent }) => ({ resume: agent }),
    "card.moved": ({ resume }, { to }) => resume !== null && to !== "ready" && { resume: null },
    "race.entry_taken"({ workedBy }, { entry }, { state }) {
      const { lastAgent, workedBy: inEntry } = findCard(state, entry).turns;
      return { lastAgent, workedBy: [...workedBy, ...inEntry], session: null, assignee: null, avoid: null };
    },
    "card.completed": () => ({ assignee: null, avoid: null }),
    "card.restarted": ({ current }) => ({ session: null, current: current && { ...current, superseded: true } }),
    "card.restated": () => ({ session: null }),
    "attempt.failed": (_, { attempt, step }) =>
      step === "change_agent" ? { avoid: attempt.agent, session: null } : { avoid: null },
  },
};
