import { setTimeout as sleep } from "node:timers/promises";
import { isRefusal } from "@/lib/messages/refusal";
import type { GoalView } from "@/lib/views/goal";
import type { EventView } from "@/lib/views/history";
import { boardOf, commandFor, sayFor } from "@/server/cli/client/board";
import type { ClientOptions } from "@/server/cli/client/connection";
import { exitCodes } from "@/server/cli/client/exit-codes";
import { print } from "@/server/cli/client/terminal";
import { outcomeLines } from "@/server/cli/print/loops";
import { Questions } from "./questions";

const POLL_MS = 500;
const OUTAGE_MINUTES = 5;
const PAGE = 200;

/** The events that tell the story. `loopboard events` has the rest. */
const told = new Set([
  ...["goal.status_changed", "loop.advanced", "round.closed", "criterion.checked", "lessons.learned"],
  ...["card.created", "lease.granted", "card.written_back", "card.dropped", "result.rejected", "turn.faulted"],
  ...["verdict.recorded", "critique.voted", "critique.closed", "attempt.failed", "card.conflicted", "change.landed"],
  ...["finding.filed", "finding.judged", "gate.answered", "gate.withdrawn"],
]);

function progressLine({ at, card = "", text }: EventView): string {
  return `${new Date(at).toTimeString().slice(0, 8)}  ${card.padEnd(10)}  ${text.replace(/\s+/g, " ")}`;
}

/** Repeats a step until it gives a value, through a restart of the server. */
async function persist<Value>(step: () => Promise<Value | null>, say: (text: string) => void): Promise<Value> {
  for (let lostAt: number | null = null; ; await sleep(POLL_MS)) {
    try {
      const value = await step();
      if (value) return value;
      lostAt = null;
    } catch (error) {
      if (!isRefusal(error) || error.problem.code !== "unavailable") throw error;
      if (!lostAt) say(`${error.problem.detail} Waiting for it, for up to ${OUTAGE_MINUTES} minutes.`);
      lostAt ??= Date.now();
      if (Date.now() - lostAt > OUTAGE_MINUTES * 60_000) throw error;
    }
  }
}

/** Tells what happens after the event `since`, and asks the goal's questions, until the goal is over. */
export async function follow(key: string, since: number, options: ClientOptions): Promise<void> {
  const [board, say] = [boardOf(options), sayFor(options)];
  const questions = new Questions(board, say, options);
  process.once("SIGINT", () => {
    say(`\n${key} keeps running on the server.`);
    say(`Follow it again: ${commandFor(options, "follow", key)}`);
    say(`Stop it:         ${commandFor(options, "configure-goal", key, "--status", "stopped")}`);
    process.exit(exitCodes.interrupted);
  });

  let cursor = since;
  async function catchUp(): Promise<GoalView | null> {
    const goal = await board("getGoal", { goal: key });
    while (cursor < goal.seq) {
      const { items } = await board("listEvents", { goal: key, cursor: String(cursor), limit: PAGE });
      for (const event of items) if (told.has(event.type)) say(progressLine(event));
      cursor = items.at(-1)?.seq ?? goal.seq;
    }
    if (goal.status === "finished" || goal.status === "stopped") return goal;
    if (goal.openGates > 0) await questions.putNext((await board("listGates", { goal: key, status: "open" })).items);
    return null;
  }

  const outcome = await persist(async () => {
    const goal = await catchUp();
    return goal && { goal, ...(await board("getLoop", { goal: key })) };
  }, say).finally(() => questions.close());
  print(outcome, options, outcomeLines);
  const success = outcome.loop ? outcome.loop.ending?.success : outcome.goal.status === "finished";
  process.exitCode = success ? 0 : exitCodes.failed;
}
