import { z } from "zod";
import { roleNamed, roleNameSchema } from "@/lib/decisions/roles";
import { dismissFinding, findFinding } from "@/lib/decisions/roles/findings";
import { executorPrompt } from "@/lib/decisions/roles/roles";
import { lessonSchema, memorySchema } from "@/lib/model/documents";
import { findingRef, line, pageFields, pageOf, pageSchema, path, rule, text } from "@/lib/model/fields";
import { findingInputSchema, findingSchema, loopKindSchema } from "@/lib/model/loop";
import { goalOf } from "@/lib/model/state";
import { goalSchema, loopView, loopViewSchema } from "@/lib/views/goal";
import { searchMemory } from "@/lib/views/memory";
import { andViewers, command, peers, people, query, service } from "./declare";
import { ofGoal } from "./goals";

const ofMemory = z.strictObject({ memory: line });

export const loopOperations = {
  proposeGoal: service({
    summary: "Propose a goal under a loop. It starts when a person approves it.",
    route: "POST /proposals",
    creates: true,
    callers: peers,
    input: z.strictObject({
      objective: text.describe("One sentence."),
      folder: path.regex(/^\//, rule("input.notAFullPath")).optional().describe("Default: a new, empty one."),
      loop: loopKindSchema.default("build"),
      autopilot: z.boolean().default(true).describe("False: you play the roles, by claiming their cards."),
    }),
    output: goalSchema,
  }),

  getLoop: query({
    summary: "Show where a goal's loop stands: its phase, plan, criteria, records and checklist.",
    route: "GET /goals/:goal/loop",
    callers: andViewers(peers),
    input: ofGoal,
    output: loopViewSchema,
    read: (goals, input) => loopView(goalOf(goals, input)),
  }),

  listRoles: query({
    summary: "List the roles, each with its own prompt.",
    route: "GET /roles",
    callers: andViewers(peers),
    input: z.strictObject({}),
    output: pageSchema(z.object({ name: roleNameSchema, prompt: z.string() })),
    read: () => ({
      items: roleNameSchema.options.map((name) => ({ name, prompt: roleNamed(name)?.prompt ?? executorPrompt })),
      nextCursor: null,
    }),
  }),

  fileFinding: service({
    summary: "Report a problem. The server checks its place, and admits it if its reproduction fails.",
    route: "POST /goals/:goal/findings",
    creates: true,
    callers: peers,
    input: ofGoal.extend(findingInputSchema.shape),
    output: findingSchema,
  }),

  listFindings: query({
    summary: "List a goal's findings. Those with the status `watch` are its watch list.",
    route: "GET /goals/:goal/findings",
    callers: andViewers(peers),
    input: ofGoal.extend({ ...pageFields, status: findingSchema.shape.status.optional() }),
    output: pageSchema(findingSchema),
    read(goals, input) {
      const findings = goalOf(goals, input).findings.filter(({ status }) => !input.status || status === input.status);
      return pageOf(findings, input, (finding) => finding);
    },
  }),

  getFinding: query({
    summary: "Show one finding, and what became of it.",
    route: "GET /findings/:finding",
    callers: andViewers(peers),
    input: z.strictObject({ finding: findingRef }),
    output: findingSchema,
    read: (goals, input) => findFinding(goalOf(goals, input), input.finding),
  }),

  dismissFinding: command({
    summary: "Say that a finding is not a bug. Its card, if it has one, is cancelled.",
    route: "POST /findings/:finding/dismiss",
    callers: people,
    input: z.strictObject({ finding: findingRef, reason: text.optional() }),
    output: findingSchema,
    *decide(state, { finding, reason }) {
      yield* dismissFinding(state, finding, reason);
      return () => findFinding(state, finding);
    },
  }),

  listMemories: query({
    summary: "List the lessons kept across goals, newest first, or search them by relevance.",
    route: "GET /memories",
    callers: andViewers(peers),
    input: z.strictObject({ ...pageFields, search: z.string().trim().max(2000).optional() }),
    output: pageSchema(memorySchema),
    read(_, { search, ...page }, { documents: { memory } }) {
      const found = search
        ? searchMemory(memory, search)
        : [...memory.values()].sort((a, b) => b.at.localeCompare(a.at));
      return pageOf(found, page, (lesson) => lesson);
    },
  }),

  addMemory: service({
    summary: "Add a lesson to memory.",
    route: "POST /memories",
    creates: true,
    callers: people,
    input: z.strictObject(lessonSchema.shape),
    output: memorySchema,
  }),

  editMemory: service({
    summary: "Change a lesson.",
    route: "PATCH /memories/:memory",
    callers: people,
    input: ofMemory.extend({
      text: lessonSchema.shape.text.optional(),
      kind: lessonSchema.shape.kind.unwrap().optional(),
    }),
    output: memorySchema,
  }),

  removeMemory: service({
    summary: "Delete a lesson.",
    route: "DELETE /memories/:memory",
    callers: people,
    input: ofMemory,
    output: memorySchema,
  }),
};
