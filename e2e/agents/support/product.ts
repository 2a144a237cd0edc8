import { setTimeout as sleep } from "node:timers/promises";
import { expect, type TestContext } from "vitest";
import type { TurnEvent } from "@/lib/model/agent";
import type { RunnerConfig } from "@/lib/model/runners";
import { type Client, eventually, type Json } from "../../support/client";
import { agentThatWrites, calculator, makeRepository } from "../../support/repository";
import { startServer, type TestServer } from "../../support/server";
import { temporaryFolder } from "../../support/temporary";
import { signIn, stockPath } from "./clients";
import { type ScriptedModel, type Step, startModel } from "./model";
import type { Subject } from "./subjects";

export interface Product {
  server: TestServer;
  owner: Client;
  model: ScriptedModel;
  home: string;
  key: string;
  /** Adds the subject as the agent "peer". */
  addAgent(settings?: Partial<RunnerConfig>): Promise<Client>;
  /** Adds it, and gives it the card. */
  dispatch(settings?: Partial<RunnerConfig>): Promise<void>;
  /** The card's events of one type, oldest first, once there are this many. */
  events(type: string, count?: number): Promise<Json[]>;
  transcript(): Promise<TurnEvent[]>;
}

/** A server of its own with one broken calculator on its board, and the subject signed in to a scripted model. */
export async function openProduct(
  subject: Subject,
  context: TestContext,
  goalFields = {},
  { env = {}, modelHost }: { env?: Record<string, string>; modelHost?: string } = {},
): Promise<Product> {
  const model = await startModel({ host: modelHost });
  const home = temporaryFolder("home");
  const PATH = await stockPath(temporaryFolder("bin"), subject.clients);
  const server = await startServer({ env: { PATH, ...signIn(home, model.url), ...env } });
  context.onTestFinished(async () => {
    await server.stop();
    await model.close();
    expect(server.output()).not.toMatch(/"level":[56]0|Error|Warning/);
  });
  const { owner } = server;
  const workspace = { repo: makeRepository(calculator.files) };
  const goal = await owner.post("/goals", {
    objective: "Mend the calculator",
    workspace,
    checks: calculator.checks,
    ...goalFields,
  });
  const { key } = await owner.post(`/goals/${goal.key}/cards`, { title: "add subtracts", kind: "fix" });
  const addAgent: Product["addAgent"] = (settings) =>
    server.addAgent("peer", { ...subject.runner(model.url), ...settings });
  return {
    addAgent,
    server,
    owner,
    model,
    home,
    key,
    async dispatch(settings) {
      await addAgent(settings);
      await owner.post(`/cards/${key}/claim`, { agent: "peer" });
    },
    events(type, count = 0) {
      const read = async (): Promise<Json[]> => {
        // Several tests poll at once, and each read is a query.
        await sleep(250);
        const { items } = await owner.get(`/cards/${key}/events?limit=1000`);
        return items.filter((event: Json) => event.type === type).sort((a: Json, b: Json) => a.seq - b.seq);
      };
      return eventually(read, (events) => events.length >= count, 200_000);
    },
    async transcript() {
      const { transcript } = await owner.get(`/cards/${key}`);
      const { text } = await owner.get(`/artifacts/${transcript}`);
      return text
        .trimEnd()
        .split("\n")
        .map((line: string) => JSON.parse(line));
    },
  };
}

export function writeBack({ writesBackByFile }: Subject, writeback: object): Step {
  return writesBackByFile ? { run: agentThatWrites({}, writeback) } : { call: "writeback", input: writeback };
}

export function fixTheCalculator(subject: Subject): Step[] {
  return [{ run: agentThatWrites(calculator.fix) }, writeBack(subject, calculator.done)];
}
