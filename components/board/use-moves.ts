import { useState } from "react";
import { toast } from "sonner";
import { useConnection } from "@/components/data/connection";
import { useWrite } from "@/components/data/hooks";
import { type T, useExplain } from "@/components/language";
import type { MoveDetails, MoveOption } from "@/lib/decisions/board/moves";
import type { CardView, Column } from "@/lib/model/card";
import type { Board } from "@/lib/views/board";
import type { Beside } from "./targets";
import { useFilter } from "./use-filter";

export interface Move {
  card: CardView;
  to: Column;
  /** Its new place, where it stays in its column. */
  beside?: Beside;
}

export interface Asking extends Move {
  needs: NonNullable<MoveOption["needs"]>;
}

export type RequestMove = (card: CardView, to: Column, details?: MoveDetails) => Promise<void>;

export interface Moves {
  /** Shown as made, until the server has spoken. */
  pending: Move[];
  /** The card that has just sprung back. */
  refused: string | null;
  /** The move whose dialog is open. */
  asking: Asking | null;
  request: RequestMove;
  reorder: (card: CardView, beside: Beside) => Promise<void>;
  complete: (details: MoveDetails) => Promise<void>;
  cancel: () => void;
}

export function useMoves(goal: string): Moves {
  const explain = useExplain();
  const { api, client } = useConnection();
  const write = useWrite("move", { inline: true });
  const place = useWrite("reorder", { inline: true });
  const queryKey = useFilter().keyOf(goal);
  const [pending, setPending] = useState<Move[]>([]);
  const [refused, setRefused] = useState<string | null>(null);
  const [asking, setAsking] = useState<Asking | null>(null);

  async function send({ card, to }: Move, details?: MoveDetails): Promise<void> {
    await write.mutateAsync({ card: card.key, column: to, ...details });
    // The reply can outrun the socket, and the card must not flick back in between.
    const source = client.getQueryData<Board>(queryKey)?.columns.find(({ name }) => name === card.column);
    if (source?.cards.some(({ key }) => key === card.key)) await client.refetchQueries({ queryKey });
  }

  async function showWhile(move: Move, work: () => Promise<void>): Promise<void> {
    setRefused(null);
    setPending((moves) => [...moves, move]);
    try {
      await work();
    } catch (error) {
      setRefused(move.card.key);
      toast.error(explain(error));
    } finally {
      setPending((moves) => moves.filter((other) => other !== move));
    }
  }

  const request: RequestMove = (card, to, details) =>
    showWhile({ card, to }, async () => {
      const options = details ? [] : (await api("listMoves", { card: card.key })).items;
      const needs = options.find(({ column }) => column === to)?.needs;
      if (needs) setAsking({ card, to, needs });
      else await send({ card, to }, details);
    });

  const reorder: Moves["reorder"] = (card, beside) =>
    showWhile({ card, to: card.column, beside }, async () => {
      await place.mutateAsync({ card: card.key, [beside.side]: beside.card.key });
      await client.refetchQueries({ queryKey });
    });

  return {
    pending: asking && asking.needs !== "answer" ? [...pending, asking] : pending,
    refused,
    asking,
    request,
    reorder,
    async complete(details) {
      if (asking) await send(asking, details);
      setAsking(null);
    },
    cancel: () => setAsking(null),
  };
}

/** The board with each pending move made, unless the server has moved that card already. */
export function withMoves(board: Board, moves: Move[], t: T): Board["columns"] {
  const isWaiting = ({ card }: Move): boolean =>
    board.columns.some(({ name, cards }) => name === card.column && cards.some(({ key }) => key === card.key));
  const waiting = moves.filter(isWaiting);
  return board.columns.map((column) => {
    const cards = column.cards.filter(({ key }) => !waiting.some(({ card }) => card.key === key));
    for (const { card, beside } of waiting.filter(({ to }) => to === column.name)) {
      if (!beside) cards.unshift({ ...card, next: t("Moving…") });
      else
        cards.splice(cards.findIndex(({ key }) => key === beside.card.key) + Number(beside.side === "after"), 0, card);
    }
    return { ...column, cards, count: column.count + cards.length - column.cards.length };
  });
}
