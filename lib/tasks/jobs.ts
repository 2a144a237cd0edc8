import { type Budget, budgetOf } from "@/lib/decisions/scheduling/quota";
import { agentId } from "@/lib/model/agent";
import type { Card, Turn } from "@/lib/model/card";
import type { RunnerConfig } from "@/lib/model/runners";
import { type SandboxPolicy, sandboxPolicy } from "@/lib/model/sandbox";
import { timeoutOf, type Workspace } from "@/lib/model/settings";
import type { Context, GoalState } from "@/lib/model/state";
import { fitted, fullPacket, type Packet } from "@/lib/views/packet";

export interface WorktreeJob {
  workspace: Workspace;
  card: string;
  fence: number;
  tip: string;
  work: string | null;
  merges: string | null;
  formerTips: string[];
  /** The person or outside agent that works there; null where the server starts every process, and so sees it end. */
  holder: string | null;
  /** False for a monitor, which only looks. */
  inTurn: boolean;
  /** Nothing that a role leaves there is kept. */
  forRole: boolean;
  setup: { command: string; timeoutSeconds: number } | null;
}

export function worktreeJob({ goal, tip, formerTips }: GoalState, card: Card, fence: number): WorktreeJob | null {
  const { workspace, checks } = goal;
  const { key } = card;
  const { commit: work } = card.work;
  const { merges, role } = card.statement;
  const { current: turn } = card.turns;
  if (!workspace || !tip) return null;
  return {
    ...{ workspace, card: key, fence, tip, work, merges, formerTips },
    holder: turn && !turn.dispatched ? turn.holder : null,
    inTurn: turn !== null,
    forRole: role !== null,
    setup: checks.setup ? { command: checks.setup, timeoutSeconds: timeoutOf(checks) } : null,
  };
}

/** All that running a turn takes, as plain data. */
export interface TurnJob {
  goal: string;
  card: string;
  fence: number;
  agent: string;
  /** Null when the agent lost its runner after the claim. */
  runner: RunnerConfig | null;
  worktree: WorktreeJob | null;
  packet: Packet;
  transcript: string;
  session: string | null;
  budget: Budget;
  policy: SandboxPolicy;
}

export function turnJob(state: GoalState, card: Card, { fence, holder }: Turn, context: Context): TurnJob {
  const agent = context.agents.get(agentId(holder));
  return {
    goal: card.goal,
    card: card.key,
    fence,
    agent: holder,
    runner: agent?.runner ?? null,
    worktree: worktreeJob(state, card, fence),
    packet: fitted(fullPacket(state, card, context)),
    transcript: card.turns.transcript ?? "",
    session: card.turns.session?.agent === holder ? card.turns.session.id : null,
    budget: budgetOf(state, context.now),
    policy: sandboxPolicy({ ...state.goal, sample: state.goal.sample && agent?.scripted }),
  };
}
