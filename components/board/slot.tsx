"use client";

import { useDroppable } from "@dnd-kit/core";
import clsx from "clsx";
import type { ReactNode } from "react";
import type { CardView } from "@/lib/model/card";
import { slotId, type Target } from "./targets";

/** It lies over a card while one of its column is dragged, and shows where that one would go. */
export function Slot({ card, side }: { card: CardView; side: "before" | "after" | null }): ReactNode {
  const target: Target = { column: card.column, beside: side ? { card, side } : undefined };
  const { setNodeRef, isOver } = useDroppable({ id: slotId(card), data: target });
  return (
    <div ref={setNodeRef} data-slot={card.key} data-over={isOver} className="absolute inset-x-0 -inset-y-0.75">
      {isOver && side && (
        <div className={clsx("absolute inset-x-0 h-0.5 rounded bg-accent", side === "before" ? "top-0" : "bottom-0")} />
      )}
    </div>
  );
}
