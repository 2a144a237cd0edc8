import { z } from "zod";
import { refuseOnceEnded } from "@/lib/decisions/flow/ended";
import { amendedCardSchema, amendGoal, amendmentSchema, planAmendment } from "@/lib/decisions/goals/amend";
import { configureGoal } from "@/lib/decisions/goals/goal";
import { changeStatus, statusChangeSchema } from "@/lib/decisions/goals/status";
import { roleNameSchema } from "@/lib/decisions/roles";
import { closeRound, efficiencyOf } from "@/lib/decisions/scheduling/next";
import { trialStepSchema } from "@/lib/model/checking";
import {
  cardRef,
  goalKey,
  goalRef,
  line,
  listOf,
  maybeString,
  numeric,
  pageFields,
  pageOf,
  pageSchema,
  phrase,
  strings,
  text,
} from "@/lib/model/fields";
import { efficiencySchema } from "@/lib/model/figures";
import { controlsSchema, goalInputSchema } from "@/lib/model/goal";
import { previewSchema } from "@/lib/model/preview";
import { playerSchema } from "@/lib/model/roles";
import { checksSchema, scopeSchema, workspaceSchema } from "@/lib/model/settings";
import { goalOf } from "@/lib/model/state";
import { boardOf, boardSchema, filterFields } from "@/lib/views/board";
import { mentionOf, mentionSchema } from "@/lib/views/card";
import { goalSchema, goalView } from "@/lib/views/goal";
import { eventSchema } from "@/lib/views/history";
import { listedGoalView } from "@/lib/views/summary";
import { andViewers, command, holders, peers, people, query, service } from "./declare";

export const ofGoal = z.strictObject({ goal: goalRef });

export const eventPageFields = { ...pageFields, order: z.enum(["asc", "desc"]).default("asc") };

const roles = z
  .partialRecord(roleNameSchema, playerSchema)
  .optional()
  .describe("Each role's prompt and agent, where they are not the default.");

