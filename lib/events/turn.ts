import { clip, isoTime, shortCommit } from "@/lib/core/text";
import type { Fault, Usage } from "@/lib/model/agent";
import type { Card, Lease, LeaseEnd } from "@/lib/model/card";
import { type HeldBack, shortlist } from "@/lib/model/held-back";
import type { Writeback } from "@/lib/model/inputs";
import { type GoalState, recordOf } from "@/lib/model/state";
import { cardEvent, goalEvent } from "./define";

const endings: Record<LeaseEnd, string> = {
  writeback: "its holder wrote back",
  released: "its holder let it go",
  expired: "no heartbeat came in time",
  timeout: "the turn reached its time bound",
  stopped: "the turn was stopped",
  gated: "a question was asked",
  exited: "the agent's process ended",
};

export type FaultResponse = "retry" | "wait" | "down";

type WrittenBack = Pick<Writeback, "summary" | "continuation" | "rootCause" | "commit" | "result"> & {
  fence: number;
  progressed: boolean;
  /** A critic's, which other agents may not read. */
  sealed?: true;
};

/** All that a turn's folder holds beside its work. */
export interface Left {
  folder: string;
  heldBack: HeldBack[];
}

/** What an earlier turn left in another folder is still there. */
function withLeft({ heldBack, worker: last, turn }: Card, left: Left): HeldBack[] {
  // A person's or an outside agent's folder is on the server, wherever the card's last runner was.
  const worker = (turn?.job && last) || undefined;
  const elsewhere = heldBack.filter((item) => item.folder && (item.folder !== left.folder || item.worker !== worker));
  return shortlist([
    ...left.heldBack.map((item) => (worker && item.folder ? { ...item, worker } : item)),
    ...elsewhere,
  ]);
}

export const leaseEvents = {
  "lease.granted": cardEvent<Lease>({
    change(card, lease, { at }, state) {
      const { holder, holderKind, fence, dispatched } = lease;
      if (holderKind === "agent") charge(state, holder, at, { turns: 1 });
      const { round } = state.round;
      const noted =
        holderKind !== "agent" || card.workedBy.some((turn) => turn.agent === holder && turn.round === round);
      const unfinished = { pausedMs: 0, end: null, commit: null, progressed: false, reportedUsage: null };
      return {
        lease,
        turn: { holder, holderKind, fence, dispatched, startedAt: at, ...unfinished },
        lastFence: fence,
        workedBy: noted ? card.workedBy : [...card.workedBy, { agent: holder, round }],
        lastAgent: holderKind === "agent" ? holder : null,
        faults: holder === card.lastAgent ? card.faults : 0,
        transcript: dispatched ? `${card.goal}.private.turn-${card.number}-${fence}` : card.transcript,
        assignee: null,
        notBefore: 0,
      };
    },
    describe: ({ holder, fence, dispatched }) =>
      `${dispatched ? "Dispatched to" : "Claimed by"} ${holder}, fence ${fence}`,
  }),

  "lease.renewed": cardEvent<{ expiresAt: number; pausedMs: number }>({
    transient: true,
    change: ({ lease, turn }, { expiresAt, pausedMs }) => ({
      lease: lease && { ...lease, expiresAt, deadline: lease.deadline && lease.deadline + pausedMs },
      turn: turn && { ...turn, pausedMs: turn.pausedMs + pausedMs },
    }),
    describe: () => "Renewed the lease",
  }),

  "lease.ended": cardEvent<{ fence: number; end: LeaseEnd }>({
    change: ({ turn }, { end }) => ({ lease: null, turn: turn && { ...turn, end } }),
    describe: ({ end }) => `The lease ended: ${endings[end]}`,
  }),

  "card.written_back": cardEvent<WrittenBack>({
    change(card, { summary, continuation, rootCause, commit, progressed, sealed }) {
      const note = "note" in continuation && continuation.note ? `${summary}\n${continuation.note}` : summary;
      return {
        summary,
        continuation,
        rootCause: rootCause ?? card.rootCause,
        handoff: sealed ? null : { from: card.turn?.holder ?? "", note },
        turn: card.turn && { ...card.turn, commit: commit ?? null, progressed },
        calledDone: card.calledDone || continuation.type === "done",
      };
    },
    describe: ({ summary, continuation }) => `Wrote back "${continuation.type}": ${clip(summary, 300)}`,
    forAgents: (data) => (data.sealed ? { ...data, summary: "Sealed.", result: null } : data),
  }),

  "usage.reported": cardEvent<Usage>({
    change: ({ turn }, reportedUsage) => ({ turn: turn && { ...turn, reportedUsage } }),
    describe: () => "Reported its usage",
  }),

  "usage.recorded": goalEvent<Usage & { agent: string }>({
    apply(state, { agent, inputTokens = 0, outputTokens = 0, costUsd }, { at }) {
      charge(state, agent, at, { tokens: inputTokens + outputTokens, costUsd });
    },
    describe: ({ inputTokens = 0, outputTokens = 0, costUsd }) =>
      `Used ${inputTokens + outputTokens} tokens, ${costUsd === undefined ? "cost unknown" : `$${costUsd.toFixed(4)}`}`,
  }),

  "turn.settled": cardEvent<{
    work: string | null;
    changed: boolean;
    session: string | null;
    seconds: number;
    counted: boolean;
    /** A rate limit let it do nothing, so it costs no turn. */
    refunded: boolean;
    idle: boolean;
    left?: Left;
  }>({
    change(card, { work, changed, session, seconds, counted, refunded, idle, left }, { at }, state) {
      const agent = card.turn?.holder ?? "";
      if (card.turn?.holderKind === "agent") charge(state, agent, at, { seconds });
      if (refunded) refundTurn(state, agent);
      const progressed = changed || card.turn?.progressed;
      return {
        turn: null,
        // A role's files never land, and a critic must go on seeing the work itself.
        work: card.role ? card.work : (work ?? card.work),
        ...(left && !card.role && { heldBack: withLeft(card, left) }),
        // A person vouched for the secret that they saw, and not for the next one.
        ...(changed && { letThrough: card.letThrough.filter(({ why }) => why !== "secret") }),
        session: session ? { agent, id: session } : card.session,
        evidence: card.evidence.map((item) =>
          item.commit ? item : { ...item, commit: work ?? card.work ?? state.tip },
        ),
        idleTurns: idle ? card.idleTurns + 1 : progressed ? 0 : card.idleTurns,
        ...(counted && { turnsSinceVerdict: card.turnsSinceVerdict + 1, faults: 0, rateLimits: 0 }),
      };
    },
    describe: ({ work, idle }) =>
      work ? `Saved the turn's work as ${shortCommit(work)}` : idle ? "The turn was idle" : "The turn ended",
  }),

  "turn.faulted": cardEvent<{ agent: string; fault: Fault; response: FaultResponse; until: number }>({
    change(card, { response, until }, _, state) {
      if (response === "down") state.round.degraded = true;
      return {
        faults: response === "retry" ? card.faults + 1 : 0,
        rateLimits: card.rateLimits + Number(response === "wait"),
        notBefore: until,
      };
    },
    describe: ({ agent, fault }) =>
      `${agent}'s runner broke, which is no failure of the card: ${clip(fault.message, 500)}`,
  }),

  "card.delayed": cardEvent<{ until: number }>({
    change: (_, { until }) => ({ notBefore: until }),
    describe: ({ until }) => `Backs off until ${isoTime(until)}`,
  }),

  "card.set_back": cardEvent<{ detail: string }>({
    change: (_, { detail }) => ({ setback: detail }),
    describe: ({ detail }) => clip(detail, 300),
  }),

  "card.resuming": cardEvent<{ agent: string }>({
    change: (_, { agent }) => ({ resume: agent }),
    describe: ({ agent }) => `${agent} carries on as soon as it can`,
  }),
};

