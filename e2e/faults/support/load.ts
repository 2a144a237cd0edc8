import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Client, Json } from "../../support/client";
import { writeFiles } from "../../support/repository";
import { workFor } from "./project";

/** Clients that repeat each write, under one Idempotency-Key, until a server answers it. */
export class Load {
  /** One line for each write that a server acknowledged, in the words of `writesIn`. */
  readonly acknowledged: string[] = [];
  repeated = 0;
  private stopping = false;
  private readonly clients: Promise<void>[] = [];

  private async write(client: Client, path: string, body: object): Promise<Json> {
    const headers = { "idempotency-key": randomUUID() };
    for (let tries = 0; ; tries++, await sleep(40)) {
      const reply = await client.request("POST", path, body, headers).catch(() => null);
      if (!reply || ["unavailable", "at_capacity"].includes(reply.body.code)) continue;
      if (reply.status >= 300) throw new Error(`POST ${path}: ${reply.status} ${JSON.stringify(reply.body)}`);
      if (tries > 0) this.repeated++;
      return reply.body;
    }
  }

  async create(client: Client, goal: string, fields?: object): Promise<string> {
    const { key, title } = await this.write(client, `/goals/${goal}/cards`, { title: randomUUID(), ...fields });
    this.acknowledged.push(`${key} created as ${title}`);
    return key;
  }

  /** Creates a card, claims it and writes it back. Where it has a worktree, the work is done there. */
  async cycle(agent: Client, goal: string, fields?: object): Promise<string> {
    const key = await this.create(agent, goal, fields);
    const { lease, workspace } = await this.write(agent, `/cards/${key}/claim`, {});
    this.acknowledged.push(`${key} claimed with fence ${lease.fence}`);
    if (workspace) writeFiles(workspace.path, workFor(key));
    const summary = `By a client, ${randomUUID()}`;
    const continuation = { type: workspace ? "done" : "continue" };
    await this.write(agent, `/cards/${key}/writeback`, { fence: lease.fence, summary, continuation });
    this.acknowledged.push(`${key} written back: ${summary}`);
    return key;
  }

  /** Takes a step again and again, until `stop`. */
  repeat(step: () => Promise<unknown>): void {
    const client = (async () => {
      for (; !this.stopping; await sleep(25)) await step();
    })();
    client.catch(() => {});
    this.clients.push(client);
  }

  async done(client: Client, key: string): Promise<void> {
    for (; !this.stopping; await sleep(100)) {
      if ((await client.get(`/cards/${key}`).catch(() => null))?.column === "done") return;
    }
  }

  /** Rejects if any write was refused. */
  async stop(): Promise<void> {
    this.stopping = true;
    await Promise.all(this.clients);
  }
}

/** The clients' writes, as the log has them. */
export function writesIn(events: Json[]): string[] {
  return events.flatMap(({ type, card, data }) => {
    if (type === "card.created") return `${card} created as ${data.title}`;
    if (type === "lease.granted" && !data.dispatched) return `${card} claimed with fence ${data.fence}`;
    if (type === "card.written_back" && data.summary.startsWith("By a client"))
      return `${card} written back: ${data.summary}`;
    return [];
  });
}
