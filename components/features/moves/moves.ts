import { useState } from "react";
import { toast } from "sonner";
import { useFilter } from "@/components/data/board";
import { useConnection } from "@/components/data/connection";
import { useGoal, useRead, useWrite } from "@/components/data/hooks";
import { columnName, priorityName } from "@/components/features/common/labels";
import { t } from "@/components/language";
import type { Column } from "@/lib/core/columns";
import { messageOf } from "@/lib/core/text";
import type { MoveDetails } from "@/lib/decisions/board/moves";
import type { InputOf } from "@/lib/operations";
import type { AgentView, Board, CardView, MoveOption } from "@/lib/operations/replies";

interface Beside {
  card: CardView;
  side: "before" | "after";
}

export const slotId = ({ key }: CardView): string => `card:${key}`;

/** Where a card can be dropped: a column, a place in its own, or within Running an agent or oneself. */
export interface Target {
  column: Column;
  choice?: { action: string; details: MoveDetails };
  beside?: Beside;
}

export interface Drag {
  card: CardView;
  /** Empty until the server has said where the card may go. */
  options: MoveOption[];
}

export interface Prospect {
  allowed: boolean;
  text: string;
}

/** What a drop would do, or why it would be refused. */
export function prospectOf({ card, options }: Drag, { column, choice, beside }: Target): Prospect | null {
  if (beside) {
    const { key, priority } = beside.card;
    const place = t("Put {side, select, before {before} other {after}} {card}", { side: beside.side, card: key });
    const text =
      priority === card.priority
        ? place
        : t("{place}, at {priority} priority", { place, priority: priorityName(priority) });
    return { allowed: true, text };
  }
  if (choice) return { allowed: true, text: choice.action };
  const option = options.find((candidate) => candidate.column === column);
  if (!option || column === card.column) return null;
  if (option.needs === "answer") return { allowed: true, text: t("Answer its question") };
  return { allowed: option.allowed, text: (option.allowed ? option.action : option.reason) ?? "" };
}

/** A plain drop can be refused for want of an agent while a person may still take the card. */
export function offersChoice({ card, options }: Drag): boolean {
  const waits = card.column === "ready" || card.column === "backlog";
  return waits || options.some(({ column, allowed }) => column === "running" && allowed);
}

export function announce(drag: Drag, target: Target): string {
  const prospect = prospectOf(drag, target);
  const column = columnName(target.column);
  if (!prospect) return t("Over {column}.", { column });
  const { allowed, text } = prospect;
  return allowed
    ? t("Over {column}. {text}.", { column, text })
    : t("Over {column}. Not allowed: {text}", { column, text });
}

/** The agents worth offering for this goal's cards. The server has the last word on each. */
export function useAgents(): AgentView[] | undefined {
  const { sample } = useGoal();
  const { data } = useRead("listAgents", { limit: 1000 });
  return data?.items.filter((agent) => agent.runnerLabel && (sample || !agent.scripted));
}

interface Move {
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
  /** Makes the move whose dialog is open. */
  complete: (input: InputOf<"move">) => Promise<CardView>;
  close: () => void;
}

export function useMoves(goal: string): Moves {
  const { api, client } = useConnection();
  const write = useWrite("move", { inline: true });
  const place = useWrite("reorder", { inline: true });
  const queryKey = useFilter().keyOf(goal);
  const [pending, setPending] = useState<Move[]>([]);
  const [refused, setRefused] = useState<string | null>(null);
  const [asking, setAsking] = useState<Asking | null>(null);

  async function send(input: InputOf<"move">, from?: Column): Promise<CardView> {
    const moved = await write.mutateAsync(input);
    // The reply can outrun the socket, and the card must not flick back in between.
    const source = client.getQueryData<Board>(queryKey)?.columns.find(({ name }) => name === from);
    if (source?.cards.some(({ key }) => key === moved.key)) await client.refetchQueries({ queryKey });
    return moved;
  }

  async function showWhile(move: Move, work: () => Promise<void>): Promise<void> {
    setRefused(null);
    setPending((moves) => [...moves, move]);
    try {
      await work();
    } catch (error) {
      setRefused(move.card.key);
      toast.error(messageOf(error));
    } finally {
      setPending((moves) => moves.filter((other) => other !== move));
    }
  }

  const request: RequestMove = (card, to, details) =>
    showWhile({ card, to }, async () => {
      const options = details ? [] : (await api("listMoves", { card: card.key })).items;
      const needs = options.find(({ column }) => column === to)?.needs;
      if (needs) setAsking({ card, to, needs });
      else await send({ card: card.key, column: to, ...details }, card.column);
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
    complete: (input) => send(input, asking?.card.column),
    close: () => setAsking(null),
  };
}

/** The board with each pending move made, unless the server has moved that card already. */
export function withMoves(board: Board, moves: Move[]): Board["columns"] {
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
