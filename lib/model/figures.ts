import { z } from "zod";
import type { Card } from "./card";

export interface Tally {
  total: number;
  solved: number;
  claimed: number;
  heldFirstTime: number;
}

export const figuresSchema = z.object({
  level: z.number().nullable(),
  index: z.number().nullable(),
  claimedLevel: z.number().nullable(),
  plainLoopLevel: z.number().nullable(),
  solved: z.number(),
  total: z.number(),
});
export type Figures = z.output<typeof figuresSchema>;

/** Each total of tokens or dollars comes with these. */
export const unknownsSchema = z.object({
  turnsOfUnknownCost: z
    .number()
    .describe("Turns that ended and reported no cost. Above 0, `costUsd` is a lower bound."),
  turnsOfUnknownTokens: z.number().describe("The same for `tokens`."),
});
export type Unknowns = z.output<typeof unknownsSchema>;
export const noUnknowns: Unknowns = { turnsOfUnknownCost: 0, turnsOfUnknownTokens: 0 };

export type Spent = Unknowns & { tokens: number | null; costUsd: number | null };
export type Cost = Pick<Spent, "costUsd" | "turnsOfUnknownCost">;

/** Without the noise that adding fractions leaves. */
export const plusDollars = (total: number | null, more: number): number =>
  Math.round(((total ?? 0) + more) * 1e9) / 1e9;

export const reportSchema = figuresSchema.extend({
  round: z.number(),
  openedAt: z.string(),
  sealed: z.boolean(),
  degraded: z.boolean().describe("An agent was marked down in this round."),
  falseGreens: z.number(),
  findingsDiscarded: z.number(),
  ladderSteps: z.number(),
  turns: z.number(),
  tokens: z.number(),
  costUsd: z.number().nullable().describe("Null where no turn reported a cost."),
  ...unknownsSchema.shape,
});
export type Report = z.output<typeof reportSchema>;

export const efficiencySchema = figuresSchema.extend({ rounds: z.number(), reports: z.array(reportSchema) });
export type Efficiency = z.output<typeof efficiencySchema>;

export const emptyTally = (): Tally => ({ total: 0, solved: 0, claimed: 0, heldFirstTime: 0 });

export function isSolved(card: Card): boolean {
  return (
    card.place.column === "done" &&
    (card.proof.grade === "proven" || card.proof.grade === "accepted") &&
    card.proof.stale === null
  );
}

export function isCounted(card: Card): boolean {
  const cancelled = card.place.dropKind !== null && card.place.dropKind !== "given_up";
  return (
    card.place.leftBacklog &&
    !cancelled &&
    !card.statement.parent &&
    card.statement.kind !== "monitor" &&
    card.statement.kind !== "role"
  );
}

/** Adds a card to the tally, or with a sign of -1 takes it out. */
export function count(tally: Tally, card: Card, sign: 1 | -1): void {
  if (!isCounted(card)) return;
  tally.total += sign;
  if (card.proof.calledDone) tally.claimed += sign;
  if (isSolved(card)) tally.solved += sign;
  if (isSolved(card) && card.attempts.failed.length === 0) tally.heldFirstTime += sign;
}

export function figuresOf({ total, solved, claimed, heldFirstTime }: Tally, rounds: number): Figures {
  const percent = (part: number): number | null => (total === 0 ? null : Math.round((part / total) * 1000) / 10);
  return {
    level: percent(solved),
    index: percent(solved / rounds),
    claimedLevel: percent(claimed),
    plainLoopLevel: percent(heldFirstTime),
    solved,
    total,
  };
}

export function openReport(round: number, tally: Tally, openedAt: string): Report {
  const counters = { falseGreens: 0, findingsDiscarded: 0, ladderSteps: 0, turns: 0, tokens: 0, costUsd: null };
  return { ...figuresOf(tally, round), ...counters, ...noUnknowns, round, openedAt, sealed: false, degraded: false };
}
