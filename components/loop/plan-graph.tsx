import type { ReactNode } from "react";
import { ColumnIcon, columnName } from "@/components/board/column-icon";
import { useT } from "@/components/language";
import { Link } from "@/components/ui/link";
import type { OutputOf } from "@/lib/operations";
import { layOut, NODE } from "./plan-layout";

export function PlanGraph({ goal, plan }: { goal: string; plan: OutputOf<"getLoop">["plan"] }): ReactNode {
  const t = useT();
  if (plan.length === 0)
    return (
      <p className="rounded-lg border border-dashed px-4 py-3 text-muted">{t("No work card has been filed yet.")}</p>
    );
  const { nodes, edges, width, height } = layOut(plan);
  return (
    <div className="max-h-[32rem] overflow-auto rounded-lg border bg-sunken p-4">
      <div className="relative" style={{ width, height }}>
        <svg
          aria-hidden="true"
          width={width}
          height={height}
          className="absolute fill-none stroke-line-strong"
          strokeWidth={1.5}
        >
          {edges.map((path) => (
            <path key={path} d={path} />
          ))}
        </svg>
        {nodes.map(({ key, title, column, dependsOn, x, y }) => (
          <Link
            key={key}
            href={`/goals/${goal}?card=${key}`}
            title={title}
            style={{ ...NODE, left: x, top: y }}
            className="absolute flex flex-col justify-center rounded-lg border bg-raised px-2.5 shadow-card hover:border-line-strong"
          >
            <span className="flex items-center gap-1 text-faint text-xs">
              <ColumnIcon column={column} /> {key} · {columnName(column, t)}
            </span>
            <span className="truncate font-medium">{title}</span>
            {dependsOn.length > 0 && (
              <span className="sr-only">{t("Waits for {cards}", { cards: dependsOn.join(", ") })}</span>
            )}
          </Link>
        ))}
      </div>
    </div>
  );
}
