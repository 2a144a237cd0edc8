import { setTimeout as sleep } from "node:timers/promises";
import { system } from "@/lib/core/actor";
import { askForSandbox, WAITS_FOR_SANDBOX, withdrawSandboxQuestion } from "@/lib/decisions/leases/sandbox";
import type { GoalState } from "@/lib/model/state";
import type { Task } from "@/lib/tasks/tasks";
import { goalOfTask, Subject } from "@/server/dispatch/subject";
import { sandboxAvailability } from "@/server/execution/sandbox/availability";
import type { Runtime } from "@/server/runtime";
import type { Job } from "./job";

const POLL_MS = 1000;

/** False where the task has to wait for a sandbox. Its card then says so, and the owner has been asked for one. */
export async function canRunHere({ engine }: Runtime, task: Task, subject: Subject): Promise<boolean> {
  const availability = await sandboxAvailability();
  const goal = goalOfTask(task);
  // A person is waiting for an agent's test, and is told at once.
  if (availability.state !== "missing" || task.input.policy.sample || !goal) return true;
  subject.waits(WAITS_FOR_SANDBOX);
  await engine.write((batch) => {
    const state = batch.goals.get(goal);
    if (state) batch.decide(state, system, () => askForSandbox(state, batch.goals.values(), availability));
  });
  return false;
}

export async function awaitSandbox(runtime: Runtime, task: Task, signal: AbortSignal): Promise<void> {
  const subject = new Subject(runtime.engine, task);
  try {
    while (!(await canRunHere(runtime, task, subject))) {
      await sleep(POLL_MS, undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  } finally {
    subject.waits(null);
  }
}

/** Withdraws the question once it is moot, even if the work that raised it has gone. */
export function sandboxJobs({ engine }: Runtime, { goal, openGates }: GoalState): Job[] {
  if (openGates.about("sandbox").length === 0) return [];
  const run = async (signal: AbortSignal): Promise<void> => {
    while ((await sandboxAvailability()).state === "missing") await sleep(POLL_MS, undefined, { signal });
    const isOff = (await sandboxAvailability()).state === "off";
    await engine.decide(goal.key, (state) => withdrawSandboxQuestion(state, isOff));
  };
  return [{ id: "sandbox", run }];
}
