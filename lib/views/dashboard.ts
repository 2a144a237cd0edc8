import { z } from "zod";
import { type CardKind, cardKinds } from "@/lib/core/columns";
import { efficiencyOf } from "@/lib/decisions/scheduling/next";
import type { Card } from "@/lib/model/card";
import { efficiencySchema, isCounted, isSolved, type Report, unknownsSchema } from "@/lib/model/figures";
import { type GoalState, kindRecordSchema, spendSchema } from "@/lib/model/state";

const byKindSchema = kindRecordSchema.extend({
  agent: z.string(),
  kind: z.enum(cardKinds),
  verified: z.number().describe("The cards that it brought to proven or accepted."),
  verifiedPerDollar: z
    .number()
    .nullable()
    .describe("Lost entries and failed turns count as cost. With turns of unknown cost, it is an upper bound."),
});

function byKindOf({ records, cards }: GoalState): z.output<typeof byKindSchema>[] {
  return [...records].flatMap(([agent, { byKind = {} }]) =>
    cardKinds.flatMap((kind) => {
      const [record, verified] = [byKind[kind], cards.solvedBy(agent, kind)];
      if (!record) return [];
      const verifiedPerDollar = record.costUsd ? Number((verified / record.costUsd).toFixed(4)) : null;
      return { agent, kind, ...record, verified, verifiedPerDollar };
    }),
  );
}

export const dashboardSchema = efficiencySchema.extend({
  falseGreens: z.number(),
  findingsDiscarded: z.number(),
  ladderSteps: z.number(),
  perSolvedCard: unknownsSchema.extend({
    turns: z.number().nullable(),
    tokens: z.number().nullable(),
    costUsd: z.number().nullable(),
  }),
  agents: z.array(spendSchema.extend({ name: z.string(), passed: z.number(), failed: z.number() })),
  byKind: z.array(byKindSchema).describe("Each agent's record on each kind of card."),
});
export type Dashboard = z.output<typeof dashboardSchema>;

export function dashboardOf(state: GoalState): Dashboard {
  const efficiency = efficiencyOf(state);
  const { solved, reports } = efficiency;
  const sum = (field: keyof Report): number => reports.reduce((total, report) => total + Number(report[field]), 0);
  const each = (spent: number | null): number | null =>
    spent === null || solved === 0 ? null : Number((spent / solved).toFixed(4));
  const { turns, tokens, costUsd, turnsOfUnknownCost, turnsOfUnknownTokens } = state.spend;
  return {
    ...efficiency,
    falseGreens: sum("falseGreens"),
    findingsDiscarded: sum("findingsDiscarded"),
    ladderSteps: sum("ladderSteps"),
    perSolvedCard: {
      turns: each(turns),
      tokens: each(tokens),
      costUsd: each(costUsd),
      turnsOfUnknownCost,
      turnsOfUnknownTokens,
    },
    agents: [...state.records].map(([name, { byKind: _, ...record }]) => ({ name, ...record })),
    byKind: byKindOf(state),
  };
}

export const figureSchema = z.enum([
  "total",
  "solved",
  "unsolved",
  "claimed",
  "plainLoop",
  "falseGreens",
  "ladderSteps",
  "turns",
]);

export interface FigureQuery {
  figure: z.output<typeof figureSchema>;
  round?: number;
  agent?: string;
  kind?: CardKind;
}

/** The cards behind a number. `round` and `agent` narrow the ones that count attempts and turns. */
export function cardsBehind(state: GoalState, { figure, round, agent, kind }: FigureQuery): Card[] {
  const attempts = (card: Card): Card["attempts"]["failed"] =>
    card.attempts.failed.filter(
      (attempt) => (!round || attempt.round === round) && (!agent || attempt.agent === agent),
    );
  const solved = (card: Card): boolean =>
    isCounted(card) && isSolved(card) && (!agent || card.turns.lastAgent === agent);
  const tests: Record<FigureQuery["figure"], (card: Card) => boolean> = {
    total: isCounted,
    solved,
    unsolved: (card) => isCounted(card) && !isSolved(card),
    claimed: (card) => isCounted(card) && card.proof.calledDone,
    plainLoop: (card) => solved(card) && card.attempts.failed.length === 0,
    falseGreens: (card) => attempts(card).some((attempt) => attempt.falseGreen),
    ladderSteps: (card) => attempts(card).length > 0 && !card.statement.entrant,
    turns: (card) =>
      card.turns.workedBy.some((turn) => (!round || turn.round === round) && (!agent || turn.agent === agent)),
  };
  return state.cards.all.filter((card) => (!kind || card.statement.kind === kind) && tests[figure](card));
}
