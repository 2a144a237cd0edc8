import { z } from "zod";
import type { Sighting } from "@/lib/decisions/cards/monitor";
import { faultSchema } from "@/lib/model/agent";
import type { RefreshedProof, RefreshJob, VerifyJob } from "@/lib/model/checking";
import { commitId } from "@/lib/model/fields";
import { heldBackSchema } from "@/lib/model/held-back";
import type { TrialResult } from "@/lib/model/loop";
import { runnerSchema } from "@/lib/model/runners";
import { policySchema } from "@/lib/model/sandbox";
import { checksSchema, scopeSchema, type Workspace } from "@/lib/model/settings";
import { rootCauseSchema, rowSchema, type Verdict, verdictSchema } from "@/lib/model/verdict";
import { packetSchema } from "@/lib/views/packet";
import type { WorktreeJob } from "./jobs";

const strings = z.array(z.string());
const maybeText = z.string().nullable();
/** Keys become the names of folders. */
const key = z.string().regex(/^[\w-]+$/);

const workspace: z.ZodType<Workspace> = z.object({
  repo: z.string(),
  gitDir: z.string(),
  userRepo: maybeText,
  checkout: maybeText,
  folder: z.string(),
  baseBranch: maybeText,
  branch: z.string(),
  copy: strings,
});

export const worktreeJobSchema: z.ZodType<WorktreeJob> = z.object({
  workspace,
  card: key,
  fence: z.number().int(),
  tip: commitId,
  work: commitId.nullable(),
  merges: commitId.nullable(),
  formerTips: z.array(commitId),
  holder: maybeText,
  inTurn: z.boolean(),
  forRole: z.boolean(),
  setup: z.object({ command: z.string(), timeoutSeconds: z.number() }).nullable(),
});

const onCard = z.object({ goal: key, card: key, worktree: worktreeJobSchema.nullable(), policy: policySchema });

const checking = z.object({
  goal: key,
  workspace,
  tip: commitId,
  checks: checksSchema,
  scope: scopeSchema,
  quarantined: strings,
  policy: policySchema,
});

const sighting: z.ZodType<Sighting> = z.object({
  digest: z.string(),
  exitCode: z.number().nullable(),
  output: z.string(),
  artifact: maybeText,
});

const turn = {
  input: onCard.extend({
    fence: z.number().int(),
    agent: z.string(),
    runner: runnerSchema,
    packet: packetSchema,
    transcript: z.string(),
    session: maybeText,
    budget: z.object({ tokens: z.number().optional(), costUsd: z.number().optional() }),
  }),
  result: z.object({
    ending: z.discriminatedUnion("type", [
      z.object({ type: z.literal("exited"), lastMessage: maybeText }),
      z.object({ type: z.literal("fault"), fault: faultSchema }),
      z.object({ type: z.literal("bad_writeback"), detail: z.string() }),
      z.object({ type: z.literal("worker_lost"), worker: z.string(), saved: z.boolean() }),
    ]),
    session: maybeText,
    /** It wrote files, if only to what they already held. */
    touched: z.boolean(),
    /** What went wrong with the machine while it ran. */
    mishap: z.string().optional(),
    /** Where the sandbox refused it a write. */
    refusedWrites: strings.optional(),
    /** What the agent left in its writeback file, for the server to hand in. */
    writeback: z.record(z.string(), z.unknown()).nullable(),
  }),
};

const verify: { input: z.ZodType<VerifyJob>; result: z.ZodType<{ verdict: Verdict }> } = {
  input: checking.extend({
    card: z.object({
      key,
      title: z.string(),
      kind: z.enum(["task", "fix", "experiment"]),
      check: maybeText,
      writeScope: strings,
      // Redaction may have changed it since it passed its schema.
      rootCause: rootCauseSchema.extend({ symptomAt: z.string(), causeAt: z.string() }).nullable(),
      merges: commitId.nullable(),
    }),
    candidate: commitId,
    heldBack: z.array(heldBackSchema),
    since: commitId.nullable(),
    rerun: z.boolean(),
  }),
  result: z.object({ verdict: verdictSchema.extend({ candidate: commitId.nullable() }) }),
};

