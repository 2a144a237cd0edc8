import type { Column } from "@/lib/core/columns";
import { limits } from "@/lib/core/limits";
import type { Board, BoardChange, CardView } from "@/lib/operations/replies";
import type { Filter } from "@/lib/views/board";
import type { Api } from "./api";

export const COLUMN_PAGE = 50;

/** How many cards "Show more" has asked for, by column. */
type Lengths = Partial<Record<Column, number>>;

export interface CachedBoard extends Board {
  lengths?: Lengths;
}

const lengthOf = (name: Column, lengths?: Lengths): number => lengths?.[name] ?? COLUMN_PAGE;

function columnOf(name: Column, count: number, all: CardView[], lengths?: Lengths): Board["columns"][number] {
  const cards = all.slice(0, lengthOf(name, lengths));
  return { name, count, cards, nextCursor: cards.length < count ? String(cards.length) : null };
}

export const boardKey = (goal: string): string[] => ["getBoard", goal];

/** Reads the columns from their start, since a page that is read later may not follow on from the cards shown. */
export async function readBoard(api: Api, query: { goal: string } & Filter, lengths?: Lengths): Promise<CachedBoard> {
  const limit = Math.min(limits.page, Math.max(COLUMN_PAGE, ...Object.values(lengths ?? {})));
  const board = await api("getBoard", { ...query, limit });
  const columns = board.columns.map(async ({ name, count, cards, nextCursor }) => {
    // By key, since a change between two replies can put a card in both.
    const found = new Map(cards.map((card) => [card.key, card]));
    let cursor = nextCursor;
    while (cursor && found.size < lengthOf(name, lengths)) {
      const missing = Math.min(limits.page, lengthOf(name, lengths) - found.size);
      const page = await api("listCards", { ...query, column: name, cursor, limit: missing });
      for (const card of page.items) found.set(card.key, card);
      cursor = page.nextCursor;
    }
    return columnOf(name, count, [...found.values()], lengths);
  });
  return { seq: board.seq, columns: await Promise.all(columns), lengths };
}

/** Asks for one more page of a column, which the next read brings. */
export function lengthen(board: CachedBoard, column: Column): CachedBoard {
  const shown = board.columns.find(({ name }) => name === column)?.cards.length ?? 0;
  return { ...board, lengths: { ...board.lengths, [column]: shown + COLUMN_PAGE } };
}

/** The board after a change. Each column stays a prefix of the true one. */
export function applyChange(board: CachedBoard, change: BoardChange): CachedBoard {
  const changed = new Set(change.cards.map(({ card }) => card.key));
  const columns = board.columns.map(({ name, cards: before }) => {
    const all = before.filter((card) => !changed.has(card.key));
    for (const { card, position } of change.cards) {
      if (card.column === name && position <= all.length) all.splice(position, 0, card);
    }
    return columnOf(name, change.counts[name], all, board.lengths);
  });
  return { ...board, seq: change.seq, columns };
}

/** Cards have left a column's page, and the ones that move up were never sent. */
export function runsShort(board: Board): boolean {
  return board.columns.some(({ cards, count }) => cards.length < Math.min(count, COLUMN_PAGE));
}
