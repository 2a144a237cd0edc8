import { useQueries } from "@tanstack/react-query";
import { X } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import { Bar, CartesianGrid, ComposedChart, LabelList, Line, LineChart, Tooltip, XAxis, YAxis } from "recharts";
import { useConnection } from "@/components/data/connection";
import { keyOf, useAll, useGoal } from "@/components/data/hooks";
import { format, msg, t } from "@/components/language";
import { IconButton } from "@/components/ui/button";
import { axis, grid, tooltip } from "@/components/ui/chart";
import { OptionMenu } from "@/components/ui/menu";
import { Section } from "@/components/ui/page";
import { clip } from "@/lib/core/text";
import type { Report } from "@/lib/model/figures";

/** A line needs several points to say anything, and bars get thin when there are many. */
const MOST_BARS = 4;

const series = [
  {
    key: "claimedLevel",
    name: msg("Claimed"),
    meaning: msg("an agent called it done"),
    look: { stroke: "var(--color-warn)", fill: "var(--color-warn-soft)", strokeDasharray: "5 3" },
  },
  {
    key: "level",
    name: msg("Verified"),
    meaning: msg("proven by checks, or accepted by you"),
    look: { stroke: "var(--color-accent)", fill: "var(--color-accent)" },
  },
  {
    key: "plainLoopLevel",
    name: msg("Plain loop"),
    meaning: msg("its first “done” held, which is all that trusting the agent delivers"),
    look: { stroke: "var(--color-muted)", fill: "var(--color-hover)", strokeDasharray: "1.5 2" },
  },
];

const line = { strokeWidth: 2, dot: { r: 3, strokeDasharray: "0" }, isAnimationActive: false };
const bar = { maxBarSize: 56, minPointSize: 1, isAnimationActive: false };
const rounded = (level: unknown): number | string => (typeof level === "number" ? Math.round(level) : "");
const roundName = (round: unknown): string => t("Round {round}", { round: Number(round) });

function LevelAxes(rounds: ComponentProps<typeof XAxis>): ReactNode {
  return (
    <>
      <CartesianGrid {...grid} />
      <XAxis {...axis} dataKey="round" tickFormatter={roundName} {...rounds} />
      <YAxis {...axis} domain={[0, 100]} ticks={[0, 25, 50, 75, 100]} width={32} />
      <Tooltip {...tooltip} labelFormatter={roundName} />
    </>
  );
}

export function LevelChart({ reports }: { reports: Report[] }): ReactNode {
  const bars = reports.length <= MOST_BARS;
  return (
    <figure className="flex flex-1 flex-col gap-3 rounded-lg border p-4">
      <ComposedChart responsive data={reports} margin={{ top: 20, right: 8 }} barGap={4} className="h-60 w-full grow">
        <LevelAxes scale="band" minTickGap={16} />
        {series.map(({ key, name, look }) =>
          bars ? (
            <Bar key={key} dataKey={key} name={t(name)} {...look} {...bar}>
              <LabelList position="top" fill="var(--color-ink)" stroke="none" fontSize={11} formatter={rounded} />
            </Bar>
          ) : (
            <Line key={key} dataKey={key} name={t(name)} {...look} {...line} />
          ),
        )}
      </ComposedChart>
      <figcaption className="flex flex-col gap-1 text-muted text-xs">
        {series.map(({ key, name, meaning, look }) => (
          <p key={key} className="flex gap-2">
            <svg aria-hidden="true" width="20" height="16" className="shrink-0">
              {bars ? (
                <rect x="1" y="3" width="18" height="10" {...look} />
              ) : (
                <path d="M0 8h20" strokeWidth="2" {...look} />
              )}
            </svg>
            <span>
              {t.rich("<b>{name}:</b> {text}", {
                name: t(name),
                text: t(meaning),
                b: (text) => <b className="font-medium text-ink">{text}</b>,
              })}
            </span>
          </p>
        ))}
      </figcaption>
    </figure>
  );
}

const looks = [
  { stroke: "var(--color-accent)" },
  { stroke: "var(--color-warn)", strokeDasharray: "6 3" },
  { stroke: "var(--color-good)", strokeDasharray: "2 3" },
  { stroke: "var(--color-muted)", strokeDasharray: "8 3 2 3" },
];

export function Compare(): ReactNode {
  const { api } = useConnection();
  const own = useGoal().key;
  const [others, setOthers] = useState<string[]>([]);
  const goals = useAll("listGoals");
  const keys = [own, ...others];
  const reads = useQueries({
    queries: keys.map((goal) => ({
      queryKey: keyOf("getEfficiency", { goal }),
      queryFn: () => api("getEfficiency", { goal }),
    })),
  });
  if (goals.length < 2) return null;
  const figures = reads.map((read) => read.data);
  const points = Array.from({ length: Math.max(...figures.map((each) => each?.rounds ?? 1)) }, (_, index) => ({
    round: index + 1,
    ...Object.fromEntries(keys.map((key, place) => [key, figures[place]?.reports[index]?.level])),
  }));
  const offered = goals
    .filter(({ key }) => !keys.includes(key))
    .map(({ key, objective }) => [key, clip(objective, 60)]);
  const picker = (
    <OptionMenu
      wide
      label={t("Add a goal…")}
      options={Object.fromEntries(offered)}
      disabled={keys.length === looks.length || offered.length === 0}
      onChoose={(key) => setOthers([...others, key])}
    />
  );
  return (
    <Section title={t("Compare goals")} description={t("Verified level by round.")} actions={picker}>
      {others.length > 0 && (
        <figure className="flex flex-col gap-3 rounded-lg border p-4">
          <LineChart responsive data={points} margin={{ top: 8, right: 8 }} className="h-56 w-full">
            <LevelAxes padding={{ left: 32, right: 32 }} />
            {keys.map((key, place) => (
              <Line key={key} dataKey={key} {...looks[place]} {...line} />
            ))}
          </LineChart>
          <figcaption className="text-muted text-xs">
            {keys.map((key, place) => (
              <p key={key} className="flex min-h-7 items-center gap-2">
                <svg aria-hidden="true" width="24" height="16" className="shrink-0">
                  <path d="M0 8h24" strokeWidth="2" {...looks[place]} />
                </svg>
                <b className="truncate font-medium text-ink">{goals.find((goal) => goal.key === key)?.objective}</b>
                <span className="shrink-0">
                  {t("Index {index} in {count, plural, one {# round} other {# rounds}}", {
                    index: format.figure(figures[place]?.index ?? null),
                    count: figures[place]?.rounds ?? 1,
                  })}
                </span>
                {key !== own && (
                  <IconButton
                    label={t("Take it off the chart")}
                    icon={X}
                    onClick={() => setOthers(others.filter((other) => other !== key))}
                  />
                )}
              </p>
            ))}
          </figcaption>
        </figure>
      )}
    </Section>
  );
}
