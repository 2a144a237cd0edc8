import { z } from "zod";
import { agentOf, type Column, columns, goalKeyOf } from "@/lib/core/columns";
import { labelId, labelsIn } from "@/lib/core/labels";
import { limits } from "@/lib/core/limits";
import type { Recorded } from "@/lib/events/log";
import { english } from "@/lib/messages/render";
import { agentId } from "@/lib/model/agent";
import { type Card, columnSchema } from "@/lib/model/card";
import { line, maybeString, numeric, pageOf } from "@/lib/model/fields";
import { pullAt } from "@/lib/model/forge";
import { type Context, findCard, type GoalState } from "@/lib/model/state";
import { type CardView, cardSchema, cardView } from "./card";

export const filterFields = {
  search: z
    .string()
    .max(limits.line)
    .optional()
    .describe("Words that must all be in its key, title or body. A whole key matches no longer one."),
  kind: cardSchema.shape.kind.optional(),
  agent: line.optional().describe("Who holds it, or else who last worked on it. The built-in owner is `owner`."),
  priority: numeric(z.number().int().min(0).max(4)).optional(),
  label: line.optional().describe("A label, or several with commas between them, which it must all have."),
};
export type Filter = z.output<z.ZodObject<typeof filterFields>>;

const folded = (text: string): string => text.normalize("NFKC").toLowerCase();

const isKeyOf = (goal: string, word: string): boolean =>
  /^[a-z\d]+-\d+$/.test(word) && word.startsWith(`${goal.toLowerCase()}-`);

/** SHOP-19 does not name SHOP-1. */
const namesCard = (text: string, key: string): boolean =>
  text
    .split(key)
    .slice(1)
    .some((after) => !/^\d/.test(after));

/** The card whose key is searched for comes before those that only mention it. */
export function keyFirst(cards: readonly Card[], { search }: Filter): readonly Card[] {
  const wanted = folded(search ?? "").trim();
  const own = wanted && cards.find(({ key }) => folded(key) === wanted);
  return own ? [own, ...cards.filter((card) => card !== own)] : cards;
}

export function matching(cards: readonly Card[], filter: Filter): readonly Card[] {
  const { search = "", kind, agent, priority, label = "" } = filter;
  const words = folded(search).split(/\s+/).filter(Boolean);
  const hasWords = ({ key, statement }: Card): boolean => {
    const text = folded(`${key} ${english(statement.title)} ${statement.body}`);
    return words.every((word) => (isKeyOf(goalKeyOf(key), word) ? namesCard(text, word) : text.includes(word)));
  };
  let found = cards;
  if (kind) found = found.filter((card) => card.statement.kind === kind);
  if (priority !== undefined) found = found.filter((card) => card.statement.priority === priority);
  if (agent) found = found.filter((card) => agentId(agentOf(card.turns) ?? "") === agentId(agent));
  for (const wanted of labelsIn([label]).map(labelId))
    found = found.filter((card) => card.statement.labels?.some((own) => labelId(own) === wanted));
  return words.length > 0 ? found.filter(hasWords) : found;
}

export const labelSchema = z.object({ name: z.string(), cards: z.number() });
type Label = z.output<typeof labelSchema>;

/** In the order of the alphabet, each as its oldest card spells it. */
export function labelsOf({ cards }: GoalState): Label[] {
  const found = new Map<string, Label>();
  for (const name of cards.all.flatMap(({ statement }) => statement.labels ?? [])) {
    const label = found.get(labelId(name)) ?? { name, cards: 0 };
    label.cards += 1;
    found.set(labelId(name), label);
  }
  return [...found.values()].sort((a, b) => a.name.localeCompare(b.name, "en"));
}

export const boardSchema = z.object({
  seq: z.number(),
  columns: z.array(
    z.object({ name: columnSchema, count: z.number(), cards: z.array(cardSchema), nextCursor: maybeString }),
  ),
});
export type Board = z.output<typeof boardSchema>;

export function boardOf(state: GoalState, limit: number, context: Context, filter: Filter = {}): Board {
  return {
    seq: state.seq,
    columns: columns.map((name) => {
      const cards = matching(state.cards.in(name), filter);
      const { items, nextCursor } = pageOf(cards, { limit }, (card) => cardView(state, card, context));
      return { name, count: cards.length, cards: items, nextCursor };
    }),
  };
}

export function countsOf(state: GoalState): Record<Column, number> {
  return Object.fromEntries(columns.map((name) => [name, state.cards.in(name).length])) as Record<Column, number>;
}

/** What a socket is sent after each commit. A client whose `seq` is not `fromSeq` has missed one, and refetches. */
export interface BoardChange {
  goal: string;
  fromSeq: number;
  seq: number;
  /** `position` is the card's place in its column. They come in that order. */
  cards: { card: CardView; position: number }[];
  counts: Record<Column, number>;
  /** The types of the events, which say what else is worth refetching. */
  types: string[];
}

const NEARBY = 50;

/** A move also changes what the cards near the front of Ready and Verifying are waiting for. */
export function boardChange(state: GoalState, fromSeq: number, events: Recorded[], context: Context): BoardChange {
  const changed = new Set(events.flatMap(({ card }) => (card ? [findCard(state, card)] : [])));
  for (const { statement } of changed) if (statement.role?.serves) changed.add(findCard(state, statement.role.serves));
  for (const { statement } of changed) if (statement.entrant) changed.add(findCard(state, statement.parent ?? ""));
  if (events.some(({ type }) => type === "card.moved" || /^(goal|change|queue|stack)\./.test(type))) {
    for (const card of [...state.cards.in("ready").slice(0, NEARBY), ...state.cards.in("verifying").slice(0, NEARBY)]) {
      changed.add(card);
    }
  }
  for (const { type, data } of events)
    if (type.startsWith("pull.") && "url" in data)
      for (const key of pullAt(state.forge, `${data.url}`)?.cards ?? []) changed.add(findCard(state, key));
  // An ended goal's questions cannot be answered, and their cards say so.
  if (events.some(({ type }) => type === "goal.status_changed"))
    for (const card of state.cards.in("gated")) changed.add(card);
  const cards = [...changed]
    .map((card) => ({ card: cardView(state, card, context), position: state.cards.positionOf(card) }))
    .sort((a, b) => a.position - b.position);
  const types = [...new Set(events.map(({ type }) => type))];
  return { goal: state.goal.key, fromSeq, seq: state.seq, cards, counts: countsOf(state), types };
}
