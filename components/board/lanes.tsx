import { Bot, CircleDashed, User } from "lucide-react";
import type { CSSProperties, ReactNode } from "react";
import { useMyName } from "@/components/data/me";
import { useT } from "@/components/language";
import { agentOf, type Board } from "@/lib/views/board";

/** An agent's name. Null is the lane of cards that nobody has worked on. */
export type Lane = string | null;

export function lanesOf(columns: Board["columns"]): Lane[] {
  const lanes = new Set(columns.flatMap(({ cards }) => cards.map(agentOf)));
  return [...[...lanes].filter((lane) => lane !== null).sort((a, b) => a.localeCompare(b)), null];
}

export function useLaneLabel(): (lane: Lane) => string {
  const t = useT();
  const me = useMyName();
  return (lane) => (lane === me ? t("You") : (lane ?? t("No agent")));
}

/** Each column stays one element, and so one drop target. Its cells line up with the others' as a subgrid. */
export function laneGrid(lanes: Lane[], folded: boolean[]): CSSProperties {
  return {
    gridTemplateColumns: `6rem ${folded.map((isFolded) => (isFolded ? "2.25rem" : "minmax(10rem, 22rem)")).join(" ")}`,
    gridTemplateRows: `repeat(${lanes.length + 1}, max-content) 1fr`,
  };
}

export function LaneLabels({ lanes }: { lanes: Lane[] }): ReactNode {
  const laneLabel = useLaneLabel();
  const me = useMyName();
  return (
    <div aria-hidden className="sticky -left-3 z-2 row-span-full -ml-3 grid grid-rows-subgrid bg-surface pl-3">
      <div />
      {lanes.map((lane) => {
        const Icon = lane === null ? CircleDashed : lane === me ? User : Bot;
        return (
          <div key={lane ?? ""} title={laneLabel(lane)} className="min-w-0 border-line-strong border-t py-2.5">
            <p className="sticky top-2 flex gap-1.5 font-medium text-xs">
              <Icon className="mt-px size-3.5 shrink-0 text-muted" />
              <span className="wrap-anywhere line-clamp-3">{laneLabel(lane)}</span>
            </p>
          </div>
        );
      })}
    </div>
  );
}
