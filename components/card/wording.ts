import { useMyName } from "@/components/data/me";
import { type Say, useSay, useT } from "@/components/language";
import type { CardView } from "@/lib/card/card";

/** The server names a role card. Any other title is its author's. */
export function titleOf({ role, title }: CardView, say: Say): string {
  return role ? say(title) : title;
}

/** What happens next. Every open page is sent the same card, so only the page can tell its holder "you". */
export function useNext({ column, lease, next }: CardView): string {
  const t = useT();
  const say = useSay();
  const me = useMyName();
  if (column !== "running" || lease?.holderKind !== "person") return say(next);
  return lease.holder === me ? t("You are working on it") : t("{name} is working", { name: lease.holder });
}
