import type { ReactNode } from "react";
import { CardLink } from "@/components/goal/card-link";
import { useT } from "@/components/language";
import type { Overview } from "@/lib/views/overview";

export function CardList({ count, cards, notes }: Overview["proof"]["fresh"] & { notes?: boolean }): ReactNode {
  const t = useT();
  return (
    <ul className="flex max-h-52 flex-col gap-1.5 overflow-y-auto">
      {cards.map(({ key, title, note }) => (
        <li key={key}>
          <CardLink card={key} title={title} />
          {notes && <p className="wrap-anywhere line-clamp-2 text-faint text-xs">{note}</p>}
        </li>
      ))}
      {count > cards.length && <li className="text-faint">{t("and {count} more", { count: count - cards.length })}</li>}
    </ul>
  );
}
