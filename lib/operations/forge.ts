import { cardRef, pageFields, pageOf, pageSchema } from "@/lib/model/fields";
import { goalOf } from "@/lib/model/state";
import { forgeSchema, forgeView, pullSchema, pullView } from "@/lib/views/forge";
import { andViewers, people, query, service } from "./declare";
import { ofGoal } from "./goals";

export const forgeOperations = {
  getForge: query({
    summary: "Show what a goal follows on GitHub, and why its last look failed.",
    route: "GET /goals/:goal/forge",
    callers: andViewers(people),
    input: ofGoal,
    output: forgeSchema,
    read: (goals, input) => forgeView(goalOf(goals, input)),
  }),

  syncForge: service({
    summary: "Look at a goal's issues and pull requests on GitHub now.",
    route: "POST /goals/:goal/forge/sync",
    waits: true,
    callers: people,
    input: ofGoal,
    output: forgeSchema,
  }),

  listPullRequests: query({
    summary: "List the pull requests that a goal has opened, newest first, with their checks and reviews.",
    route: "GET /goals/:goal/pull-requests",
    callers: andViewers(people),
    input: ofGoal.extend({ ...pageFields, card: cardRef.optional().describe("Only those that hold this card.") }),
    output: pageSchema(pullSchema),
    read(goals, { goal, card, ...page }) {
      const state = goalOf(goals, { goal });
      const pulls = state.forge.pulls.filter(({ cards }) => !card || cards.includes(card));
      return pageOf(pulls.reverse(), page, (pull) => pullView(state, pull));
    },
  }),
};
