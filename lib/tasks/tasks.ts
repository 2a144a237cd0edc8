import { z } from "zod";
import { sightingSchema } from "@/lib/decisions/cards/monitor";
import { budgetSchema } from "@/lib/decisions/scheduling/quota";
import { faultSchema } from "@/lib/model/agent";
import { attachmentSchema } from "@/lib/model/attachment";
import {
  checkingJobSchema,
  folderKey,
  raceJobSchema,
  raceResultSchema,
  refreshedProofSchema,
  refreshJobSchema,
  stackCheckSchema,
  stackJobSchema,
  verifyJobSchema,
} from "@/lib/model/checking";
import { commitId, maybeString, phrase, strings } from "@/lib/model/fields";
import { heldBackSchema } from "@/lib/model/held-back";
import { trialResultSchema } from "@/lib/model/loop";
import { runnerSchema } from "@/lib/model/runners";
import { policySchema } from "@/lib/model/sandbox";
import { openedWorkspaceSchema, type Workspace } from "@/lib/model/settings";
import { rowSchema, verdictSchema } from "@/lib/model/verdict";
import { packetSchema } from "@/lib/views/packet";

export const folderJobSchema = z.object({
  workspace: openedWorkspaceSchema,
  card: folderKey,
  fence: z.number().int(),
  tip: commitId,
  work: commitId.nullable(),
  merges: commitId.nullable(),
  formerTips: z.array(commitId),
  /** The person or outside agent that works there; null where the server starts every process, and so sees it end. */
  holder: maybeString,
  /** False for a monitor, which only looks. */
  inTurn: z.boolean(),
  /** Nothing that a role or a planning turn leaves there is kept. */
  forRole: z.boolean(),
  /** It gets no history, since the objects that a folder borrows hold every card's work. */
  blind: z.boolean().optional(),
  setup: z.object({ command: z.string(), timeoutSeconds: z.number() }).nullable(),
});
export type FolderJob = z.output<typeof folderJobSchema>;

const onCard = z.object({
  goal: folderKey,
  card: folderKey,
  folder: folderJobSchema.nullable(),
  policy: policySchema,
});

const turn = {
  input: onCard.extend({
    fence: z.number().int(),
    agent: z.string(),
    runner: runnerSchema,
    packet: packetSchema,
    attachments: z.array(attachmentSchema),
    transcript: z.string(),
    session: maybeString,
    budget: budgetSchema,
  }),
  result: z.object({
    ending: z.discriminatedUnion("type", [
      z.object({ type: z.literal("exited"), lastMessage: maybeString, unfinished: phrase.optional() }),
      z.object({ type: z.literal("fault"), fault: faultSchema }),
      z.object({ type: z.literal("bad_writeback"), detail: phrase }),
      z.object({ type: z.literal("worker_lost"), worker: z.string(), saved: z.boolean() }),
    ]),
    session: maybeString,
    /** It wrote files, if only to what they already held. */
    touched: z.boolean(),
    /** What went wrong with the machine while it ran. */
    mishap: phrase.optional(),
    /** Where the sandbox refused it a write. */
    refusedWrites: strings.optional(),
    /** What the agent left in its writeback file, for the server to hand in. */
    writeback: z.record(z.string(), z.unknown()).nullable(),
  }),
};

/** A task is plain data that runs alike in the server and in a worker, and knows nothing of the log. */
export const taskSchemas = {
  turn,
  verify: {
    input: verifyJobSchema,
    result: z.object({ verdict: verdictSchema.extend({ candidate: commitId.nullable() }) }),
  },
  change: { input: checkingJobSchema.extend({ candidate: commitId }), result: z.array(rowSchema) },
  stack: { input: stackJobSchema, result: stackCheckSchema },
  race: { input: raceJobSchema, result: raceResultSchema },
  refresh: { input: refreshJobSchema, result: z.array(refreshedProofSchema) },
  trial: { input: checkingJobSchema.extend({ commit: commitId, command: z.string() }), result: trialResultSchema },
  probe: { input: onCard.extend({ command: z.string() }), result: sightingSchema },
  held: {
    input: onCard.extend({ folder: folderJobSchema, item: heldBackSchema }),
    result: z.object({ commit: commitId }),
  },
  long: {
    input: onCard.extend({ id: z.number().int(), command: z.string(), outputs: strings.optional() }),
    result: sightingSchema,
  },
  test: {
    input: z.object({ runner: runnerSchema, policy: policySchema }),
    result: z.object({
      ok: z.boolean().describe("It did a small card."),
      inconclusive: z.boolean().optional().describe("It did not, but may need what only a real card has."),
      limited: z.boolean().optional().describe("It did not, because of a rate limit or an outage, which will pass."),
      detail: phrase,
    }),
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
  return "folder" in input ? (input.folder?.workspace ?? null) : null;
}

/** The same task, in another machine's copy of the repository. */
export function withWorkspace({ type, input }: Task, workspace: Workspace): Task {
  const moved = "folder" in input ? { folder: { ...input.folder, workspace } } : { workspace };
  return { type, input: { ...input, ...moved } } as Task;
}

export function commitsOfFolder({ tip, work, merges, formerTips }: FolderJob): string[] {
  return [tip, work ?? [], merges ?? [], formerTips].flat();
}

function commitsNamed({ type, input }: Task): (string | null | undefined)[] {
  switch (type) {
    case "verify":
      return [input.tip, input.candidate, input.since];
    case "change":
    case "stack":
      return [input.tip, input.candidate];
    case "refresh":
      return [input.tip, input.cards.at(-1)?.landedCommit];
    case "race":
      return [input.tip, ...input.entries.flatMap(({ base, candidate }) => [base, candidate])];
    case "trial":
      return [input.tip, input.commit];
    case "test":
      return [];
    default:
      return input.folder ? commitsOfFolder(input.folder) : [];
  }
}

/** The commits that a task reads, the goal's tip first. */
export function commitsOf(task: Task): string[] {
  return [...new Set(commitsNamed(task).flatMap((commit) => commit ?? []))];
}
