import clsx from "clsx";
import { Hourglass, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { useGoal, useRead } from "@/components/data/hooks";
import { format, msg, t } from "@/components/language";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Section } from "@/components/ui/page";
import { Loaded, Notice } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import type { Unknowns } from "@/lib/model/figures";
import type { Meter } from "@/lib/views/goal";
import { bounded } from "./amounts";

const labels = {
  turns: msg("Turns"),
  tokens: msg("Tokens"),
  costUsd: msg("Cost"),
  minutes: msg("Minutes"),
  rounds: msg("Rounds"),
};

type GaugeProps = Omit<Meter["totals"][number], "forecast"> & {
  forecast?: number | null;
  unknowns: Unknowns;
};

function Gauge({ unit, used, limit, forecast = null, unknowns }: GaugeProps): ReactNode {
  const show = unit === "costUsd" ? format.dollars : format.count;
  const share = (amount: number | null): string => `${Math.min(100, ((amount ?? 0) / (limit || 1)) * 100)}%`;
  const spent = limit !== null && used !== null && used >= limit;
  const ahead = forecast !== null && used !== null && forecast > used ? forecast : null;
  const over = ahead !== null && limit !== null && ahead > limit;
  const unknownTurns =
    unit === "costUsd" ? unknowns.turnsOfUnknownCost : unit === "tokens" ? unknowns.turnsOfUnknownTokens : 0;
  const amount = bounded(used, unknownTurns, show);
  return (
    <li aria-label={t(labels[unit])} className="flex flex-col gap-1.5">
      <p className="flex items-center gap-2">
        <span className="text-muted">{t(labels[unit])}</span>
        {spent && <Badge tone="warn">{t("At its limit")}</Badge>}
        <span className="ml-auto text-faint tabular-nums">
          <b className="font-medium text-ink">{amount}</b>
          {limit === null ? t(", no limit") : t(" of {limit}", { limit: show(limit) })}
        </span>
      </p>
      {limit !== null && (
        <div aria-hidden className="relative h-1.5 overflow-hidden rounded-full bg-hover">
          <div className="absolute h-full bg-accent/30" style={{ width: share(ahead) }} />
          <div className={clsx("absolute h-full", spent ? "bg-warn" : "bg-accent")} style={{ width: share(used) }} />
        </div>
      )}
      {ahead !== null && (
        <p className={clsx("flex items-center gap-1 text-xs", over ? "text-warn" : "text-faint")}>
          {over && <TriangleAlert aria-hidden className="size-3" />}
          {t("Forecast: {amount}", {
            amount: bounded(unit === "costUsd" || unit === "minutes" ? ahead : Math.ceil(ahead), unknownTurns, show),
          })}
          {over && t(", over the limit")}
        </p>
      )}
    </li>
  );
}

function basisOf({ closedCards, openCards }: Meter): string {
  if (openCards === 0) return t("No card is open, so there is nothing to forecast.");
  if (closedCards === 0) return t("A forecast appears once a card is closed.");
  return t(
    "The forecast takes {openCards, plural, one {# open card} other {# open cards}} at the average of {closedCards, plural, one {# closed one} other {# closed ones}}.",
    { openCards, closedCards },
  );
}

function Gauges({ meter }: { meter: Meter }): ReactNode {
  const { totals, window, turnsOfUnknownCost } = meter;
  const partial = turnsOfUnknownCost > 0;
  return (
    <div className="flex flex-1 flex-col gap-4 rounded-lg border p-4">
      <ul className="flex flex-col gap-3.5">
        {totals.map((gauge) => (
          <Gauge key={gauge.unit} {...gauge} unknowns={meter} />
        ))}
      </ul>
      {window && (
        <div className="flex flex-col gap-3 border-t pt-3">
          <h3 className="font-medium">
            {t("In the last {count, plural, one {# hour} other {# hours}}", { count: window.hours })}
          </h3>
          <ul className="flex flex-col gap-3.5">
            {window.gauges.map((gauge) => (
              <Gauge key={gauge.unit} {...gauge} unknowns={meter} />
            ))}
          </ul>
          {window.opensAt && (
            <Notice tone="warn" icon={Hourglass}>
              {t.rich("The window is full. Work resumes {when}.", { when: <RelativeTime at={window.opensAt} /> })}
            </Notice>
          )}
        </div>
      )}
      <p className="mt-auto text-faint text-xs">
        {basisOf(meter)}{" "}
        {partial && t("{count, plural, one {# turn} other {# turns}} reported no cost.", { count: turnsOfUnknownCost })}
      </p>
    </div>
  );
}

export function SpendMeter(): ReactNode {
  const { key } = useGoal();
  return (
    <Section
      title={t("Spend")}
      description={t("Against the goal's quota.")}
      actions={
        <ButtonLink size="sm" variant="ghost" href={`/goals/${key}/settings#quota`}>
          {t("Change quota")}
        </ButtonLink>
      }
    >
      <Loaded read={useRead("getSpend", { goal: key })}>{(meter) => <Gauges meter={meter} />}</Loaded>
    </Section>
  );
}
