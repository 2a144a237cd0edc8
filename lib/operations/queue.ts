import { queueStatusSchema } from "@/lib/views/queue-status";
import { andViewers, peers, service } from "./declare";
import { ofGoal } from "./goals";

export const queueOperations = {
  getQueue: service({
    summary:
      "Show the landing queue: each card's place, the checks that are running with their output, and the time left.",
    route: "GET /goals/:goal/queue",
    callers: andViewers(peers),
    input: ofGoal,
    output: queueStatusSchema,
  }),
};