export const goalOperations = {
  createGoal: service({
    summary: "Create a goal. With a workspace, it gets a branch of its own there.",
    route: "POST /goals",
    creates: true,
    callers: people,
    input: goalInputSchema.extend({
      roles,
      key: goalKey.optional().describe("Starts its cards' keys. Default: a word of the objective."),
    }),
    output: goalSchema,
  }),

  createSample: service({
    summary: "Create the sample: a small repository with real bugs, and two scripted agents.",
    route: "POST /sample",
    creates: true,
    callers: people,
    input: z.strictObject({}),
    output: goalSchema,
  }),

  suggestSetup: service({
    summary: "Suggest checks, test globs and a preview for a repository. It runs none of its code.",
    route: "POST /setup/suggest",
    waits: true,
    callers: people,
    input: z.strictObject({ workspace: workspaceSchema }),
    output: z.object({
      baseBranch: maybeString,
      runner: maybeString,
      checks: checksSchema,
      scope: scopeSchema,
      preview: previewSchema.optional(),
      notes: z.array(phrase),
      hasProjectFile: z.boolean().describe("Whether the base has a loopboard.json."),
    }),
  }),

  tryChecks: service({
    summary: "Run checks on a repository's base, in a checkout of their own.",
    route: "POST /setup/try",
    waits: true,
    callers: people,
    input: z.strictObject({ workspace: workspaceSchema, checks: checksSchema, sandbox: controlsSchema.shape.sandbox }),
    output: pageSchema(trialStepSchema),
  }),

  listGoals: query({
    summary: "List the goals, oldest first, each with its counts and spend.",
    route: "GET /goals",
    callers: andViewers(peers),
    input: z.strictObject({
      ...pageFields,
      archived: z.union([z.boolean(), z.stringbool()]).optional().describe("List the archived ones instead."),
    }),
    output: pageSchema(goalSchema),
    read(goals, { archived = false, ...page }, context) {
      const listed = goals.all().filter(({ goal }) => Boolean(goal.archived) === archived);
      return pageOf(listed, page, (entry) => listedGoalView(entry, context));
    },
  }),

  getGoal: query({
    summary: "Show one goal.",
    route: "GET /goals/:goal",
    callers: andViewers(peers),
    input: ofGoal,
    output: goalSchema,
    read: (goals, input, context) => goalView(goalOf(goals, input), context),
  }),

  configureGoal: command({
    summary: "Change how a goal is run: its status, autopilot, review or quota. A quota replaces the old one whole.",
    route: "PATCH /goals/:goal",
    callers: people,
    input: ofGoal.extend({ ...controlsSchema.shape, roles, ...statusChangeSchema.shape }),
    output: goalSchema,
    *decide(state, { goal: _, status, withoutLoop, endLongCommands, archived, ...controls }, context) {
      yield* changeStatus(state, { status, withoutLoop, endLongCommands, archived });
      yield* configureGoal(controls);
      return () => goalView(state, context);
    },
  }),

  previewAmendment: query({
    summary: "Show the cards and proof that an amendment would affect. It changes nothing.",
    route: "POST /goals/:goal/amendments/preview",
    callers: people,
    input: ofGoal.extend(amendmentSchema.shape),
    output: z.object({ changed: strings, affected: z.array(mentionSchema.extend({ why: phrase })) }),
    read(goals, { goal, ...amendment }) {
      const { changed, affected } = planAmendment(goalOf(goals, { goal }), amendment);
      return { changed, affected: affected.map(({ card, why }) => ({ ...mentionOf(card), why })) };
    },
  }),

  amendGoal: command({
    summary: "Make a new revision of a goal's objective, constraints, criteria, checks or scope.",
    route: "POST /goals/:goal/amendments",
    callers: people,
    input: ofGoal.extend(amendmentSchema.shape),
    output: goalSchema.extend({ amended: z.array(amendedCardSchema).describe("What became of each affected card.") }),
    *decide(state, { goal: _, ...amendment }, context) {
      const amended = yield* amendGoal(state, amendment);
      return () => ({ ...goalView(state, context), amended });
    },
  }),

  restoreTests: command({
    summary: "Take tests out of quarantine.",
    route: "POST /goals/:goal/quarantine/restore",
    callers: people,
    input: ofGoal.extend({ tests: listOf(text).min(1) }),
    output: goalSchema,
    *decide(state, { tests }, context) {
      yield { type: "tests.restored", data: { tests } };
      return () => goalView(state, context);
    },
  }),

  getBoard: query({
    summary: "Show the first page of each column. With a filter, only the cards that match are shown and counted.",
    route: "GET /goals/:goal/board",
    callers: andViewers(peers),
    input: ofGoal.extend({ limit: pageFields.limit.unwrap().default(50), ...filterFields }),
    output: boardSchema,
    read: (goals, input, context) => boardOf(goalOf(goals, input), input.limit, context, input),
  }),

  getEfficiency: query({
    summary: "Show the goal's level, rounds and index, with each round's report.",
    route: "GET /goals/:goal/efficiency",
    callers: andViewers(peers),
    input: ofGoal,
    output: efficiencySchema,
    read: (goals, input) => efficiencyOf(goalOf(goals, input)),
  }),

  closeRound: command({
    summary: "Seal the round's report, and open the next round.",
    route: "POST /goals/:goal/rounds",
    callers: people,
    input: ofGoal,
    output: efficiencySchema,
    *decide(state) {
      refuseOnceEnded(state);
      yield* closeRound(state);
      return () => efficiencyOf(state);
    },
  }),

  listEvents: service({
    summary: "Page through the goal's log.",
    route: "GET /goals/:goal/events",
    callers: andViewers(peers),
    input: ofGoal.extend({ ...eventPageFields, card: cardRef.optional() }),
    output: pageSchema(eventSchema),
  }),

  readArtifact: service({
    summary: "Read part of a check's output, a diff or a transcript.",
    route: "GET /artifacts/:id",
    callers: andViewers(holders),
    input: z.strictObject({
      id: line,
      offset: numeric(z.number().int()).default(0).describe("In bytes. A negative one counts from the end."),
      length: numeric(z.number().int().min(1).max(1_000_000)).default(200_000),
    }),
    output: z.object({ text: z.string(), offset: z.number(), nextOffset: z.number(), size: z.number() }),
  }),
};
