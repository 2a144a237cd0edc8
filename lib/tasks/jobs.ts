import { attachmentsFor } from "@/lib/decisions/cards/attachments";
import { budgetOf } from "@/lib/decisions/scheduling/quota";
import { agentId } from "@/lib/model/agent";
import type { Card, Turn } from "@/lib/model/card";
import type { RunnerConfig } from "@/lib/model/runners";
import { sandboxPolicy } from "@/lib/model/sandbox";
import { timeoutOf } from "@/lib/model/settings";
import type { Context, GoalState } from "@/lib/model/state";
import { fitted, fullPacket } from "@/lib/views/packet";
import type { FolderJob, TaskInput } from "./tasks";

export function folderJob(
  { goal: { workspace, checks }, tip, formerTips }: GoalState,
  card: Card,
  fence: number,
): FolderJob | null {
  if (!workspace || !tip) return null;
  const { merges, role } = card.statement;
  const turn = card.turns.current;
  return {
    ...{ workspace, card: card.key, fence, tip, work: card.work.commit, merges, formerTips },
    holder: turn && !turn.dispatched ? turn.holder : null,
    inTurn: turn !== null,
    forRole: role !== null || Boolean(turn?.planning),
    blind: role?.name === "examiner",
    setup: checks.setup ? { command: checks.setup, timeoutSeconds: timeoutOf(checks) } : null,
  };
}

/** `runner` is null when the agent lost its own after the claim. */
export type TurnJob = Omit<TaskInput<"turn">, "runner"> & { runner: RunnerConfig | null };

export function turnJob(state: GoalState, card: Card, { fence, holder }: Turn, context: Context): TurnJob {
  const agent = context.agents.get(agentId(holder));
  return {
    goal: card.goal,
    card: card.key,
    fence,
    agent: holder,
    runner: agent?.runner ?? null,
    folder: folderJob(state, card, fence),
    packet: fitted(fullPacket(state, card, context)),
    attachments: attachmentsFor(state, card),
    transcript: card.turns.transcript ?? "",
    session: card.turns.session?.agent === holder ? card.turns.session.id : null,
    budget: budgetOf(state, context.now),
    policy: sandboxPolicy({ ...state.goal, sample: state.goal.sample && agent?.scripted }),
  };
}
