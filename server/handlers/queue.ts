import { queueStatus } from "@/lib/views/queue-status";
import type { Handlers } from "./call";

export const queueHandlers: Handlers<"getQueue"> = {
  getQueue: ({ runtime: { engine, checks }, input }) =>
    engine.inspect(input.goal, (state) =>
      queueStatus(state, checks.tasksOf(state.goal.key), checks.usualOf(state.goal.key)),
    ),
};
