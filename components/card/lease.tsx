"use client";

import { useQuery } from "@tanstack/react-query";
import { Bot, Timer, User } from "lucide-react";
import type { ReactNode } from "react";
import { useConnection } from "@/components/data/connection";
import { useMyName } from "@/components/data/me";
import { type T, useT } from "@/components/language";
import { useNow } from "@/components/ui/time";
import type { CardView } from "@/lib/model/card";

function clock(seconds: number, t: T): string {
  if (seconds >= 3600)
    return t("{hours} h {minutes} min", {
      hours: Math.floor(seconds / 3600),
      minutes: Math.floor((seconds % 3600) / 60),
    });
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

function Countdown({ card, until, polls }: { card: string; until: string; polls: boolean }): ReactNode {
  const t = useT();
  const { api } = useConnection();
  // A heartbeat is no event, so a renewal is learnt only by asking.
  const { data: renewed } = useQuery({
    queryKey: ["lease", card, until],
    queryFn: async () => (await api("getCard", { card })).lease?.expiresAt ?? until,
    enabled: polls,
    refetchInterval: 10_000,
  });
  const end = Date.parse(renewed ?? until);
  const seconds = Math.max(0, Math.floor((end - useNow(1000)) / 1000));
  return (
    <span
      role="timer"
      title={t("Time left on its lease")}
      className="flex shrink-0 items-center gap-0.5 text-muted tabular-nums"
    >
      <Timer aria-hidden className="size-3" />
      {clock(seconds, t)}
    </span>
  );
}

export function Holder({ card: { key, lease } }: { card: CardView }): ReactNode {
  const t = useT();
  const me = useMyName();
  if (!lease) return null;
  const byPerson = lease.holderKind === "person";
  const Icon = byPerson ? User : Bot;
  return (
    <span className="flex min-w-0 flex-wrap items-center justify-between gap-x-2 gap-y-1 text-xs">
      <span className="flex min-w-0 items-center gap-1 font-medium text-accent">
        <Icon aria-hidden className="size-3.5 shrink-0" />
        <span className="truncate">{byPerson && lease.holder === me ? t("You") : lease.holder}</span>
      </span>
      {lease.expiresAt && <Countdown card={key} until={lease.expiresAt} polls={!lease.dispatched} />}
    </span>
  );
}
