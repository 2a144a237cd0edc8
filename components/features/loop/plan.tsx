import type { ReactNode } from "react";
import { ColumnIcon, columnName } from "@/components/features/common/labels";
import { t } from "@/components/language";
import { Link } from "@/components/ui/button";
import { Placeholder } from "@/components/ui/states";
import type { OutputOf } from "@/lib/operations";

const NODE = { width: 192, height: 52 };
const GAP = { x: 40, y: 12 };

interface Step {
  key: string;
  dependsOn: string[];
}

interface Layout<Item> {
  nodes: (Item & { x: number; y: number })[];
  /** SVG paths, from each card to one that waits for it. */
  edges: string[];
  width: number;
  height: number;
}

/** Left to right: each card stands one column after the last that it waits for. */
function layOut<Item extends Step>(steps: Item[]): Layout<Item> {
  const byKey = new Map(steps.map((step) => [step.key, step]));
  const depths = new Map<string, number>();
  const depthOf = ({ key, dependsOn }: Step): number => {
    const depth =
      depths.get(key) ?? Math.max(-1, ...dependsOn.flatMap((other) => byKey.get(other) ?? []).map(depthOf)) + 1;
    depths.set(key, depth);
    return depth;
  };
  const filled: number[] = [];
  const nodes = steps.map((step) => {
    const depth = depthOf(step);
    const row = filled[depth] ?? 0;
    filled[depth] = row + 1;
    return { ...step, x: depth * (NODE.width + GAP.x), y: row * (NODE.height + GAP.y) };
  });
  const edges = nodes.flatMap((to) =>
    nodes
      .filter(({ key }) => to.dependsOn.includes(key))
      .map((from) => {
        const [x, y, endY] = [from.x + NODE.width, from.y + NODE.height / 2, to.y + NODE.height / 2];
        return `M${x} ${y}C${x + GAP.x / 2} ${y} ${to.x - GAP.x / 2} ${endY} ${to.x} ${endY}`;
      }),
  );
  const extent = (axis: "x" | "y"): number => Math.max(0, ...nodes.map((node) => node[axis]));
  return { nodes, edges, width: extent("x") + NODE.width, height: extent("y") + NODE.height };
}

export function PlanGraph({ goal, plan }: { goal: string; plan: OutputOf<"getLoop">["plan"] }): ReactNode {
  if (plan.length === 0) return <Placeholder>{t("No work card has been filed yet.")}</Placeholder>;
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
              <ColumnIcon column={column} /> {key} · {columnName(column)}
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
