"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { Bot, Server, User } from "lucide-react";
import type { ReactNode } from "react";
import { useConnection } from "@/components/data/connection";
import { useT } from "@/components/language";
import { Button } from "@/components/ui/button";
import { Loaded } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import type { CardView } from "@/lib/model/card";
import type { EventView } from "@/lib/views/history";

const actorIcons = { person: User, agent: Bot, system: Server };

function Entry({ event: { actor, actorKind, at, text } }: { event: EventView }): ReactNode {
  const Icon = actorIcons[actorKind];
  return (
    <li className="flex flex-wrap gap-x-2.5">
      <Icon aria-hidden className="size-5 shrink-0 rounded-full bg-hover p-1 text-muted" />
      <p className="wrap-anywhere min-w-0 flex-1 whitespace-pre-wrap">{text}</p>
      <p className="text-faint text-xs leading-5 max-sm:w-full max-sm:pl-7.5 sm:max-w-2/5 sm:text-right">
        {actor} · <RelativeTime at={at} />
      </p>
    </li>
  );
}

export function History({ card }: { card: CardView }): ReactNode {
  const t = useT();
  const { api } = useConnection();
  const read = useInfiniteQuery({
    queryKey: ["cardHistory", card.key, "pages"],
    queryFn: ({ pageParam }) => api("cardHistory", { card: card.key, order: "desc", limit: 50, cursor: pageParam }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.nextCursor,
  });
  return (
    <Loaded read={read}>
      {({ pages }) => (
        <div className="flex flex-col gap-3 p-4">
          <ol className="flex flex-col gap-2.5">
            {pages.flatMap(({ items }) => items.map((event) => <Entry key={event.seq} event={event} />))}
          </ol>
          {read.hasNextPage && (
            <Button size="sm" busy={read.isFetchingNextPage} onClick={() => read.fetchNextPage()}>
              {t("Show earlier")}
            </Button>
          )}
        </div>
      )}
    </Loaded>
  );
}
