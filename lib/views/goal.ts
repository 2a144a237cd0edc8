import { z } from "zod";
import type { Actor } from "@/lib/core/actor";
import { hasEnded } from "@/lib/core/columns";
import { limits } from "@/lib/core/limits";
import { isoTime } from "@/lib/core/text";
import { longCommandCards, resumptionOf, resumptionSchema } from "@/lib/decisions/goals/status";
import { openMergeCard } from "@/lib/decisions/landing/queue";
import { lastReport } from "@/lib/decisions/loops/build";
import { checklistOf, checklistSchema } from "@/lib/decisions/loops/checklist";
import { sleepingLenses } from "@/lib/decisions/loops/converge";
import { resultOnTip } from "@/lib/decisions/loops/criteria";
import { lastPlayed, workCards } from "@/lib/decisions/loops/phase";
import { resultOf } from "@/lib/decisions/roles";
import { researchRole } from "@/lib/decisions/roles/roles";
import { units, usedOf, windowEntries, windowOpensAt, windowUnits } from "@/lib/decisions/scheduling/quota";
import { columnSchema, isClosed } from "@/lib/model/card";
import { maybeString, strings } from "@/lib/model/fields";
import { unknownsSchema } from "@/lib/model/figures";
import { deliverySchema, storedGoalSchema } from "@/lib/model/goal";
import { loopSchema, tipResultSchema } from "@/lib/model/loop";
import { type Context, type GoalState, spendSchema } from "@/lib/model/state";
import { visibleChecks } from "@/lib/model/verdict";
import { countsOf } from "./board";
import { mentionOf, mentionSchema } from "./card";
import { criteriaOf, criterionViewSchema } from "./criteria";

export const goalSchema = storedGoalSchema.extend({
  id: z.string(),
  workspace: z.object({ repo: z.string(), baseBranch: maybeString, copy: strings }).nullable(),
  branch: maybeString.describe("Where proven work lands."),
  repository: maybeString.describe("The git repository that holds the branch."),
  tip: maybeString,
  undelivered: z.boolean().describe("The tip holds work that the user's branch or folder lacks."),
  delivery: deliverySchema.nullable().describe("The latest one."),
  quarantined: strings,
  spend: spendSchema,
  seq: z.number(),
  counts: z.record(columnSchema, z.number()),
  openGates: z.number(),
  archived: z.boolean(),
  examiner: z.boolean(),
  planFirst: z.boolean(),
  resumption: resumptionSchema.describe("How it can go on once it has ended."),
  longCommands: strings.describe("The cards whose long commands are running."),
  mergeWaitsFor: maybeString.describe("In an ended goal: the card that has to resolve a conflict before any merge."),
});

export type GoalView = z.output<typeof goalSchema>;

/** It is kept while the goal is asleep, so it cannot depend on the time or the reader. */
export function wholeGoalView(state: GoalState): GoalView {
  const { workspace, ...goal } = state.goal;
  return {
    id: goal.key,
    ...goal,
    workspace: workspace && { repo: workspace.repo, baseBranch: workspace.baseBranch, copy: workspace.copy },
    branch: workspace?.branch ?? null,
    repository: workspace && (workspace.userRepo ?? workspace.gitDir),
    tip: state.tip,
    undelivered: state.tip !== state.userHead,
    delivery: state.delivery && deliverySchema.parse(state.delivery),
    quarantined: state.quarantined,
    spend: { ...state.spend },
    seq: state.seq,
    counts: countsOf(state),
    openGates: state.openGates.size,
    examiner: goal.examiner ?? false,
    planFirst: goal.planFirst ?? false,
    archived: goal.archived ?? false,
    resumption: resumptionOf(state),
    longCommands: longCommandCards(state).map(({ key }) => key),
    mergeWaitsFor: (hasEnded(goal) && openMergeCard(state)?.key) || null,
  };
}

