import { z } from "zod";
import { firstDayBudget } from "@/lib/core/first-day-budget";
import { activeAgents, agentInputSchema, agentName, capabilities, findAgent } from "@/lib/model/agent";
import { maybeString, pageFields, pageOf, pageSchema } from "@/lib/model/fields";
import { roleSchema } from "@/lib/model/people";
import { runnerSchema } from "@/lib/model/runners";
import { workerSchema } from "@/lib/tasks/route";
import { taskSchemas } from "@/lib/tasks/tasks";
import { agentSchema, agentView } from "@/lib/views/agent";
import { firstDaySchema } from "@/lib/views/first-day";
import { andViewers, holders, owners, peers, people, query, service } from "./declare";

const named = z.strictObject({ agent: agentName });
const withToken = agentSchema.extend({ token: z.string().describe("Shown once. Only its hash is stored.") });

const foundClientSchema = z.object({
  label: z.string(),
  name: z.string().describe("A name to suggest for the agent."),
  runner: runnerSchema,
  path: z.string(),
  version: maybeString.describe("Null when the program did not tell it in time."),
});
export type FoundClient = z.output<typeof foundClientSchema>;

export const agentOperations = {
  whoami: query({
    summary: "Say who this token belongs to, and for a turn's token which card it is good for.",
    route: "GET /me",
    callers: andViewers(holders),
    input: z.strictObject({}),
    output: z.object({
      kind: z.string(),
      name: z.string(),
      role: roleSchema.optional(),
      card: z.string().optional(),
      fence: z.number().optional(),
    }),
    read: (_, __, { actor }) => ({ kind: actor.kind, name: actor.name, role: actor.role, ...actor.turn }),
  }),

  createAgent: service({
    summary: "Add an agent, and get its token.",
    route: "POST /agents",
    creates: true,
    callers: owners,
    input: agentInputSchema,
    output: withToken,
  }),

  listAgents: query({
    summary: "List the agents, each with its state, its cards and its verified record.",
    route: "GET /agents",
    callers: andViewers(peers),
    input: z.strictObject(pageFields),
    output: pageSchema(agentSchema),
    read: (goals, page, context) =>
      pageOf(activeAgents(context.agents), page, (agent) => agentView(goals, agent, context)),
  }),

  getAgent: query({
    summary: "Show one agent.",
    route: "GET /agents/:agent",
    callers: andViewers(peers),
    input: named,
    output: agentSchema,
    read: (goals, { agent }, context) => agentView(goals, findAgent(context.agents, agent), context),
  }),

  editAgent: service({
    summary: "Change an agent's capabilities or runner. A new runner marks it up.",
    route: "PATCH /agents/:agent",
    callers: owners,
    input: named.extend({ capabilities: capabilities.optional(), runner: runnerSchema.nullish() }),
    output: agentSchema,
  }),

  retireAgent: service({
    summary: "Retire an agent. Its token stops working, its cards go back to Ready, and its history stays.",
    route: "DELETE /agents/:agent",
    callers: owners,
    input: named,
    output: agentSchema,
  }),

  replaceToken: service({
    summary: "Give an agent a new token. The old one stops working.",
    route: "POST /agents/:agent/token",
    callers: owners,
    input: named,
    output: withToken,
  }),

  testAgent: service({
    summary: "Try an agent's runner, and mark the agent up or down.",
    route: "POST /agents/:agent/test",
    waits: true,
    callers: owners,
    input: named,
    output: taskSchemas.test.result,
  }),

  tryAgent: service({
    summary: "Have an agent fix a bug of the sample in one turn, and report each step.",
    route: "POST /agents/:agent/try",
    waits: true,
    callers: owners,
    input: named.extend({
      costUsd: z
        .number()
        .positive()
        .max(100)
        .optional()
        .describe(`The most dollars to spend. Default: ${firstDayBudget.costUsd}.`),
    }),
    output: firstDaySchema,
  }),

  findClients: service({
    summary: "Find the agent clients that are installed on the server's machine.",
    route: "GET /clients",
    callers: owners,
    input: z.strictObject({}),
    output: pageSchema(foundClientSchema),
  }),

  listWorkers: service({
    summary: "List the workers, each with its capabilities and what it runs.",
    route: "GET /workers",
    callers: andViewers(people),
    input: z.strictObject({}),
    output: pageSchema(workerSchema),
  }),
};
