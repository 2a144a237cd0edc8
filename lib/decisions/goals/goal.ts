import { isoTime } from "@/lib/core/text";
import type { Decision } from "@/lib/events/log";
import type { Controls, Goal, GoalInput } from "@/lib/model/goal";
import { DEFAULT_ROUNDS } from "@/lib/model/loop";
import { defaultQuota, type Workspace } from "@/lib/model/settings";

export function newGoal(key: string, input: GoalInput, workspace: Workspace | null, now: number): Goal {
  return {
    key,
    objective: input.objective,
    constraints: input.constraints ?? [],
    criteria: (input.criteria ?? []).map((criterion, index) => ({ ...criterion, id: `C${index + 1}` })),
    checks: input.checks ?? {},
    scope: input.scope ?? {},
    workspace,
    quota: { ...defaultQuota, ...(input.loop && { rounds: DEFAULT_ROUNDS }), ...input.quota },
    loop: input.loop ?? null,
    critics: input.critics ?? input.loop === "build",
    examiner: input.examiner ?? false,
    unproven: input.unproven ?? "person",
    roles: input.roles ?? {},
    release: input.release ?? {},
    deploy: input.deploy ?? {},
    ...(input.preview && { preview: input.preview }),
    ...(input.forge && { forge: input.forge }),
    ...(input.sandbox && { sandbox: input.sandbox }),
    autopilot: input.autopilot ?? Boolean(input.loop),
    review: input.review ?? "auto",
    ...(input.planFirst && { planFirst: true }),
    agentCommands: input.agentCommands ?? "ask",
    sample: false,
    status: "active",
    revision: 1,
    createdAt: isoTime(now),
  };
}

export function* configureGoal({ quota, ...controls }: Controls): Decision {
  const data = { ...controls, ...(quota && { quota: { ...defaultQuota, ...quota } }) };
  if (Object.keys(data).length > 0) yield { type: "goal.configured", data };
}
