"use client";

import type { ReactNode } from "react";
import { Bar, CartesianGrid, ComposedChart, LabelList, Line, Tooltip, XAxis, YAxis } from "recharts";
import { msg, useT } from "@/components/language";
import type { Report } from "@/lib/model/figures";
import { axis, grid, tooltip } from "./chart-style";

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

export function LevelChart({ reports }: { reports: Report[] }): ReactNode {
  const t = useT();
  const bars = reports.length <= MOST_BARS;
  return (
    <figure className="flex flex-1 flex-col gap-3 rounded-lg border p-4">
      <ComposedChart responsive data={reports} margin={{ top: 20, right: 8 }} barGap={4} className="h-60 w-full grow">
        <CartesianGrid {...grid} />
        <XAxis
          {...axis}
          dataKey="round"
          tickFormatter={(round) => t("Round {round}", { round: Number(round) })}
          scale="band"
          minTickGap={16}
        />
        <YAxis {...axis} domain={[0, 100]} ticks={[0, 25, 50, 75, 100]} width={32} />
        <Tooltip {...tooltip} labelFormatter={(round) => t("Round {round}", { round: Number(round) })} />
        {series.map(({ key, name, look }) =>
          bars ? (
            <Bar
              key={key}
              dataKey={key}
              name={t(name)}
              {...look}
              maxBarSize={56}
              minPointSize={1}
              isAnimationActive={false}
            >
              <LabelList
                position="top"
                fill="var(--color-ink)"
                stroke="none"
                fontSize={11}
                formatter={(level) => (typeof level === "number" ? Math.round(level) : "")}
              />
            </Bar>
          ) : (
            <Line
              key={key}
              dataKey={key}
              name={t(name)}
              {...look}
              strokeWidth={2}
              dot={{ r: 2.5, strokeDasharray: "0" }}
              isAnimationActive={false}
            />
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
