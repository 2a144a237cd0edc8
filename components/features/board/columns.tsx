import {
  type Announcements,
  DndContext,
  type DragEndEvent,
  DragOverlay,
  type Over,
  useDndContext,
} from "@dnd-kit/core";
import clsx from "clsx";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useConnection } from "@/components/data/connection";
import { columnName } from "@/components/features/common/labels";
import {
  announce,
  type Drag,
  type Moves,
  prospectOf,
  slotId,
  type Target,
  withMoves,
} from "@/components/features/moves/moves";
import { msg, t } from "@/components/language";
import { useKey } from "@/components/ui/browser";
import { agentOf, isQueue } from "@/lib/core/columns";
import type { Board, CardView } from "@/lib/operations/replies";
import { CardFace, CardList } from "./card-list";
import { BoardColumn, LaneLabels, laneGrid, useLaneLabel } from "./column";
import { useDragInput } from "./drag-input";
import { ColumnTabs, useLayout, useOpensOnCards } from "./layout";
import type { Selection } from "./selection";

const instructions = msg(
  "Enter opens the card. Space picks it up. Left and right choose a column, and in Running, down chooses an agent. Up and down reorder Backlog and Ready. Space drops it, and Escape cancels. X selects it.",
);

const EDGE_PX = 40;

const remeasuring = { droppable: { frequency: 50 } };

const targetOf = (over: Over | null): Target | undefined => over?.data.current as Target | undefined;

function Lifted({ drag }: { drag: Drag }): ReactNode {
  const target = targetOf(useDndContext().over);
  const prospect = target && prospectOf(drag, target);
  return (
    <div data-lifted className="cursor-grabbing">
      <div className="rounded-lg shadow-float">
        <CardFace card={drag.card} />
      </div>
      {prospect && (
        <p
          className={clsx(
            "mt-1.5 w-fit rounded-md px-2 py-1 font-medium text-xs shadow-float",
            prospect.allowed ? "bg-accent text-on-accent" : "bg-ink text-surface",
          )}
        >
          {prospect.text}
        </p>
      )}
    </div>
  );
}

function focusNextCard(step: number): void {
  const cards = [...document.querySelectorAll<HTMLElement>("[data-card]")];
  cards[Math.max(0, cards.indexOf(document.activeElement as HTMLElement) + step)]?.focus();
}

interface ColumnsProps {
  board: Board;
  moves: Moves;
  selection: Selection;
  onDragging: (dragging: boolean) => void;
  /** Given while the goal has no cards. */
  onCreate?: () => void;
}

