import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { parse } from "@/lib/model/parse";
import { operations } from "@/lib/operations";
import { briefGate } from "./replies";
import { missingRunner } from "./runners";
import type { Call } from "./tools";

const POLL_MS = 500;
/** Clients give a tool a minute. */
const LONGEST_WAIT_SECONDS = 50;

export const loopInput = operations.getLoop.input.extend({
  wait: z.number().min(0).optional().describe("Seconds, up to 50, to wait for another phase or question."),
});

interface Progress {
  /** Waiting would bring nothing. */
  settled: boolean;
  /** It changes when there is something to tell. */
  news: string;
  reply: object;
}

async function progressOf(call: Call, key: string): Promise<Progress> {
  const { status, autopilot, branch, repository } = await call("getGoal", { goal: key });
  const { loop, research: _, ...view } = await call("getLoop", { goal: key });
  const { items: gates } = await call("listGates", { goal: key, status: "open" });
  const over = status === "finished" || status === "stopped";
  const stalled = autopilot && !over ? missingRunner((await call("listAgents", { limit: 1000 })).items) : null;
  const { phase, ending, criteria } = loop ?? {};
  const progress = { status, phase, ending, stalled, questions: gates.map(briefGate), criteria };
  return {
    settled: over || stalled !== null,
    news: JSON.stringify([status, phase, gates.map(({ key }) => key)]),
    reply: { ...progress, ...view, branch, repository },
  };
}

/** All that a client needs to follow a loop, in one reply. The rounds' records are left out, for their size. */
export async function followLoop(call: Call, input: object): Promise<object> {
  const { goal, wait = 0 } = parse(loopInput, input);
  const deadline = Date.now() + Math.min(wait, LONGEST_WAIT_SECONDS) * 1000;
  const first = await progressOf(call, goal);
  let latest = first;
  while (!latest.settled && latest.news === first.news && Date.now() < deadline) {
    await sleep(POLL_MS);
    latest = await progressOf(call, goal);
  }
  return latest.reply;
}
