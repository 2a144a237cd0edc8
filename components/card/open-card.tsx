"use client";

import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { ColumnIcon } from "@/components/board/column-icon";
import { useRead } from "@/components/data/hooks";
import { addressWith } from "@/components/ui/address";

function open(key: string | null): void {
  history.pushState(null, "", addressWith({ card: key }));
}

/** The card in the side panel. It lives in the address, so that it can be linked to and Back closes it. */
export function useOpenCard(): [key: string | null, open: (key: string | null) => void] {
  return [useSearchParams().get("card")?.toUpperCase() ?? null, open];
}

export function CardName({ cardKey }: { cardKey: string }): ReactNode {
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
    <button key={key} type="button" onClick={() => open(key)} className="block max-w-full rounded hover:underline">
      <CardName cardKey={key} />
    </button>
  ));
}