const refresh: { input: z.ZodType<RefreshJob>; result: z.ZodType<RefreshedProof[]> } = {
  input: checking.extend({
    cards: z.array(z.object({ key, check: maybeText, provingTests: strings, landedCommit: commitId.nullable() })),
    needs: strings.optional(),
  }),
  result: z.array(
    z.object({ key, status: z.enum(["fresh", "regressed", "stale"]), detail: z.string(), rows: z.array(rowSchema) }),
  ),
};

const trialResult: z.ZodType<TrialResult> = z.object({
  status: z.enum(["passed", "failed", "unusable"]),
  exitCode: z.number().nullable(),
  output: z.string(),
  artifact: maybeText,
});

/** A task is plain data that runs alike in the server and in a worker, and knows nothing of the log. */
export const taskSchemas = {
  turn,
  verify,
  change: { input: checking.extend({ candidate: commitId }), result: z.array(rowSchema) },
  refresh,
  trial: { input: checking.extend({ commit: commitId, command: z.string() }), result: trialResult },
  probe: { input: onCard.extend({ command: z.string() }), result: sighting },
  held: {
    input: onCard.extend({ worktree: worktreeJobSchema, item: heldBackSchema }),
    result: z.object({ commit: commitId }),
  },
  long: {
    input: onCard.extend({ id: z.number().int(), command: z.string(), outputs: strings.optional() }),
    result: sighting,
  },
  test: {
    input: z.object({ runner: runnerSchema, policy: policySchema }),
    result: z.object({ ok: z.boolean(), detail: z.string() }),
  },
};

export type TaskType = keyof typeof taskSchemas;
export type TaskInput<Type extends TaskType> = z.output<(typeof taskSchemas)[Type]["input"]>;
export type TaskResult<Type extends TaskType = TaskType> = z.output<(typeof taskSchemas)[Type]["result"]>;
export type Task<Type extends TaskType = TaskType> = { [Each in Type]: { type: Each; input: TaskInput<Each> } }[Type];

export const taskTypes = Object.keys(taskSchemas) as TaskType[];

const variants = taskTypes.map((type) => z.object({ type: z.literal(type), input: taskSchemas[type].input }));
export const taskSchema = z.discriminatedUnion("type", variants as never) as unknown as z.ZodType<Task>;

export function workspaceOf({ input }: Task): Workspace | null {
  if ("workspace" in input) return input.workspace;
  return "worktree" in input ? (input.worktree?.workspace ?? null) : null;
}

/** The same task, in another machine's copy of the repository. */
export function withWorkspace({ type, input }: Task, workspace: Workspace): Task {
  const moved = "worktree" in input ? { worktree: { ...input.worktree, workspace } } : { workspace };
  return { type, input: { ...input, ...moved } } as Task;
}

export function commitsOfWorktree({ tip, work, merges, formerTips }: WorktreeJob): string[] {
  return [tip, work ?? [], merges ?? [], formerTips].flat();
}

function commitsNamed({ type, input }: Task): (string | null | undefined)[] {
  switch (type) {
    case "verify":
      return [input.tip, input.candidate, input.since];
    case "change":
      return [input.tip, input.candidate];
    case "refresh":
      return [input.tip, ...input.cards.map(({ landedCommit }) => landedCommit)];
    case "trial":
      return [input.tip, input.commit];
    case "test":
      return [];
    default:
      return input.worktree ? commitsOfWorktree(input.worktree) : [];
  }
}

/** The commits that a task reads, the goal's tip first. */
export function commitsOf(task: Task): string[] {
  return [...new Set(commitsNamed(task).flatMap((commit) => commit ?? []))];
}
