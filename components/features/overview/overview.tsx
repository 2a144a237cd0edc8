"use client";

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { CartesianGrid, Line, LineChart, Tooltip, XAxis, YAxis } from "recharts";
import { useConnection } from "@/components/data/connection";
import { useGoal, useRead } from "@/components/data/hooks";
import { CardLink } from "@/components/features/common/cards";
import { pageLanguage, t } from "@/components/language";
import { Button, Link } from "@/components/ui/button";
import { axis, grid, tooltip } from "@/components/ui/chart";
import { Disclosure } from "@/components/ui/disclosure";
import { Page, Section } from "@/components/ui/page";
import { Loaded, Placeholder } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import { limits } from "@/lib/core/limits";
import type { OutputOf } from "@/lib/operations";
import type { News as NewsView } from "@/lib/operations/replies";
import { NextActs, Proven, SameGoal } from "./answers";

const FIRST_SHOWN = 5;

function summaryOf({ turns, done, failed, dropped, asked }: NewsView): string {
  const parts = [
    turns > 0 && t("{count, plural, one {# turn} other {# turns}} taken", { count: turns }),
    done > 0 && t("{count, plural, one {# card} other {# cards}} done", { count: done }),
    failed > 0 && t("{count, plural, one {# failed attempt} other {# failed attempts}}", { count: failed }),
    dropped > 0 && t("{count, plural, one {# card} other {# cards}} dropped", { count: dropped }),
    asked > 0 && t("{count, plural, one {# question} other {# questions}} asked", { count: asked }),
  ];
  return parts.filter(Boolean).join(" · ");
}

function Digest({ goal, news }: { goal: string; news: NewsView }): ReactNode {
  const [all, setAll] = useState(false);
  const summary = summaryOf(news);
  if (!summary && news.latest.length === 0) return <Placeholder>{t("Nothing new.")}</Placeholder>;
  return (
    <div className="flex flex-col gap-2 rounded-lg border px-4 py-3">
      {summary && <p className="font-medium">{summary}</p>}
      <ol className="flex flex-col gap-1">
        {news.latest.slice(0, all ? undefined : FIRST_SHOWN).map(({ seq, at, card, text }) => (
          <li key={seq} className="flex items-baseline gap-3">
            <p className="wrap-anywhere line-clamp-2 min-w-0 flex-1 text-muted">
              {card && <CardLink card={card} />} {text}
            </p>
            <Link
              href={`/goals/${goal}/replay?seq=${seq}`}
              aria-label={t("Replay this moment: {text}", { text: text })}
              className="shrink-0 text-faint text-xs hover:underline"
            >
              <RelativeTime at={at} />
            </Link>
          </li>
        ))}
      </ol>
      {!all && news.latest.length > FIRST_SHOWN && (
        <Button size="sm" variant="ghost" className="-ml-2 self-start" onClick={() => setAll(true)}>
          {t("Show {count} earlier", { count: news.latest.length - FIRST_SHOWN })}
        </Button>
      )}
    </div>
  );
}

/** What happened between the last visit and this one. It is read once: the rest of the page is live. */
export function News(): ReactNode {
  const { api } = useConnection();
  const { key: goal, createdAt, seq } = useGoal();
  // Another data folder may have had a goal with the same key at this address.
  const storageKey = `loopboard:seen:${goal}:${createdAt}`;
  const [since] = useState(() => Number(localStorage.getItem(storageKey)) || 0);
  const read = useQuery({
    queryKey: ["news", goal, since],
    queryFn: () => api("getOverview", { goal, since }),
    staleTime: Infinity,
    gcTime: 0,
  });
  const readTo = read.data?.seq;
  useEffect(() => {
    if (readTo) localStorage.setItem(storageKey, String(readTo));
  }, [readTo, storageKey]);
  return (
    <Section
      title={since > 0 ? t("Since your last visit") : t("So far")}
      actions={
        readTo !== undefined &&
        seq > readTo && (
          <Button
            size="sm"
            variant="ghost"
            className="-my-1"
            busy={read.isFetching}
            onClick={() => void read.refetch()}
          >
            {t("Show what is newer")}
          </Button>
        )
      }
    >
      <Loaded read={read}>{({ news }) => news && <Digest goal={goal} news={news} />}</Loaded>
    </Section>
  );
}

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

function Experiments({ goal, direction }: { goal: string; direction: "min" | "max" }): ReactNode {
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

export function Overview(): ReactNode {
  const { key, objective, checks, openGates } = useGoal();
  return (
    <Page wide>
      <News />
      <Loaded read={useRead("getOverview", { goal: key })}>
        {({ sameGoal, proof, next }) => (
          <div className="grid gap-x-3 gap-y-6 md:grid-cols-3">
            <SameGoal {...sameGoal} objective={objective} />
            <Proven proof={proof} />
            <NextActs {...next} questions={openGates} />
          </div>
        )}
      </Loaded>
      {checks.metric && <Experiments goal={key} direction={checks.metric.direction} />}
    </Page>
  );
}
