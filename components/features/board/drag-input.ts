import {
  type CollisionDetection,
  type DndContextProps,
  type KeyboardCoordinateGetter,
  KeyboardSensor,
  MouseSensor,
  pointerWithin,
  TouchSensor,
  useSensor,
  useSensors,
} from "@dnd-kit/core";
import { useRef, useState } from "react";
import type { Target } from "@/components/features/moves/moves";
import { type Column, columns, isQueue } from "@/lib/core/columns";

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
export function useDragInput(): DragInput {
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
