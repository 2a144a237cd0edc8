import { priorityName } from "@/components/card/labels";
import type { T } from "@/components/language";
import type { MoveDetails, MoveOption } from "@/lib/decisions/board/moves";
import type { CardView, Column } from "@/lib/model/card";
import { columnName } from "./column-icon";

export interface Beside {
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
export function prospectOf({ card, options }: Drag, { column, choice, beside }: Target, t: T): Prospect | null {
  if (beside) {
    const { key, priority } = beside.card;
    const place = t("Put {side, select, before {before} other {after}} {card}", { side: beside.side, card: key });
    const text =
      priority === card.priority
        ? place
        : t("{place}, at {priority} priority", { place, priority: priorityName(priority, t) });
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

export function announce(drag: Drag, target: Target, t: T): string {
  const prospect = prospectOf(drag, target, t);
  const column = columnName(target.column, t);
  if (!prospect) return t("Over {column}.", { column });
  const { allowed, text } = prospect;
  return allowed
    ? t("Over {column}. {text}.", { column, text })
    : t("Over {column}. Not allowed: {text}", { column, text });
}
