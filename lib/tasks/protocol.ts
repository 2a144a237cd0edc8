import { z } from "zod";
import { leavesFolder } from "@/lib/core/paths";
import { say } from "@/lib/messages/message";
import { refuse } from "@/lib/messages/refusal";
import { english } from "@/lib/messages/render";
import { agentName, usageSchema } from "@/lib/model/agent";
import { maybeString, phrase, rule, strings } from "@/lib/model/fields";
import { heldBackSchema } from "@/lib/model/held-back";
import { checkProgressSchema } from "@/lib/model/running";
import { diffSchema } from "@/lib/views/delivery";
import { taskSchema } from "./tasks";

export const JOBS_PATH = "/api/v1/jobs";
export const BEAT_MS = 1000;
export const HAND_IN_BYTES = 1_000_000_000;

export const refuseLargeHandIn = (): never => refuse("too_large", say("worker.handInTooLarge"));

export const objectId = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/, rule("input.notACommit"));
export const lfsId = z.string().regex(/^[0-9a-f]{64}$/, rule("input.notAnLfsId"));

/** All that a row of the queue holds. The id is a hash of the token. */
export const jobTokenSchema = z.object({ id: z.uuid(), token: z.string().max(100) });
export type JobToken = z.output<typeof jobTokenSchema>;

/** Every call names its worker, since a job belongs to the first one that starts it. */
const from = z.strictObject({ worker: agentName });

const relativePath = z.string().refine((path) => !leavesFolder(path), rule("input.outsideProject"));
const copiedFileSchema = z.object({ path: relativePath, base64: z.base64(), executable: z.boolean() });
export type CopiedFile = z.output<typeof copiedFileSchema>;

/** All that a job may fetch. */
const codeSchema = z.object({
  refs: z.record(z.string().regex(/^refs\/(shared|submodules|tags)\/\S+$/), objectId),
  lfs: z.array(lfsId),
  partial: z.boolean().describe("It comes from a partial clone, so its history lacks old files."),
  excludes: z.string().describe("What the user's git ignores."),
});
export type Code = z.output<typeof codeSchema>;

/** The query of `JOBS_PATH/:id/hand-in`, whose body is a parcel of commits. */
export const senderSchema = from.extend({ card: z.string().regex(/^\w{1,50}-\d{1,9}$/, rule("input.notACardKey")) });
export type Sender = z.output<typeof senderSchema>;

const commits = z.array(objectId).max(1000);

/** That parcel's label. */
export const handInSchema = z.strictObject({
  start: objectId.nullable(),
  work: objectId.nullable().describe("Null where the turn's folder was deleted."),
  late: commits.describe("What else is to be kept: a let-through, or the files of a turn that named a commit."),
  asides: commits,
  submodules: commits,
  left: z
    .strictObject({
      folder: z.string().max(4096),
      heldBack: z
        .array(heldBackSchema.omit({ worker: true, entry: true }).extend({ commit: objectId.optional() }))
        .max(1000),
    })
    .nullable(),
});
export type HandIn = z.output<typeof handInSchema>;

/** How a `held` task turns a person down. */
export const heldRefusal = z.enum(["not_found", "illegal_move"]);

const DETAIL_CHARS = 8000;
const detail = phrase
  .refine((said) => english(said).length <= DETAIL_CHARS)
  .meta({ type: "string", maxLength: DETAIL_CHARS });

const reportSchema = z.discriminatedUnion("type", [
  /** The result is parsed by its task's own schema. */
  z.strictObject({ type: z.literal("done"), result: z.unknown() }),
  z.strictObject({ type: z.literal("failed"), detail, code: heldRefusal.optional() }),
  /** Nothing was run: this worker lacks something, so another machine should try. */
  z.strictObject({ type: z.literal("unable"), detail }),
  /** The worker is stopping, or was restarted. */
  z.strictObject({ type: z.literal("left") }),
]);
export type Report = z.output<typeof reportSchema>;

/** A person wants to see what a turn's folder holds: all of it, or one file. */
const lookSchema = z.strictObject({ path: z.string().max(4096).optional() });

/** What a worker posts to `JOBS_PATH/:id/NAME` with its job's token, and what it is answered. */
export const jobCalls = {
  start: {
    body: from.extend({ holds: strings.describe("The cards whose folders it keeps.") }),
    reply: z.object({
      task: taskSchema,
      code: codeSchema.nullable(),
      files: z.array(copiedFileSchema).describe("The workspace's `copy` files."),
      closed: strings.describe("Those of the cards that it holds whose folders can go."),
    }),
  },
  /** It is answered with a parcel of commits, and not with JSON. */
  fetch: {
    body: from.extend({
      refs: strings.describe("Those of its code's refs that it lacks."),
      lfs: z.array(lfsId),
      haves: commits.describe("Commits that it has, with their files."),
    }),
    reply: z.never(),
  },
  /** It is answered with the file, or with nothing where the server has lost it. */
  attachment: { body: from.extend({ sha256: z.string().max(64) }), reply: z.never() },
  beat: {
    body: from.extend({
      begun: z.boolean().describe("It has the code, and the task itself is running."),
      output: z.array(z.strictObject({ seq: z.number().int(), artifact: z.string().max(200), text: z.string() })),
      usage: usageSchema.nullable(),
      seen: lookSchema.extend({ diff: diffSchema.nullable() }).optional().describe("The answer to a `look`."),
      checks: checkProgressSchema.optional(),
    }),
    reply: z.object({
      stop: phrase.nullable().describe("Why the task has to stop."),
      turnToken: maybeString.describe("The agent's token. A server that takes over lends a new one."),
      commit: maybeString.describe("The commit that the agent's writeback named, which is the turn's work."),
      look: lookSchema.optional(),
    }),
  },
  report: { body: from.extend({ report: reportSchema }), reply: z.object({}) },
};

export type JobCall = keyof typeof jobCalls;
export type BodyOf<Call extends JobCall> = z.output<(typeof jobCalls)[Call]["body"]>;
export type ReplyOf<Call extends JobCall> = z.output<(typeof jobCalls)[Call]["reply"]>;
export type Output = BodyOf<"beat">["output"][number];
