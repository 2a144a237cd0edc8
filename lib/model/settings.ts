import { z } from "zod";
import { globs, line, listOf, maybeString, path, seconds, shellCommand, strings, text } from "./fields";

export const metricSchema = z.strictObject({
  command: shellCommand,
  direction: z.enum(["min", "max"]),
  margin: z.number().min(0).optional(),
});

export const checksSchema = z.strictObject({
  setup: shellCommand.optional(),
  lint: shellCommand.optional(),
  test: shellCommand.optional(),
  entry: shellCommand.optional(),
  hidden: shellCommand.optional(),
  metric: metricSchema.optional(),
  report: z.strictObject({ format: z.enum(["tap", "junit", "jest", "go", "cargo"]), path: line.optional() }).optional(),
  timeoutSeconds: seconds.optional().describe("The bound on each check. Default: 900."),
});
export type Checks = z.infer<typeof checksSchema>;

export const scriptSchema = z.strictObject({
  command: shellCommand.optional().describe("It runs only when a person approves it."),
});

export const scopeSchema = z.strictObject({
  allow: globs.optional(),
  protect: globs.optional(),
  tests: globs.optional(),
});
export type Scope = z.infer<typeof scopeSchema>;

export const workspaceSchema = z.strictObject({
  repo: path.describe("A repository, a folder inside one, a plain folder or a git URL."),
  baseBranch: line.optional(),
  copy: globs.optional().describe("Ignored files that checks need, such as .env. They are never committed."),
});
export type WorkspaceInput = z.infer<typeof workspaceSchema>;

/** A workspace once the server has opened it. */
export const openedWorkspaceSchema = z.object({
  /** As the person gave it. */
  repo: z.string(),
  /** Loopboard's own repository, which holds every commit that the log names. */
  gitDir: z.string(),
  /** The user's repository on this machine, which gets the goal's branch; null for a git URL or a plain folder. */
  userRepo: maybeString,
  /** The root of the user's files on this machine; null for a git URL. */
  checkout: maybeString,
  /** Where the project is, from that root. Empty for the root itself. */
  folder: z.string(),
  /** The user's branch, which the goal follows; null for a plain folder. */
  baseBranch: maybeString,
  /** The goal's branch. */
  branch: z.string(),
  copy: strings,
  /** Its repository and its cards' folders are still as 0.1.0 laid them out. */
  oldLayout: z.literal(true).optional(),
  /** Its commits are still only in the user's repository, which was missing when the layout was changed. */
  ungathered: z.literal(true).optional(),
});
export type Workspace = z.output<typeof openedWorkspaceSchema>;

const count = z.number().int().min(0);
const amount = z.number().min(0);

export const quotaSchema = z.strictObject({
  turns: count.optional(),
  tokens: count.optional(),
  costUsd: amount.optional(),
  minutes: amount.optional(),
  rounds: count.min(1).optional(),
  concurrency: count.min(1).optional(),
  turnSeconds: seconds.optional(),
  window: z
    .strictObject({
      hours: z.number().positive().max(744),
      turns: count.min(1).optional(),
      tokens: count.min(1).optional(),
      costUsd: z.number().positive().optional(),
    })
    .optional(),
});
export const fullQuotaSchema = quotaSchema.required({ turns: true, concurrency: true, turnSeconds: true });
export type Quota = z.output<typeof fullQuotaSchema>;

export const defaultQuota: Quota = { turns: 200, concurrency: 2, turnSeconds: 1800 };

export const criterionSchema = z.strictObject({ text, check: shellCommand.optional() });
export const constraintsSchema = z.union([listOf(text), text.transform((only) => [only])]);

export const timeoutOf = (checks: Checks): number => checks.timeoutSeconds ?? 900;
