import { z } from "zod";
import { line, listOf, text } from "@/lib/core/fields";
import { type Loop, loopKindSchema } from "@/lib/loops/loop";
import { type Cast, castSchema } from "@/lib/roles/names";
import { type SandboxSetting, sandboxSchema } from "@/lib/sandbox/policy";
import {
  type Checks,
  checksSchema,
  constraintsSchema,
  criterionSchema,
  type Quota,
  quotaSchema,
  type Scope,
  type Script,
  scopeSchema,
  scriptSchema,
  type Workspace,
  workspaceSchema,
} from "./settings";

export const goalStatusSchema = z.enum(["active", "paused", "finished", "stopped"]);
export type GoalStatus = z.output<typeof goalStatusSchema>;

/** How the goal is run. Changing these makes no new revision. */
export const controlsSchema = z.strictObject({
  quota: quotaSchema.optional(),
  autopilot: z.boolean().optional().describe("The server dispatches turns itself. Default: on under a loop."),
  review: z.enum(["auto", "always"]).optional().describe("always: a person sees every card before it lands."),
  agentCommands: z.enum(["ask", "allow"]).optional().describe("Whether commands written by agents need approval."),
  critics: z
    .boolean()
    .optional()
    .describe("Three critics see each card that passes. Default: on under the Build loop."),
  unproven: z
    .enum(["person", "critics"])
    .optional()
    .describe("critics: what no check can decide may land as `reviewed`."),
  roles: castSchema.optional().describe("Each role's prompt and agent, where they are not the default."),
  release: scriptSchema.optional(),
  deploy: scriptSchema.optional(),
  sandbox: sandboxSchema.optional().describe("More paths that its commands may reach. Only an owner sets it."),
});
export type Controls = z.output<typeof controlsSchema>;

/** What the goal is. Changing these makes a new revision. */
export const termsSchema = z.strictObject({
  objective: text,
  constraints: constraintsSchema.optional(),
  criteria: listOf(criterionSchema.extend({ id: line.optional() })).optional(),
  checks: checksSchema.optional(),
  scope: scopeSchema.optional(),
});

export const goalInputSchema = z.strictObject({
  ...termsSchema.shape,
  ...controlsSchema.shape,
  workspace: workspaceSchema.optional(),
  loop: loopKindSchema.nullish(),
});
export type GoalInput = z.output<typeof goalInputSchema>;

export interface Criterion {
  id: string;
  text: string;
  check?: string;
}

export interface Terms {
  objective: string;
  constraints: string[];
  criteria: Criterion[];
  checks: Checks;
  scope: Scope;
}

export interface Goal extends Terms {
  key: string;
  workspace: Workspace | null;
  quota: Quota;
  autopilot: boolean;
  review: "auto" | "always";
  agentCommands: "ask" | "allow";
  loop: Loop["kind"] | null;
  critics: boolean;
  unproven: "person" | "critics";
  roles: Cast;
  release?: Script;
  deploy?: Script;
  sandbox?: SandboxSetting;
  sample: boolean;
  status: GoalStatus;
  revision: number;
  createdAt: string;
}
