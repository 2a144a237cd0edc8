import type { Actor } from "@/lib/core/actor";
import { type Agent, findAgent, newAgent } from "@/lib/model/agent";
import { checkNewName } from "@/lib/model/names";
import { type AgentView, agentView } from "@/lib/views/agent";
import type { Batch } from "@/server/engine/batch";
import { findClients, payerOf } from "@/server/execution/runners/registry";
import { testAgent } from "@/server/jobs/agent-health";
import type { Handlers } from "./call";
import { tryAgent } from "./first-day";
import { releaseCards } from "./people";

function save(batch: Batch, agent: Agent, by: Actor): AgentView {
  batch.putAgent(agent);
  return agentView(batch.goals, agent, batch.contextFor(by));
}

async function withPayer<View extends AgentView>(view: View): Promise<View> {
  return { ...view, payer: view.runner && (await payerOf(view.runner)) };
}

const asActor = ({ name }: Agent): Actor => ({ kind: "agent", name });

export const agentHandlers: Handlers<
  | "listAgents"
  | "getAgent"
  | "createAgent"
  | "editAgent"
  | "retireAgent"
  | "replaceToken"
  | "testAgent"
  | "tryAgent"
  | "findClients"
  | "listWorkers"
> = {
  async listAgents({ asDeclared }) {
    const page = await asDeclared();
    return { ...page, items: await Promise.all(page.items.map(withPayer)) };
  },

  getAgent: ({ asDeclared }) => asDeclared().then(withPayer),

  createAgent: ({ write, input, actor, runtime }) =>
    write((batch) => {
      const agent = newAgent(batch.agents, input, batch.now);
      checkNewName(input.name, batch.contextFor(actor));
      return { ...save(batch, agent, actor), token: runtime.tokens.issue(batch, asActor(agent)) };
    }).then(withPayer),

  editAgent: ({ write, input: { agent: name, capabilities, runner }, actor }) =>
    write((batch) => {
      const agent = findAgent(batch.agents, name);
      const withRunner = runner === undefined ? {} : ({ runner, health: { state: "up" }, outages: 0 } as const);
      return save(batch, { ...agent, capabilities: capabilities ?? agent.capabilities, ...withRunner }, actor);
    }).then(withPayer),

  retireAgent: ({ write, input, actor, runtime }) =>
    write((batch) => {
      const agent = findAgent(batch.agents, input.agent);
      runtime.tokens.revoke(batch, asActor(agent));
      releaseCards(batch, agent.name, actor);
      return save(batch, { ...agent, retired: true }, actor);
    }),

  replaceToken: ({ write, input, actor, runtime }) =>
    write((batch) => {
      const agent = findAgent(batch.agents, input.agent);
      runtime.tokens.revoke(batch, asActor(agent));
      return { ...save(batch, agent, actor), token: runtime.tokens.issue(batch, asActor(agent)) };
    }),

  testAgent: ({ runtime, input, signal }) => testAgent(runtime, input.agent, signal, { outages: 0 }),

  tryAgent,

  findClients: async () => ({ items: await findClients(), nextCursor: null }),

  listWorkers: async ({ runtime }) => ({ items: (await runtime.workers?.views()) ?? [], nextCursor: null }),
};
