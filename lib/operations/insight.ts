import { z } from "zod";
import { cardKinds } from "@/lib/core/columns";
import { agentName } from "@/lib/model/agent";
import { numeric, pageFields, pageOf, pageSchema, phrase } from "@/lib/model/fields";
import { figuresSchema } from "@/lib/model/figures";
import { goalOf } from "@/lib/model/state";
import { boardSchema } from "@/lib/views/board";
import { cardSchema } from "@/lib/views/card";
import { dashboardOf, dashboardSchema, figureSchema } from "@/lib/views/dashboard";
import { exportEfficiency, exportFormatSchema, fileSchema } from "@/lib/views/export";
import { goalSchema, meterOf, meterSchema } from "@/lib/views/goal";
import { newsSchema, stepSchema } from "@/lib/views/history";
import { overviewSchema } from "@/lib/views/overview";
import { andViewers, peers, people, query, service } from "./declare";
import { ofGoal } from "./goals";

const seqFrom = (least: number): z.ZodType<number> => numeric(z.int32().min(least));
const seq = seqFrom(0);

export const insightOperations = {
  getOverview: service({
    summary: "Say whether the goal is still the same, what is proven and who acts next, with the news since a visit.",
    route: "GET /goals/:goal/overview",
    callers: andViewers(people),
    input: ofGoal.extend({ since: seq.optional().describe("The `seq` of the last visit.") }),
    output: overviewSchema.extend({ news: newsSchema.nullable() }),
  }),

  getDashboard: query({
    summary: "Show the efficiency figures with what was stopped, what a solved card costs, and each agent's record.",
    route: "GET /goals/:goal/dashboard",
    callers: andViewers(peers),
    input: ofGoal,
    output: dashboardSchema,
    read: (goals, input) => dashboardOf(goalOf(goals, input)),
  }),

  listCardsBehind: service({
    summary:
      "List the cards behind one of the dashboard's numbers. For a sealed round, they are as they were when it closed.",
    route: "GET /goals/:goal/dashboard/cards",
    callers: andViewers(peers),
    input: ofGoal.extend({
      ...pageFields,
      figure: figureSchema,
      round: seq.optional(),
      agent: agentName.optional(),
      kind: z.enum(cardKinds).optional(),
    }),
    output: pageSchema(cardSchema),
  }),

  exportEfficiency: query({
    summary: "Export the dashboard as Markdown, CSV or one standalone HTML file.",
    route: "GET /goals/:goal/dashboard/export",
    callers: andViewers(people),
    input: ofGoal.extend({ format: exportFormatSchema }),
    output: fileSchema,
    read: (goals, input) => exportEfficiency(goalOf(goals, input), input.format),
  }),

  getSpend: query({
    summary: "Show what the goal has spent against its quota, with a forecast.",
    route: "GET /goals/:goal/spend",
    callers: andViewers(peers),
    input: ofGoal,
    output: meterSchema,
    read: (goals, input, { now }) => meterOf(goalOf(goals, input), now),
  }),

  listExperiments: query({
    summary: "List the goal's measured experiments, in the order in which they closed.",
    route: "GET /goals/:goal/experiments",
    callers: andViewers(peers),
    input: ofGoal.extend(pageFields),
    output: pageSchema(
      z.object({ card: z.string(), title: phrase, base: z.number(), value: z.number(), landed: z.boolean() }),
    ),
    read(goals, input) {
      const { cards } = goalOf(goals, input);
      const closed = [...cards.in("done"), ...cards.in("dropped")].sort((a, b) => b.place.rank - a.place.rank);
      const measured = closed.flatMap(({ key: card, statement: { title }, place, proof }) => {
        const metric = proof.verdict?.metric;
        return metric
          ? { card, title, base: metric.base, value: metric.candidate, landed: place.column === "done" }
          : [];
      });
      return pageOf(measured, input, (experiment) => experiment);
    },
  }),

  listTurns: service({
    summary: "List the steps of a goal's history, turn by turn, with why the state changed and who changed it.",
    route: "GET /goals/:goal/replay/steps",
    callers: andViewers(people),
    input: ofGoal.extend(pageFields),
    output: pageSchema(stepSchema),
  }),

  replayBoard: service({
    summary: "Show the goal and its board as they were after one event.",
    route: "GET /goals/:goal/replay",
    callers: andViewers(people),
    input: ofGoal.extend({ seq: seqFrom(1) }),
    output: z.object({ at: z.string(), goal: goalSchema, board: boardSchema, figures: figuresSchema }),
  }),
};
