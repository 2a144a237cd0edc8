"use client";

import { useQuery } from "@tanstack/react-query";
import dynamic from "next/dynamic";
import { type ReactNode, useEffect, useState } from "react";
import { useConnection } from "@/components/data/connection";
import { useGoal, useRead } from "@/components/data/hooks";
import { CardLink } from "@/components/features/common/cards";
import { t } from "@/components/language";
import { Button, Link } from "@/components/ui/button";
import { Page, Section } from "@/components/ui/page";
import { Loaded, Placeholder } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import type { News as NewsView } from "@/lib/operations/replies";
import { NextActs, Proven, SameGoal } from "./answers";

// The charts' library is large, and most goals have no metric.
const Experiments = dynamic(async () => (await import("./experiments")).Experiments, { ssr: false });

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
              aria-label={t("Replay this moment: {text}", { text })}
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

/** A reload, or a look at another page, is the same visit. */
const VISIT_GAP_MS = 30 * 60_000;

/** The event after which the news of this visit begins. */
function startOfNews(storageKey: string): number {
  const [readTo = 0, since = 0, at = 0] = (localStorage.getItem(storageKey) ?? "").split(" ").map(Number);
  return (Date.now() - at < VISIT_GAP_MS ? since : readTo) || 0;
}

/** What happened between the last visit and this one. It is read once: the rest of the page is live. */
export function News(): ReactNode {
  const { api } = useConnection();
  const { key: goal, createdAt, seq } = useGoal();
  // Another data folder may have had a goal with the same key at this address.
  const storageKey = `loopboard:seen:${goal}:${createdAt}`;
  const [since, setSince] = useState(() => startOfNews(storageKey));
  const read = useQuery({
    queryKey: ["news", goal, since],
    queryFn: () => api("getOverview", { goal, since }),
    staleTime: Infinity,
    gcTime: 0,
  });
  const readTo = read.data?.seq ?? since;
  useEffect(() => {
    const remember = (): void => localStorage.setItem(storageKey, `${readTo} ${since} ${Date.now()}`);
    remember();
    // A page that has been open for an hour is reloaded within its visit too.
    window.addEventListener("pagehide", remember);
    return () => window.removeEventListener("pagehide", remember);
  }, [since, readTo, storageKey]);
  const news = read.data?.news;
  return (
    <Section
      title={since > 0 ? t("Since your last visit") : t("So far")}
      actions={
        news && (
          <div className="-my-1 flex gap-1">
            {seq > readTo && (
              <Button size="sm" variant="ghost" busy={read.isFetching} onClick={() => void read.refetch()}>
                {t("Show what is newer")}
              </Button>
            )}
            {(news.latest.length > 0 || summaryOf(news)) && (
              <Button size="sm" variant="ghost" onClick={() => setSince(readTo)}>
                {t("Mark as read")}
              </Button>
            )}
          </div>
        )
      }
    >
      <Loaded read={read}>{() => news && <Digest goal={goal} news={news} />}</Loaded>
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
