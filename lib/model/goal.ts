import { z } from "zod";
import { shellWord } from "@/lib/core/shell";
import { commitId, line, listOf, maybeString, phrase, strings, text } from "./fields";
import { contentsSchema, forgeSettingsSchema, replySchema, repositorySchema } from "./forge";
import { loopKindSchema } from "./loop";
import { previewSchema } from "./preview";
import { castSchema } from "./roles";
import { sandboxSchema } from "./sandbox";
import {
  checksSchema,
  constraintsSchema,
  criterionSchema,
  fullQuotaSchema,
  openedWorkspaceSchema,
  quotaSchema,
  scopeSchema,
  scriptSchema,
  workspaceSchema,
} from "./settings";

export const goalStatusSchema = z.enum(["active", "paused", "finished", "stopped"]);
export type GoalStatus = z.output<typeof goalStatusSchema>;

/** How the goal is run. Changing these makes no new revision. */
export const controlsSchema = z.strictObject({
  quota: quotaSchema.optional(),
  autopilot: z.boolean().optional().describe("The server dispatches turns itself. Default: on under a loop."),
  review: z.enum(["auto", "always"]).optional().describe("always: a person sees every card before it lands."),
  planFirst: z
    .boolean()
    .optional()
    .describe("A person approves each card's plan before any edit, unless the card says otherwise."),
  agentCommands: z.enum(["ask", "allow"]).optional().describe("Whether commands written by agents need approval."),
  critics: z
    .boolean()
    .optional()
    .describe("Two critics see each card that passes, and a third if they disagree. Default: on under the Build loop."),
  examiner: z
    .boolean()
    .optional()
    .describe(
      "An examiner writes cases of its own for each card that passes. Default: on under a loop, if an agent has a model.",
    ),
  unproven: z
    .enum(["person", "critics"])
    .optional()
    .describe("critics: what no check can decide may land as `reviewed`."),
  roles: castSchema.optional(),
  preview: previewSchema.nullish().describe("How to run its app, for previews and pictures. Null for none."),
  release: scriptSchema.optional(),
  deploy: scriptSchema.optional(),
  forge: forgeSettingsSchema.optional().describe("How it follows GitHub."),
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

const numberedCriterionSchema = criterionSchema.extend({ id: z.string() });
export type Criterion = z.output<typeof numberedCriterionSchema>;

export const storedTermsSchema = z.object({
  objective: z.string(),
  constraints: strings,
  criteria: z.array(numberedCriterionSchema),
  checks: checksSchema,
  scope: scopeSchema,
});
export type Terms = z.output<typeof storedTermsSchema>;

export const storedControlsSchema = controlsSchema.extend({ quota: fullQuotaSchema.optional() });

export const storedGoalSchema = storedTermsSchema.extend({
  ...storedControlsSchema.required({
    quota: true,
    autopilot: true,
    review: true,
    agentCommands: true,
    critics: true,
    unproven: true,
    roles: true,
  }).shape,
  key: z.string(),
  workspace: openedWorkspaceSchema.nullable(),
  loop: loopKindSchema.nullable(),
  sample: z.boolean(),
  status: goalStatusSchema,
  archived: z.boolean().optional(),
  revision: z.number(),
  createdAt: z.string(),
});
export type Goal = z.output<typeof storedGoalSchema>;

export const deliveryKinds = ["merge", "pull_request", "release", "deploy"] as const;

/** What a merge or a pull request brings to the other branch. */
const rangeSchema = z.object({
  /** Where the two branches part. Null where the other has no commit yet. */
  base: commitId.nullable(),
  /** Loopboard's commits in it, oldest first. */
  own: strings,
  others: z.number(),
});
export type Range = z.output<typeof rangeSchema>;

/** What is said on the forge once the branch is pushed. */
const proposalSchema = contentsSchema.omit({ commit: true, card: true }).extend({
  repo: repositorySchema,
  /** Where the branch is: the same, or a fork of it. */
  from: repositorySchema,
  base: z.string(),
  title: z.string(),
  /** The remarks that it answers. Those of reviewers get one of `replies` each. */
  answers: strings,
  replies: z.array(replySchema),
});
export type Proposal = z.output<typeof proposalSchema>;

/** All that a person approves, and all that then runs. The lists are arguments of git. */
export const planSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("merge"), commit: z.string(), command: strings }),
  z.object({
    kind: z.literal("pull_request"),
    commit: z.string(),
    card: maybeString,
    /** The branch of origin that it pushes to. */
    head: z.string().optional(),
    push: strings,
    body: z.string(),
    /** Older logs lack it. */
    proposal: proposalSchema.optional(),
    /** The address of the open pull request that it adds to. */
    updates: z.string().optional(),
    range: rangeSchema.optional(),
  }),
  z.object({ kind: z.enum(["release", "deploy"]), commit: z.string(), script: z.string() }),
]);
export type Plan = z.output<typeof planSchema>;
export type PullRequestPlan = Extract<Plan, { kind: "pull_request" }>;
export type ScriptPlan = Extract<Plan, { script: string }>;

export const deliverySchema = z.object({
  kind: z.enum(deliveryKinds),
  commit: z.string(),
  gate: z.string().optional().describe("Where it was approved."),
  status: z.enum(["running", "done", "failed"]),
  detail: phrase.describe("A pull request's address, or the end of what a command printed. People only."),
});

export type Delivery = Plan &
  Pick<z.output<typeof deliverySchema>, "gate" | "status" | "detail"> & {
    id: number;
    /** Its release or deploy command may have begun. */
    launched?: true;
  };

/** Arguments as a person would type them. It is for reading: they never pass through a shell. */
export function commandLine(program: string, args: string[]): string {
  return `$ ${[program, ...args].map(shellWord).join(" ")}`;
}

export const deliveryResultSchema = z.object({ ok: z.boolean(), detail: phrase });
export type DeliveryResult = z.output<typeof deliveryResultSchema>;

export type DeliveryKind = Plan["kind"];
