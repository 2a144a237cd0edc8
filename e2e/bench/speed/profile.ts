import { readFileSync } from "node:fs";
import type { Profiler } from "node:inspector";
import { join } from "node:path";
import { temporaryFolder } from "../../support/temporary";
import { type Board, CLIENTS, cycle, fillGoal, startBoard, together } from "./boards";
import { wire } from "./wire";

/** A sample belongs to the innermost of these functions on its stack. */
const stages: Record<string, string[]> = {
  "SQLite: begin, write the pages and flush": ["atomically"],
  "SQLite: bind and insert the rows": ["statementsOf", "runStatement"],
  "Decide, and apply each event": ["attempt"],
  Snapshots: ["snapshotRows"],
  "Jobs, sockets and metrics": ["announce"],
  "Authenticate, validate and redact": ["callerOf", "inputOf", "admit", "redactInput"],
  "Garbage collection": ["(garbage collector)"],
  "Waiting for the client": ["(idle)"],
  "HTTP, routing and the rest": ["(root)"],
};

const microseconds = (): number => Number(process.hrtime.bigint() / 1000n);

function shares({ nodes, samples = [], timeDeltas = [], startTime }: Profiler.Profile, from: number, to: number) {
  const stageOf = new Map<number, string>();
  const parentOf = new Map(nodes.flatMap(({ id, children = [] }) => children.map((child) => [child, id])));
  for (const { id, callFrame } of nodes) {
    const own = Object.keys(stages).find((stage) => stages[stage].includes(callFrame.functionName));
    stageOf.set(id, own ?? stageOf.get(parentOf.get(id)));
  }
  const spent = Object.fromEntries(Object.keys(stages).map((stage) => [stage, 0]));
  let at = startTime;
  for (const [index, id] of samples.entries()) {
    at += timeDeltas[index];
    if (at > from && at < to) spent[stageOf.get(id)] += timeDeltas[index] / (to - from);
  }
  return spent;
}

async function profiled(load: (board: Board) => Promise<void>): Promise<Record<string, number>> {
  const folder = temporaryFolder("profile");
  const NODE_OPTIONS = `--import=${join(import.meta.dirname, "profiler.js")}`;
  const board = await startBoard(1000, 0, { env: { NODE_OPTIONS, PROFILE: join(folder, "server.cpuprofile") } });
  await fillGoal(board.server, board.agentToken, 1500);
  const from = microseconds();
  await load(board);
  const to = microseconds();
  await board.server.stop();
  return shares(JSON.parse(readFileSync(join(folder, "server.cpuprofile"), "utf8")), from, to);
}

/** Where the server's time goes while it creates, claims and writes back. */
export async function profile(): Promise<void> {
  const alone = await profiled(async ({ url, agentToken, goal }) => {
    const agent = wire(url, agentToken);
    for (let count = 0; count < 3000; count++) await cycle(agent, goal);
    agent.close();
  });
  const many = await profiled((board) => together(board, 6000, (agent) => cycle(agent, board.goal)));
  console.log(`\n| Stage | One client | ${CLIENTS} clients |\n| --- | --- | --- |`);
  for (const stage of Object.keys(stages))
    console.log(`| ${stage} | ${[alone, many].map((spent) => `${Math.round(spent[stage] * 100)}%`).join(" | ")} |`);
}
