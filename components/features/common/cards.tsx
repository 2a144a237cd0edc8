import { useQuery } from "@tanstack/react-query";
import { Bot, Timer, User, X } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { useConnection } from "@/components/data/connection";
import { useGoal, useRead } from "@/components/data/hooks";
import { useMyName } from "@/components/data/me";
import { t } from "@/components/language";
import { addressWith } from "@/components/ui/browser";
import { IconButton, Link } from "@/components/ui/button";
import { Input } from "@/components/ui/field";
import { useNow } from "@/components/ui/time";
import { goalKeyOf } from "@/lib/core/columns";
import { messageOf } from "@/lib/core/text";
import type { CardView } from "@/lib/operations/replies";
import { ColumnIcon } from "./labels";

export function openCard(key: string | null): void {
  history.pushState(null, "", addressWith({ card: key }));
}

/** The card in the side panel. It lives in the address, so that it can be linked to and Back closes it. */
export const useOpenCard = (): string | null => useSearchParams().get("card")?.toUpperCase() ?? null;

function CardName({ cardKey }: { cardKey: string }): ReactNode {
  const { data: card } = useRead("getCard", { card: cardKey });
  return (
    <span className="flex min-w-0 items-center gap-1.5">
      {card && <ColumnIcon column={card.column} />}
      <span className="shrink-0 text-faint">{cardKey}</span>
      <span className="truncate">{card?.title}</span>
    </span>
  );
}

export function CardLinks({ keys }: { keys: string[] }): ReactNode {
  return keys.map((key) => (
    <button key={key} type="button" onClick={() => openCard(key)} className="block max-w-full rounded hover:underline">
      <CardName cardKey={key} />
    </button>
  ));
}

/** Opens the card's panel on its board. */
export function CardLink({ card, title }: { card: string; title?: string }): ReactNode {
  return (
    <Link href={`/goals/${goalKeyOf(card)}?card=${card}`} className="wrap-anywhere hover:underline">
      <span className="whitespace-nowrap font-medium text-accent">{card}</span>
      {title && ` ${title}`}
    </Link>
  );
}

function clock(seconds: number): string {
  if (seconds >= 3600)
    return t("{hours} h {minutes} min", {
      hours: Math.floor(seconds / 3600),
      minutes: Math.floor((seconds % 3600) / 60),
    });
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

function Countdown({ card, until, polls }: { card: string; until: string; polls: boolean }): ReactNode {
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
      {clock(seconds)}
    </span>
  );
}

export function Holder({ card: { key, lease } }: { card: CardView }): ReactNode {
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

export const isKey = (key: string, typed: string): boolean => key === typed.normalize("NFKC").trim().toUpperCase();

export function MoreMatches(): ReactNode {
  return <p className="px-1.5 py-1 text-faint text-xs">{t("More cards match. Type more words to narrow them.")}</p>;
}

const SHOWN = 6;

interface CardPickerProps {
  value: string[];
  onChange: (keys: string[]) => void;
  except?: string;
}

/** Picks cards by their titles. Enter takes the first match. */
export function CardPicker({ value, onChange, except }: CardPickerProps): ReactNode {
  const goal = useGoal().key;
  const [search, setSearch] = useState<string | null>(null);
  const wanted = { goal, search: search ?? "", limit: 100 };
  const found = useRead("listCards", wanted, { enabled: search !== null, keepPrevious: true });
  const offered = (found.data?.items.toReversed() ?? []).filter(
    ({ key, column }) => key !== except && !value.includes(key) && column !== "dropped",
  );
  // A whole key means that card alone, and no card that mentions it.
  const named = found.data?.items.find(({ key }) => isKey(key, search ?? ""));
  const matches = (named ? offered.filter((card) => card === named) : offered).slice(0, SHOWN);
  const hasMore = !named && (offered.length > SHOWN || !!found.data?.nextCursor);

  function pick(key: string): void {
    onChange([...value, key]);
    setSearch(null);
  }

  // Enter may come before the matches of what was typed.
  const [entered, setEntered] = useState(false);
  const pickFirst = useEffectEvent(() => {
    setEntered(false);
    if (matches[0]) pick(matches[0].key);
  });
  const isAnswered = found.isSuccess && !found.isPlaceholderData;
  useEffect(() => void (entered && isAnswered && pickFirst()), [entered, isAnswered]);

  return (
    <div className="flex flex-col gap-1">
      {value.map((key) => (
        <div key={key} className="flex items-center justify-between rounded-md border bg-sunken pl-2.5">
          <CardName cardKey={key} />
          <IconButton
            label={t("Remove {name}", { name: key })}
            icon={X}
            onClick={() => onChange(value.filter((other) => other !== key))}
          />
        </div>
      ))}
      <Input
        placeholder={t("Search cards by title")}
        value={search ?? ""}
        onClick={() => setSearch(search ?? "")}
        onChange={(event) => {
          setEntered(false);
          setSearch(event.target.value);
        }}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || search === null) return;
          event.preventDefault();
          setEntered(true);
        }}
      />
      {search !== null && (
        <div className="rounded-md border p-1">
          {matches.map(({ key, title }) => (
            <button
              key={key}
              type="button"
              onClick={() => pick(key)}
              className="block w-full truncate rounded px-1.5 py-1 text-left hover:bg-hover"
            >
              <span className="text-faint">{key}</span> {title}
            </button>
          ))}
          {hasMore && <MoreMatches />}
          {matches.length === 0 && (
            <p className="px-1.5 py-1 text-faint">
              {found.error ? messageOf(found.error) : found.data ? t("No card matches.") : t("Loading…")}
            </p>
          )}
        </div>
      )}
    </div>
  );
}
