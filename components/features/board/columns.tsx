import {
  type Announcements,
  type CollisionDetection,
  DndContext,
  type DndContextProps,
  type DragEndEvent,
  DragOverlay,
  type KeyboardCoordinateGetter,
  KeyboardSensor,
  MouseSensor,
  type Over,
  pointerWithin,
  TouchSensor,
  useDndContext,
  useSensor,
  useSensors,
} from "@dnd-kit/core";
import clsx from "clsx";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useLanes } from "@/components/data/board";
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
import { agentOf, type Column, columns, isQueue } from "@/lib/core/columns";
import type { Board, CardView } from "@/lib/operations/replies";
import { CardFace, CardList } from "./card-list";
import { BoardColumn, isNarrow, LaneLabels, laneGrid, lanesOf, useLaneLabel } from "./column";
import type { Selection } from "./selection";

const keyboardCodes = { start: ["Space"], end: ["Space", "Enter"], cancel: ["Escape", "Tab"] };

const steps: Record<string, [across: number, down: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

interface DragInput extends Pick<DndContextProps, "sensors" | "collisionDetection"> {
  startAt: (id: string) => void;
}

/** A pointer drops on what is under it. The arrow keys step from target to target, whatever their size. */
function useDragInput(): DragInput {
  const [chosen, setChosen] = useState<string | null>(null);
  // The sensor keeps the function that it had when the drag began, so that cannot read the state.
  const latest = useRef<string | null>(null);
  function choose(id: string): void {
    latest.current = id;
    setChosen(id);
  }

  const coordinateGetter: KeyboardCoordinateGetter = (event, { context: { droppableContainers } }) => {
    const step = steps[event.code];
    const current = droppableContainers.get(latest.current);
    if (!step || !current) return undefined;
    event.preventDefault();
    const [across, down] = step;
    const { column } = current.data.current as Target;
    const choices = droppableContainers
      .getEnabled()
      .filter(({ id, data }) => id !== column && (data.current as Target).column === column);
    const isQueued = choices.length > 0 && isQueue(column);
    const stack = isQueued ? choices : [droppableContainers.get(column), ...choices];
    const next = across
      ? droppableContainers.get(columns[columns.indexOf(column) + across])
      : stack[stack.indexOf(current) + down];
    if (!next?.node.current) return undefined;
    choose(String(next.id));
    next.node.current.scrollIntoView({ block: "nearest", inline: "center" });
    const { left, top } = next.node.current.getBoundingClientRect();
    if (isQueued && !across) return { x: left + 48, y: top + 16 };
    return { x: left + 12, y: next.id === (next.data.current as Target).column ? top + 110 : top - 130 };
  };

  const collisionDetection: CollisionDetection = (args) => {
    if (!args.pointerCoordinates) return chosen ? [{ id: chosen }] : [];
    const under = pointerWithin(args);
    const choice = under.find(({ id }) => !columns.includes(id as Column));
    // A card that is scrolled out of sight still has a place on the page, outside its column.
    if (choice) return under.length > 1 ? [choice] : [];
    const last = args.droppableContainers.findLast(({ data }) => {
      const { column, beside } = data.current as Target;
      return beside?.side === "after" && column === under[0]?.id;
    });
    const isBelow = last && args.pointerCoordinates.y > (args.droppableRects.get(last.id)?.bottom ?? Infinity);
    return isBelow ? [{ id: last.id }] : under;
  };

  const sensors = useSensors(
    useSensor(MouseSensor, { activationConstraint: { distance: 4 } }),
    // A short hold tells a drag from a scroll.
    useSensor(TouchSensor, { activationConstraint: { delay: 200, tolerance: 8 } }),
    useSensor(KeyboardSensor, { keyboardCodes, coordinateGetter, scrollBehavior: "auto" }),
  );
  return { sensors, collisionDetection, startAt: choose };
}

const instructions = msg(
  "Enter opens the card. Space picks it up. Left and right choose a column, and in Running, down chooses an agent. Up and down reorder Backlog and Ready. Space drops it, and Escape cancels. X selects it.",
);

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
  /** Given while the goal has no cards. */
  onCreate?: () => void;
}

export function Columns({ board, moves, selection, onCreate }: ColumnsProps): ReactNode {
  const { api } = useConnection();
  const { startAt, ...input } = useDragInput();
  const [drag, setDrag] = useState<Drag | null>(null);
  const followed = useRef<string | null>(null);
  const columns = withMoves(board, moves.pending);
  const laneLabel = useLaneLabel();
  const lanes = useLanes() ? lanesOf(columns) : null;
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
      autoScroll={{ threshold: { x: 0.12, y: 0.1 }, acceleration: 6 }}
      onDragStart={({ active }) => pickUp(active.data.current as CardView)}
      onDragEnd={drop}
      onDragCancel={() => setDrag(null)}
    >
      <div
        onPointerDown={() => {
          followed.current = null;
        }}
        style={
          lanes
            ? laneGrid(
                lanes,
                columns.map((column) => isNarrow(column, Boolean(onCreate))),
              )
            : undefined
        }
        className={clsx(
          "relative isolate min-h-0 flex-1 scroll-px-3 gap-x-1.5 overflow-x-auto px-3",
          selection.isOn ? "pb-16" : "pb-3",
          lanes ? "grid scroll-pt-10" : "flex",
        )}
      >
        {lanes && <LaneLabels lanes={lanes} />}
        {columns.map((column) => (
          <BoardColumn key={column.name} column={column} drag={drag} inLanes={lanes !== null} onCreate={onCreate}>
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
