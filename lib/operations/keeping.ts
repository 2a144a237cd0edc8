import { z } from "zod";
import { lossSchema } from "@/lib/decisions/goals/deletion";
import { handOver, handOverSteps } from "@/lib/decisions/goals/hand-over";
import { say } from "@/lib/messages/message";
import { refuseField } from "@/lib/messages/refusal";
import { agentName, findAgent } from "@/lib/model/agent";
import { phrase } from "@/lib/model/fields";
import { goalOf } from "@/lib/model/state";
import { goalSchema, goalView } from "@/lib/views/goal";
import { command, people, query, service } from "./declare";
import { ofGoal } from "./goals";

/** Passing a goal on to other agents, and deleting it. */
export const keepingOperations = {
  previewHandOver: query({
    summary: "Show what keeps this install's agents from a goal's cards and roles. It changes nothing.",
    route: "GET /goals/:goal/hand-over",
    callers: people,
    input: ofGoal,
    output: z.object({ changes: z.array(phrase) }),
    read: (goals, input, { agents }) => ({
      changes: handOverSteps(goalOf(goals, input), agents).map(({ what }) => what),
    }),
  }),

  handOver: command({
    summary: "Hand a goal to this install's agents, or to one. It waives the needs that they do not meet.",
    route: "POST /goals/:goal/hand-over",
    callers: people,
    input: ofGoal.extend({ agent: agentName.optional().describe("Default: whichever is free.") }),
    output: goalSchema,
    *decide(state, { agent }, context) {
      const heir = agent ? findAgent(context.agents, agent) : undefined;
      if (heir?.scripted) refuseField("agent", say("lease.sampleOnly", { agent: heir.name }));
      yield* handOver(state, context.agents, heir);
      return () => goalView(state, context);
    },
  }),

  previewDeletion: service({
    summary: "Show what deleting a goal would lose, and what it would leave. It changes nothing.",
    route: "GET /goals/:goal/deletion",
    callers: people,
    input: ofGoal,
    output: lossSchema,
  }),

  deleteGoal: service({
    summary: "Delete a stopped or finished goal for good. Your repository and its branches stay as they are.",
    route: "DELETE /goals/:goal",
    callers: people,
    input: ofGoal,
    output: z.object({ deleted: z.string().describe("Its key, which is never given to another goal.") }),
  }),
};
