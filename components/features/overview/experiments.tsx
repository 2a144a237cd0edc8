import type { ReactNode } from "react";
import { CartesianGrid, Line, LineChart, Tooltip, XAxis, YAxis } from "recharts";
import { useRead } from "@/components/data/hooks";
import { CardLink } from "@/components/features/common/cards";
import { pageLanguage, t } from "@/components/language";
import { axis, grid, tooltip } from "@/components/ui/chart";
import { Disclosure } from "@/components/ui/disclosure";
import { Section } from "@/components/ui/page";
import { Loaded, Placeholder } from "@/components/ui/states";
import { limits } from "@/lib/core/limits";
import type { OutputOf } from "@/lib/operations";

type Experiment = OutputOf<"listExperiments">["items"][number];

const filled = { r: 4.5, fill: "var(--color-accent)", stroke: "var(--color-accent)" };
const hollow = { r: 4, fill: "var(--color-surface)", stroke: "var(--color-muted)", strokeWidth: 1.5 };

function MetricChart({ items }: { items: Experiment[] }): ReactNode {
  const language = pageLanguage();
  const figure = new Intl.NumberFormat(language, { maximumSignificantDigits: 5 });
  const tick = new Intl.NumberFormat(language, { notation: "compact", maximumSignificantDigits: 4 });
  const points = [
    { card: t("Start"), title: "", branch: items[0]?.base },
    ...items.map(({ card, title, base, value, landed }) => ({
      card,
      title,
      branch: landed ? value : base,
      [landed ? "landed" : "closed"]: value,
    })),
  ];
  const marks = { stroke: "none", activeDot: false, isAnimationActive: false };
  return (
    <figure className="flex flex-col gap-3 rounded-lg border p-4">
      <LineChart responsive data={points} margin={{ top: 8, right: 8 }} className="h-56 w-full">
        <CartesianGrid {...grid} />
        <XAxis {...axis} dataKey="card" padding={{ left: 24, right: 24 }} />
        <YAxis
          {...axis}
          domain={["auto", "auto"]}
          padding={{ top: 8, bottom: 12 }}
          width="auto"
          tickFormatter={(value) => tick.format(value)}
        />
        <Tooltip {...tooltip} labelFormatter={(card, [first]) => `${card} ${first?.payload.title ?? ""}`} />
        <Line
          dataKey="branch"
          name={t("On the goal's branch")}
          type="stepAfter"
          stroke="var(--color-accent)"
          strokeWidth={2}
          dot={false}
          isAnimationActive={false}
        />
        <Line dataKey="landed" name={t("Landed")} dot={filled} {...marks} />
        <Line dataKey="closed" name={t("Closed unlanded")} dot={hollow} {...marks} />
      </LineChart>
      <figcaption className="flex flex-wrap gap-x-4 text-muted text-xs">
        <span>
          <span className="text-accent">━</span> {t("On the goal's branch")}
        </span>
        <span>
          <span className="text-accent">●</span> {t("Landed")}
        </span>
        <span>○ {t("Closed unlanded")}</span>
      </figcaption>
      <Disclosure
        summary={t("{count, plural, one {# experiment} other {# experiments}}", { count: items.length })}
        defaultOpen={items.length <= 5}
      >
        <ol className="flex flex-col gap-1">
          {items.map(({ card, title, base, value, landed }) => (
            <li key={card} className="flex flex-wrap justify-between gap-x-4">
              <CardLink card={card} title={title} />
              <span className="text-muted tabular-nums">
                {figure.format(base)} → {figure.format(value)}
                {landed ? t(", landed") : t(", not landed")}
              </span>
            </li>
          ))}
        </ol>
      </Disclosure>
    </figure>
  );
}

export function Experiments({ goal, direction }: { goal: string; direction: "min" | "max" }): ReactNode {
  return (
    <Section
      title={t("Experiments")}
      description={
        direction === "min" ? t("The goal's metric. Lower is better.") : t("The goal's metric. Higher is better.")
      }
    >
      <Loaded read={useRead("listExperiments", { goal, limit: limits.page })}>
        {({ items }) =>
          items.length > 0 ? (
            <MetricChart items={items} />
          ) : (
            <Placeholder>
              {t("None has been measured yet. Add a card of the kind Experiment, and its result is charted here.")}
            </Placeholder>
          )
        }
      </Loaded>
    </Section>
  );
}