export const workerEvents = {
  /** A null worker is the server. `job` is given for a turn, which the next server can then take over. */
  "card.placed": cardEvent<{ worker: string | null; job?: string }>({
    change: (card, { worker, job }) => ({
      worker,
      // A runner's session is on the machine that made it.
      session: worker === (card.worker ?? null) ? card.session : null,
      turn: card.turn && { ...card.turn, job },
    }),
    describe: ({ worker }) => (worker ? `Runs on the worker ${worker}` : "Runs on the server"),
  }),

  "card.awaiting_worker": cardEvent<{ reason: string | null }>({
    transient: true,
    change: (_, { reason }) => ({ awaits: reason }),
    describe: ({ reason }) => reason ?? "A worker has begun",
  }),

  "workspace.cloned": goalEvent<{ gitDir: string }>({
    apply(state, { gitDir }) {
      const { workspace } = state.goal;
      state.goal = { ...state.goal, workspace: workspace && { ...workspace, gitDir } };
    },
    describe: () => "Another server took over, and keeps a clone of its own",
  }),
};

export interface Charge {
  turns?: number;
  tokens?: number;
  costUsd?: number;
  seconds?: number;
}

export function charge(state: GoalState, agent: string, at: number, amounts: Charge): void {
  const { turns = 0, tokens = 0, costUsd, seconds = 0 } = amounts;
  const record = recordOf(state, agent);
  for (const account of [state.spend, record, state.round]) {
    account.turns += turns;
    account.tokens += tokens;
    if (costUsd !== undefined) account.costUsd = Math.round(((account.costUsd ?? 0) + costUsd) * 1e9) / 1e9;
  }
  for (const account of [state.spend, record]) {
    account.seconds += seconds;
    if (costUsd !== undefined) account.turnsWithCost += 1;
  }
  const { window } = state.goal.quota;
  if (!window || !(turns || tokens || costUsd)) return;
  const start = at - window.hours * 3_600_000;
  state.recent = [...state.recent.filter((entry) => entry.at > start), { at, turns, tokens, costUsd: costUsd ?? 0 }];
}

/** The window still counts it, which keeps retries from crowding a provider that is already refusing. */
export function refundTurn(state: GoalState, agent: string): void {
  for (const account of [state.spend, recordOf(state, agent), state.round])
    account.turns = Math.max(0, account.turns - 1);
}
