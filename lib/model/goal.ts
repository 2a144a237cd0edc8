import { z } from "zod";
import { line, listOf, text } from "./fields";
import { type Loop, loopKindSchema } from "./loop";
import { type Cast, castSchema } from "./roles";
import { type SandboxSetting, sandboxSchema } from "./sandbox";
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

export const deliveryKinds = ["merge", "pull_request", "release", "deploy"] as const;
export type DeliveryKind = (typeof deliveryKinds)[number];

export const deliveryNames: Record<DeliveryKind, string> = {
  merge: "merge",
  pull_request: "pull request",
  release: "release",
  deploy: "deploy",
};

export interface PullRequestPlan {
  kind: "pull_request";
  commit: string;
  card: string | null;
  /** The branch of origin that it pushes to. */
  head?: string;
  /** Arguments of git. */
  push: string[];
  /** Arguments of gh, which reads the body from its standard input. */
  create: string[];
  update: string[];
  body: string;
}

export interface ScriptPlan {
  kind: "release" | "deploy";
  commit: string;
  script: string;
}

/** All that a person approves, and all that then runs. Older logs hold only merges, which name no kind. */
export type Plan = { kind?: "merge"; commit: string; command: string[] } | PullRequestPlan | ScriptPlan;

export const deliverySchema = z.object({
  kind: z.enum(deliveryKinds).default("merge"),
  commit: z.string(),
  gate: z.string().optional().describe("Where it was approved."),
  status: z.enum(["running", "done", "failed"]),
  detail: z.string().describe("A pull request's address, or the end of what a command printed. People only."),
});

export type Delivery = Plan &
  Pick<z.output<typeof deliverySchema>, "gate" | "status" | "detail"> & {
    id: number;
    /** Its release or deploy command may have begun. */
    launched?: true;
  };

/** Arguments as a person would type them. It is for reading: they never pass through a shell. */
export function commandLine(program: string, args: string[]): string {
  const quoted = (word: string): string =>
    /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  return `$ ${[program, ...args].map(quoted).join(" ")}`;
}
