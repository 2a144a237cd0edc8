"use client";

import { useQueries } from "@tanstack/react-query";
import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { CartesianGrid, Line, LineChart, Tooltip, XAxis, YAxis } from "recharts";
import { useConnection } from "@/components/data/connection";
import { keyOf, useRead } from "@/components/data/hooks";
import { useFormat, useT } from "@/components/language";
import { useGoal } from "@/components/shell/goal-frame";
import { IconButton } from "@/components/ui/button";
import { Select } from "@/components/ui/field";
import { Section } from "@/components/ui/page";
import { clip } from "@/lib/core/text";
import { axis, grid, tooltip } from "./chart-style";

const looks = [
  { stroke: "var(--color-accent)" },
  { stroke: "var(--color-warn)", strokeDasharray: "6 3" },
  { stroke: "var(--color-good)", strokeDasharray: "2 3" },
  { stroke: "var(--color-muted)", strokeDasharray: "8 3 2 3" },
];

export function Compare(): ReactNode {
  const t = useT();
  const format = useFormat();
  const { api } = useConnection();
  const own = useGoal().key;
  const [others, setOthers] = useState<string[]>([]);
  const goals = useRead("listGoals", { limit: 1000 }).data?.items ?? [];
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
  const picker = (
    <Select
      aria-label={t("Compare with")}
      value=""
      disabled={keys.length === looks.length}
      onChange={(event) => setOthers([...others, event.target.value])}
      className="w-44 shrink-0"
    >
      <option value="">{t("Add a goal…")}</option>
      {goals
        .filter(({ key }) => !keys.includes(key))
        .map(({ key, objective }) => (
          <option key={key} value={key}>
            {clip(objective, 60)}
          </option>
        ))}
    </Select>
  );
  return (
    <Section title={t("Compare goals")} description={t("Verified level by round.")} actions={picker}>
      {others.length > 0 && (
        <figure className="flex flex-col gap-3 rounded-lg border p-4">
          <LineChart responsive data={points} margin={{ top: 8, right: 8 }} className="h-56 w-full">
            <CartesianGrid {...grid} />
            <XAxis
              {...axis}
              dataKey="round"
              tickFormatter={(round) => t("Round {round}", { round: Number(round) })}
              padding={{ left: 32, right: 32 }}
            />
            <YAxis {...axis} domain={[0, 100]} ticks={[0, 25, 50, 75, 100]} width={32} />
            <Tooltip {...tooltip} labelFormatter={(round) => t("Round {round}", { round: Number(round) })} />
            {keys.map((key, place) => (
              <Line
                key={key}
                dataKey={key}
                {...looks[place]}
                strokeWidth={2}
                dot={{ r: 3, strokeDasharray: "0" }}
                isAnimationActive={false}
              />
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