export function Columns({ board, moves, selection, onDragging, onCreate }: ColumnsProps): ReactNode {
  const { api } = useConnection();
  const { startAt, ...input } = useDragInput();
  const [drag, setDrag] = useState<Drag | null>(null);
  const followed = useRef<string | null>(null);
  const columns = withMoves(board, moves.pending);
  const laneLabel = useLaneLabel();
  const scroller = useRef<HTMLDivElement>(null);
  const { lanes, folded } = useLayout(columns, Boolean(onCreate), drag !== null);
  useOpensOnCards(scroller, columns);
  const dragging = drag !== null;
  useEffect(() => {
    onDragging(dragging);
    return () => onDragging(false);
  }, [dragging, onDragging]);
  // A lane shows only a part of its column's order.
  const canReorder = (card: CardView): boolean => !lanes && isQueue(card.column) && !card.role;
  const list = {
    selection,
    refused: moves.refused,
    reordering: drag && canReorder(drag.card) ? drag.card.key : undefined,
  };
  useKey((key) => !drag && (key === "j" || key === "k") && focusNextCard(key === "j" ? 1 : -1));

  // A card that changes column is a new element, so a keyboard's focus has to be carried over to it.
  useEffect(() => {
    if (!followed.current || document.activeElement !== document.body) return;
    document.querySelector<HTMLElement>(`[data-card="${followed.current}"]`)?.focus();
  });

  function pickUp(card: CardView): void {
    followed.current = null;
    startAt(canReorder(card) ? slotId(card) : card.column);
    setDrag({ card, options: [] });
    api("listMoves", { card: card.key }).then(
      ({ items }) => setDrag((current) => (current?.card === card ? { card, options: items } : current)),
      // The columns stay unlit, and the drop reports the fault.
      () => {},
    );
  }

  const leadsAway = (target?: Target): target is Target =>
    target !== undefined && (target.beside !== undefined || target.column !== drag?.card.column);

  function drop({ over, activatorEvent }: DragEndEvent): void {
    const target = targetOf(over);
    setDrag(null);
    if (!drag || !leadsAway(target)) return;
    if (activatorEvent instanceof KeyboardEvent) followed.current = drag.card.key;
    if (target.beside) void moves.reorder(drag.card, target.beside);
    else void moves.request(drag.card, target.column, target.choice?.details);
  }

  const announcements: Announcements = {
    onDragStart: ({ active }) => t("Picked up {card}.", { card: active.id }),
    onDragOver({ over }) {
      const target = targetOf(over);
      return drag && leadsAway(target) ? announce(drag, target) : undefined;
    },
    onDragEnd({ active, over }) {
      const target = targetOf(over);
      if (target?.beside)
        return t("Put {card} {side, select, before {before} other {after}} {other}.", {
          card: active.id,
          side: target.beside.side,
          other: target.beside.card.key,
        });
      return leadsAway(target)
        ? t("Dropped {card} on {column}.", { card: active.id, column: columnName(target.column) })
        : t("{card} stays where it was.", { card: active.id });
    },
    onDragCancel: ({ active }) => t("{card} stays where it was.", { card: active.id }),
  };

  return (
    <DndContext
      id="board"
      {...input}
      accessibility={{ announcements, screenReaderInstructions: { draggable: t(instructions) } }}
      // In lanes the agents hang from a sticky heading, so they move in ways that a drag does not notice.
      measuring={lanes ? remeasuring : undefined}
      // A share of a wide board would be a whole column, which would then slide away from under the pointer.
      autoScroll={{ threshold: { x: EDGE_PX / (scroller.current?.clientWidth || 400), y: 0.1 }, acceleration: 6 }}
      onDragStart={({ active }) => pickUp(active.data.current as CardView)}
      onDragEnd={drop}
      onDragCancel={() => setDrag(null)}
    >
      <ColumnTabs columns={columns} />
      <div
        ref={scroller}
        onPointerDown={() => {
          followed.current = null;
        }}
        style={lanes ? laneGrid(lanes, folded) : undefined}
        className={clsx(
          "relative isolate min-h-0 flex-1 scroll-px-3 gap-x-1.5 overflow-x-auto px-3",
          selection.isOn ? "pb-16" : "pb-3",
          lanes ? "grid scroll-pt-10" : "flex",
        )}
      >
        {lanes && <LaneLabels lanes={lanes} />}
        {columns.map((column, index) => (
          <BoardColumn
            key={column.name}
            folded={!!folded[index]}
            column={column}
            drag={drag}
            inLanes={lanes !== null}
            onCreate={onCreate}
          >
            {lanes?.map((lane) => (
              <fieldset
                key={lane ?? ""}
                aria-label={laneLabel(lane)}
                className="flex min-w-0 flex-col gap-1.5 border-line-strong border-t p-1.5"
              >
                <CardList
                  column={column.name}
                  cards={column.cards.filter((card) => agentOf(card) === lane)}
                  {...list}
                />
              </fieldset>
            )) ?? <CardList column={column.name} cards={column.cards} {...list} />}
          </BoardColumn>
        ))}
      </div>
      <DragOverlay dropAnimation={{ duration: 160, easing: "ease-out" }}>{drag && <Lifted drag={drag} />}</DragOverlay>
    </DndContext>
  );
}