export function goalShownTo({ kind }: Actor, view: GoalView): GoalView {
  if (kind !== "agent") return view;
  return { ...view, checks: visibleChecks(view.checks), delivery: view.delivery && { ...view.delivery, detail: "" } };
}

export const goalView = (state: GoalState, { actor }: Context): GoalView => goalShownTo(actor, wholeGoalView(state));

export const loopViewSchema = z.object({
  loop: loopSchema.extend({ criteria: z.array(tipResultSchema).describe("The results on the tip.") }).nullable(),
  criteria: z.array(criterionViewSchema),
  round: z.number(),
  plan: z.array(mentionSchema.extend({ dependsOn: strings })).describe("The latest 200 work cards, as a graph."),
  writeUp: maybeString,
  report: maybeString,
  alerts: strings,
  research: researchRole.result.nullable(),
  sleepingLenses: strings,
  checklist: checklistSchema.describe("Converge only."),
});

export function loopView(state: GoalState): z.output<typeof loopViewSchema> {
  const { loop } = state;
  return {
    loop: loop && { ...loop, criteria: state.goal.criteria.flatMap(({ id }) => resultOnTip(state, id) ?? []) },
    criteria: criteriaOf(state),
    round: state.round.round,
    plan: workCards(state)
      .slice(-limits.list)
      .map((card) => ({ ...mentionOf(card), dependsOn: card.statement.dependsOn })),
    writeUp: resultOf(lastPlayed(state, "synthesis"), "synthesis")?.writeUp ?? null,
    ...lastReport(state),
    research: resultOf(lastPlayed(state, "research"), "research"),
    sleepingLenses: sleepingLenses(loop?.reviews ?? []),
    checklist: loop?.kind === "converge" ? checklistOf(state, loop) : [],
  };
}

const gaugeSchema = z.object({
  unit: z.enum(["turns", "tokens", "costUsd", "minutes", "rounds"]),
  used: z.number().nullable().describe("Null where no turn has reported a cost."),
  limit: z.number().nullable(),
});

export const meterSchema = z.object({
  totals: z.array(
    gaugeSchema.extend({
      forecast: z.number().nullable().describe("The total at the end, if open cards cost what closed ones did."),
    }),
  ),
  window: z.object({ hours: z.number(), gauges: z.array(gaugeSchema), opensAt: maybeString }).nullable(),
  ...unknownsSchema.shape,
  closedCards: z.number().describe("Done or given up. The forecast needs one."),
  openCards: z.number(),
});
export type Meter = z.output<typeof meterSchema>;

export function meterOf(state: GoalState, now: number): Meter {
  const { spend, round } = state;
  const { quota } = state.goal;
  const work = workCards(state).filter((card) => card.place.column !== "backlog");
  const closedCards = work.filter((card) => isClosed(card) && (card.turns.lastFence > 0 || card.place.race)).length;
  const openCards = work.filter((card) => !isClosed(card)).length;
  const totals = units.map((unit) => {
    const used = unit === "costUsd" ? spend.costUsd : usedOf(state, unit);
    const forecast = used === null || closedCards === 0 ? null : used * (1 + openCards / closedCards);
    return { unit, used, limit: quota[unit] ?? null, forecast };
  });
  const entries = windowEntries(state, now);
  const opensAt = windowOpensAt(state, now);
  const gauges = windowUnits.map((unit) => ({
    unit,
    used: unit === "costUsd" && spend.costUsd === null ? null : entries.reduce((sum, entry) => sum + entry[unit], 0),
    limit: quota.window?.[unit] ?? null,
  }));
  return {
    totals: [...totals, { unit: "rounds", used: round.round, limit: quota.rounds ?? null, forecast: null }],
    window: quota.window ? { hours: quota.window.hours, gauges, opensAt: opensAt ? isoTime(opensAt) : null } : null,
    turnsOfUnknownCost: spend.turnsOfUnknownCost,
    turnsOfUnknownTokens: spend.turnsOfUnknownTokens,
    closedCards,
    openCards,
  };
}
