import { z } from "zod";
import { countsOf } from "@/lib/board/view";
import { columnSchema } from "@/lib/card/card";
import { deliverySchema } from "@/lib/deliver/plan";
import type { Context } from "@/lib/log/events";
import { loopKindSchema } from "@/lib/loops/loop";
import { castSchema } from "@/lib/roles/names";
import { sandboxSchema } from "@/lib/sandbox/policy";
import { goalStatusSchema } from "./goal";
import { visibleChecks } from "./privacy";
import { checksSchema, criterionSchema, quotaSchema, scopeSchema, scriptSchema } from "./settings";
import type { GoalState } from "./state";

export const spendSchema = z.object({
  turns: z.number(),
  tokens: z.number(),
  costUsd: z.number().nullable().describe("Null until some turn reports a cost."),
  turnsWithCost: z.number().describe("Where this is below `turns`, the true cost is unknown and may be higher."),
  seconds: z.number(),
});

export const goalSchema = z.object({
  id: z.string(),
  key: z.string(),
  objective: z.string(),
  constraints: z.array(z.string()),
  criteria: z.array(criterionSchema.extend({ id: z.string() })),
  workspace: z.object({ repo: z.string(), baseBranch: z.string().nullable(), copy: z.array(z.string()) }).nullable(),
  branch: z.string().nullable().describe("Where proven work lands."),
  repository: z.string().nullable().describe("The git repository that holds the branch."),
  tip: z.string().nullable(),
  undelivered: z.boolean().describe("The tip holds work that the user's branch or folder lacks."),
  delivery: deliverySchema.nullable().describe("The latest one."),
  release: scriptSchema.optional(),
  deploy: scriptSchema.optional(),
  sandbox: sandboxSchema.optional(),
  checks: checksSchema,
  scope: scopeSchema,
  quarantined: z.array(z.string()),
  quota: quotaSchema.required({ turns: true, concurrency: true, turnSeconds: true }),
  spend: spendSchema,
  autopilot: z.boolean(),
  review: z.enum(["auto", "always"]),
  agentCommands: z.enum(["ask", "allow"]),
  loop: loopKindSchema.nullable(),
  critics: z.boolean(),
  unproven: z.enum(["person", "critics"]),
  roles: castSchema,
  sample: z.boolean(),
  status: goalStatusSchema,
  revision: z.number(),
  createdAt: z.string(),
  seq: z.number(),
  counts: z.record(columnSchema, z.number()),
  openGates: z.number(),
});
export type GoalView = z.output<typeof goalSchema>;

export function goalView(state: GoalState, { actor }: Context): GoalView {
  const { workspace, checks, ...goal } = state.goal;
  return {
    id: goal.key,
    ...goal,
    workspace: workspace && { repo: workspace.repo, baseBranch: workspace.baseBranch, copy: workspace.copy },
    branch: workspace?.branch ?? null,
    repository: workspace && (workspace.userRepo ?? workspace.gitDir),
    tip: state.tip,
    undelivered: state.tip !== state.userHead,
    delivery:
      state.delivery && deliverySchema.parse({ ...state.delivery, ...(actor.kind === "agent" && { detail: "" }) }),
    checks: actor.kind === "agent" ? visibleChecks(checks) : checks,
    quarantined: state.quarantined,
    spend: { ...state.spend },
    seq: state.seq,
    counts: countsOf(state),
    openGates: state.openGates.size,
  };
}
