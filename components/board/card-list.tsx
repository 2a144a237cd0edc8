"use client";

import { Fragment, type ReactNode } from "react";
import { useOpenCard } from "@/components/card/open-card";
import { useMyRole } from "@/components/people/roles";
import type { CardView, Column } from "@/lib/model/card";
import { DraggableCard } from "./card-face";
import { FoldedRoles, isFolded } from "./folded-roles";
import { Slot } from "./slot";
import type { Selection } from "./use-selection";

interface Props {
  column: Column;
  cards: CardView[];
  /** The card that is being dragged, if it may be reordered. */
  reordering?: string;
  refused: string | null;
  selection: Selection;
}

export function CardList({ column, cards, reordering, refused, selection }: Props): ReactNode {
  const [openKey, open] = useOpenCard();
  const readOnly = useMyRole() === "viewer";
  const shown = cards.filter((card) => !isFolded(card));
  const origin = shown.findIndex(({ key }) => key === reordering);
  const ticked = new Set(selection.keys);
  return (
    <>
      {shown.map((card, index) => (
        <Fragment key={card.key}>
          <DraggableCard
            card={card}
            selected={card.key === openKey}
            ticked={selection.isOn ? ticked.has(card.key) : undefined}
            refused={card.key === refused}
            moving={card.column !== column}
            readOnly={readOnly}
            onOpen={open}
            onTick={selection.toggle}
          >
            {origin >= 0 && !card.role && (
              <Slot card={card} side={index === origin ? null : index < origin ? "before" : "after"} />
            )}
          </DraggableCard>
          <FoldedRoles cards={card.roleCards} onOpen={open} />
        </Fragment>
      ))}
      <FoldedRoles ofColumn cards={cards.filter(isFolded)} onOpen={open} />
    </>
  );
}
