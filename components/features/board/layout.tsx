import { type ReactNode, type RefObject, useEffectEvent, useLayoutEffect, useRef } from "react";
import { useFilter, useLanes } from "@/components/data/board";
import { ColumnIcon, columnName } from "@/components/features/common/labels";
import { t } from "@/components/language";
import { isInSight } from "@/components/ui/browser";
import { Button } from "@/components/ui/button";
import type { Column } from "@/lib/core/columns";
import type { Board } from "@/lib/operations/replies";
import { isNarrow, type Lane, lanesOf } from "./column";

type Columns = Board["columns"];

interface Layout {
  lanes: Lane[] | null;
  /** For each column, whether it is a narrow strip. */
  folded: boolean[];
}

/** It is held still during a drag, so that no live update moves a target from under the pointer. */
export function useLayout(columns: Columns, invites: boolean, dragging: boolean): Layout {
  const live = {
    lanes: useLanes() ? lanesOf(columns) : null,
    folded: columns.map((column) => isNarrow(column, invites)),
  };
  const held = useRef(live);
  if (!dragging) held.current = live;
  return held.current;
}

/** What stands above the columns keeps its height during a drag, for the same reason. */
export function HeldDuringDrag({ dragging, children }: { dragging: boolean; children: ReactNode }): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (box.current) box.current.style.height = dragging ? `${box.current.getBoundingClientRect().height}px` : "";
  }, [dragging]);
  return (
    <div ref={box} className="shrink-0 overflow-y-clip">
      {children}
    </div>
  );
}

const elementOf = (column: Column): Element | null => document.querySelector(`[data-column="${column}"]`);
const bringIntoView = (column: Column): void =>
  elementOf(column)?.scrollIntoView({ block: "nearest", inline: "center" });

const byInterest: Column[] = ["gated", "running", "verifying", "ready", "monitoring", "backlog", "done", "dropped"];

/** Where not every column fits, a board or a search's result opens on the cards that most need a look. */
export function useOpensOnCards(scroller: RefObject<HTMLElement | null>, columns: Columns): void {
  const first = byInterest.find((name) => columns.some((column) => column.name === name && column.count > 0));
  const show = useEffectEvent(() => {
    const cards = [...(scroller.current?.querySelectorAll("[data-card]:first-child") ?? [])];
    const isPhone = matchMedia("(width < 40rem)").matches;
    if (first && (isPhone || !cards.some(isInSight))) bringIntoView(first);
  });
  const searched = useFilter().isFiltered ? first : undefined;
  useLayoutEffect(() => show(), [searched]);
}

/** A phone shows one column at a time. These say where the other cards are, and lead there. */
export function ColumnTabs({ columns }: { columns: Columns }): ReactNode {
  return (
    <nav aria-label={t("Columns")} className="flex h-11 shrink-0 overflow-x-auto px-2 sm:hidden">
      {columns
        .filter(({ count }) => count > 0)
        .map(({ name, count }) => (
          <Button key={name} size="sm" variant="ghost" onClick={() => bringIntoView(name)}>
            <ColumnIcon column={name} />
            {columnName(name)} <span className="font-normal text-faint tabular-nums">{count}</span>
          </Button>
        ))}
    </nav>
  );
}
