import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type ServerOptions, startServer, type TestServer } from "../../support/server";
import { temporaryFolder } from "../../support/temporary";
import { median, timed } from "./timing";
import { type Wire, wire } from "./wire";

export interface Target {
  url: string;
  goal: string;
  agentToken: string;
}

export interface Board extends Target {
  server: TestServer;
}

export const CLIENTS = 32;
export const roomyQuota = { turns: 100_000_000, concurrency: 1000 };
const body = "The total is off by a cent when a discount and tax both apply. Round once, at the end. ".repeat(2);

export async function startFloor(): Promise<Target & { stop(): void }> {
  const args = [join(import.meta.dirname, "floor.js"), join(temporaryFolder("floor"), "floor.db")];
  const child = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "inherit"] });
  process.once("exit", () => child.kill());
  const [url] = await once(child.stdout, "data");
  return { url: String(url).trim(), goal: "FLOOR", agentToken: "", stop: () => child.kill() };
}

const fileCard = async (client: Wire, goal: string): Promise<string> =>
  (await client.post(`/goals/${goal}/cards`, { title: "Round the cart's total once", body })).key;

export async function turn(agent: Wire, key: string, type: string, note = "The new test passes."): Promise<Buffer> {
  const { lease } = await agent.post(`/cards/${key}/claim`);
  const said = { summary: "Moved the rounding to the end.", continuation: { type }, evidence: [{ text: note }] };
  return agent.raw("POST", `/cards/${key}/writeback`, { fence: lease.fence, ...said });
}

/** Create, claim, and write back "done", which also records a verdict and raises the acceptance gate. */
export async function cycle(agent: Wire, goal: string): Promise<Buffer> {
  return turn(agent, await fileCard(agent, goal), "done");
}

/** Does the work this many times in all, on many connections at once. */
export async function together(
  { url, agentToken }: Target,
  times: number,
  work: (agent: Wire, index: number, client: number) => Promise<unknown>,
): Promise<void> {
  let started = 0;
  const client = async (_: unknown, number: number): Promise<void> => {
    const agent = wire(url, agentToken);
    while (started < times) await work(agent, started++, number);
    agent.close();
  };
  await Promise.all(Array.from({ length: CLIENTS }, client));
}

/** A new goal on which half of the cards are done, a tenth need a person, and the rest are ready. */
export async function fillGoal(server: TestServer, agentToken: string, cards: number, turnsEach = 0): Promise<Board> {
  const { key: goal } = await server.owner.post("/goals", { objective: "Mend the shop", quota: roomyQuota });
  const board = { server, url: server.url, goal, agentToken };
  const owners = Array.from({ length: CLIENTS }, () => wire(server.url, server.owner.token));
  await together(board, cards, async (agent, index, client) => {
    const [key, owner] = [await fileCard(agent, goal), owners[client] as Wire];
    for (let count = 0; count < turnsEach; count++) {
      await turn(agent, key, "continue", `Step ${count} of ${key} holds.`);
      for (const column of ["backlog", "ready", "backlog", "ready"])
        await owner.raw("POST", `/cards/${key}/move`, { column });
    }
    if (index % 10 >= 6) return;
    const { gates } = JSON.parse(String(await turn(agent, key, "done")));
    if (index % 10 > 0) await owner.raw("POST", `/gates/${gates[0]}/answer`, { option: "accept" });
  });
  for (const owner of owners) owner.close();
  return board;
}

export async function startBoard(cards: number, turnsEach = 0, options?: ServerOptions): Promise<Board> {
  const server = await startServer(options);
  return fillGoal(server, (await server.addAgent("bench")).token, cards, turnsEach);
}

export async function restart(board: Board, signal?: NodeJS.Signals): Promise<void> {
  board.server = await board.server.restart(signal);
}

/** The least that Loopboard takes to start and to hold: an install with no goal. Medians of three. */
export async function emptyInstall(): Promise<{ startMs: number; residentMb: number }> {
  let server = await startServer();
  const [starts, sizes]: number[][] = [[], []];
  for (let count = 0; count < 3; count++) {
    await server.stop();
    starts.push(await timed(async () => (server = await server.restart())));
    sizes.push(residentMb(server));
  }
  await server.stop();
  return { startMs: median(starts), residentMb: median(sizes) };
}

export function residentMb({ process: { pid } }: TestServer): number {
  return Math.round(Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024);
}
