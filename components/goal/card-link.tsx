import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { goalKeyOf } from "@/lib/model/fields";

/** Opens the card's panel on its board. */
export function CardLink({ card, title }: { card: string; title?: string }): ReactNode {
  return (
    <Link href={`/goals/${goalKeyOf(card)}?card=${card}`} className="wrap-anywhere hover:underline">
      <span className="whitespace-nowrap font-medium text-accent">{card}</span>
      {title && ` ${title}`}
    </Link>
  );
}
