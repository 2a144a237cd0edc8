import { z } from "zod";
import { cardsLandedIn, rangeOf } from "@/lib/decisions/delivery/range";
import { type Card, gradeSchema, isClosed } from "@/lib/model/card";
import { maybeString, phrase, strings } from "@/lib/model/fields";
import type { Gate } from "@/lib/model/gate";
import { pictureSchema } from "@/lib/model/preview";
import { findCard, type GoalState } from "@/lib/model/state";
import { rowSchema } from "@/lib/model/verdict";
import { mentionOf, mentionSchema } from "./card";

const deliveredSchema = mentionSchema.extend({
  grade: gradeSchema.nullable().describe("Null where it has been reopened or dropped since."),
  stale: phrase.nullable(),
  reverted: z.boolean().describe("What it landed was taken off again."),
  rows: z.array(rowSchema.omit({ runs: true })).describe("Of the verdict behind its grade."),
  limits: z.array(phrase).describe("What that verdict does not cover."),
  pictures: z.array(pictureSchema).optional().describe("Those of that verdict."),
});
type Delivered = z.output<typeof deliveredSchema>;

export const reviewSchema = z.object({
  base: maybeString,
  commit: z.string(),
  cards: z.array(deliveredSchema).describe("As they stand now, in the order in which they landed."),
  unvouched: strings.describe("Those of them that are neither proven nor accepted."),
  otherCommits: z.number().describe("Commits that are no card's, such as your own."),
  openCards: z.number().describe("The goal's other cards that are still open."),
});
type Review = z.output<typeof reviewSchema>;

function delivered(card: Card, reverted: boolean): Delivered {
  const { grade, stale, verdict } = card.proof;
  // The verdict of a reopened card may be about later work.
  const stands = !reverted && grade !== null;
  return {
    ...mentionOf(card),
    grade: stands ? grade : null,
    stale: stands ? stale : null,
    reverted,
    rows: stands ? (verdict?.rows ?? []).map(({ name, status, detail }) => ({ name, status, detail })) : [],
    limits: stands ? (verdict?.limits ?? []) : [],
    ...(stands && verdict?.pictures && { pictures: verdict.pictures }),
  };
}

const isVouchedFor = ({ grade, stale }: Delivered): boolean => !stale && (grade === "proven" || grade === "accepted");

/** What a person needs to know of the cards before they approve a merge or a pull request. */
export function reviewOf(state: GoalState, gate: Gate): Review | null {
  const range = rangeOf(state, gate);
  if (!range) return null;
  const inRange = new Set(range.own);
  const landed = cardsLandedIn(state, range.own);
  const named = new Set(landed.map(({ key }) => key));
  const undone = new Set(
    state.unmerged.flatMap(({ commit, card }) => (card && inRange.has(commit) && !named.has(card) ? card : [])),
  );
  const brought = landed.map((card) => delivered(card, false));
  const isLeftOut = (card: Card): boolean =>
    !isClosed(card) && !card.statement.role && !card.statement.entrant && !named.has(card.key) && !undone.has(card.key);
  return {
    base: range.base,
    commit: range.commit,
    cards: [...brought, ...[...undone].map((key) => delivered(findCard(state, key), true))],
    unvouched: brought.filter((card) => !isVouchedFor(card)).map(({ key }) => key),
    otherCommits: range.others,
    openCards: state.cards.all.filter(isLeftOut).length,
  };
}

export const diffSchema = z.strictObject({
  files: z
    .array(z.strictObject({ path: z.string(), added: z.number(), removed: z.number() }))
    .describe("All that it changes. A binary file has no lines."),
  text: z.string().describe("As git prints it."),
  cut: z.boolean().describe("The text ends after a million characters. Ask for a later file by its path."),
});
export type DiffView = z.output<typeof diffSchema>;

export const cardDiffSchema = diffSchema.extend({
  live: z.boolean().describe("It was read from the folder of a turn under way. Otherwise it is the saved work."),
  worker: z.string().nullable().describe("The worker that runs its turn, if one does."),
});
