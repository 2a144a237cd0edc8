import type { ReactNode } from "react";
import { useMyName } from "@/components/data/me";
import { useT } from "@/components/language";
import type { CardView } from "@/lib/model/card";

/** Every open page is sent the same card, so only the page can tell its holder "you". */
function HeldBy({ person }: { person: string }): ReactNode {
  const t = useT();
  return useMyName() === person ? t("You are working on it") : t("{name} is working", { name: person });
}

export function Next({ card: { column, lease, next } }: { card: CardView }): ReactNode {
  return column === "running" && lease?.holderKind === "person" ? <HeldBy person={lease.holder} /> : next;
}
