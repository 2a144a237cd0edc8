import { once } from "node:events";
import { checkDeletable, leftoversOf, lossOf } from "@/lib/decisions/goals/deletion";
import { goalOf } from "@/lib/model/state";
import { eventsAfter } from "@/server/engine/load";
import { withDeadline } from "@/server/execution/async";
import { lookAtDisk } from "@/server/jobs/deletion";
import type { Runtime } from "@/server/jobs/runtime";
import type { Handlers } from "./call";

const REMOVAL_MS = 30_000;

async function workerJobsOf({ engine, workers }: Runtime, goal: string): Promise<string[]> {
  const jobs: string[] = [];
  if (!workers) return jobs;
  for await (const events of eventsAfter(engine.store, goal, 0)) {
    for (const event of events) if (event.type === "card.placed" && event.data.job) jobs.push(event.data.job);
  }
  return jobs;
}

export const deletionHandlers: Handlers<"previewDeletion" | "deleteGoal"> = {
  async previewDeletion({ runtime, input: { goal } }) {
    await runtime.engine.inspect(goal, checkDeletable);
    const disk = await lookAtDisk(runtime, await runtime.engine.inspect(goal, ({ goal, tip }) => ({ goal, tip })));
    return runtime.engine.inspect(goal, (state, { documents }) => lossOf(state, documents, disk));
  },

  /** The goal is gone with one commit. The reply then waits a while for its files, whose removal goes on regardless. */
  async deleteGoal({ runtime, actor, input: { goal }, write, signal }) {
    const { engine } = runtime;
    const workerJobs = await workerJobsOf(runtime, goal);
    const reply = await write((batch) => {
      const state = goalOf(batch.goals, { goal });
      checkDeletable(state);
      batch.deleteGoal(goal, leftoversOf(state, workerJobs));
      return { deleted: goal };
    });
    const patience = withDeadline(signal, REMOVAL_MS);
    const hasLeftovers = (): Promise<unknown> =>
      engine.read(actor, (_, { documents }) => documents.deletion.get(goal)?.leftovers);
    while (!patience.aborted && (await hasLeftovers()))
      await once(engine, "committed", { signal: patience }).catch(() => {});
    return reply;
  },
};
