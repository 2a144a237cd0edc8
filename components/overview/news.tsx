"use client";

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { useConnection } from "@/components/data/connection";
import { CardLink } from "@/components/goal/card-link";
import { type T, useT } from "@/components/language";
import { useGoal } from "@/components/shell/goal-frame";
import { Button } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Section } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import type { News as NewsView } from "@/lib/views/history";

const FIRST_SHOWN = 5;

function summaryOf({ turns, done, failed, dropped, asked }: NewsView, t: T): string {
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
  const t = useT();
  const [all, setAll] = useState(false);
  const summary = summaryOf(news, t);
  if (!summary && news.latest.length === 0)
    return <p className="rounded-lg border px-4 py-3 text-muted">{t("Nothing new.")}</p>;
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
  const t = useT();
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
