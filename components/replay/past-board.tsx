import clsx from "clsx";
import { History, X } from "lucide-react";
import type { ReactNode } from "react";
import { columnName } from "@/components/board/column-icon";
import { GradeBadge } from "@/components/card/labels";
import { useT } from "@/components/language";
import { Badge } from "@/components/ui/badge";
import { EmptyState } from "@/components/ui/states";
import type { CardView } from "@/lib/model/card";
import type { Board } from "@/lib/views/board";

function Marks({ card }: { card: CardView }): ReactNode {
  const t = useT();
  const { grade, failures, lease } = card;
  return (
    <span className="mt-1.5 flex flex-wrap items-center gap-1 empty:hidden">
      <GradeBadge card={card} />
      {failures > 0 && !grade && (
        <Badge tone="bad" icon={X}>
          {t("{count} failed", { count: failures })}
        </Badge>
      )}
      {lease && <span className="truncate text-muted text-xs">{lease.holder}</span>}
    </span>
  );
}

interface Props {
  board: Board;
  selected: string | null;
  onSelect: (card: string) => void;
}

/** The board of one moment. Nothing on it can be moved. */
export function PastBoard({ board, selected, onSelect }: Props): ReactNode {
  const t = useT();
  if (board.columns.every(({ count }) => count === 0)) {
    return (
      <EmptyState icon={History} title={t("The board was empty")}>
        {t("No card had been filed at this step.")}
      </EmptyState>
    );
  }
  return (
    <div className="flex flex-col gap-1.5 md:h-full md:flex-row">
      {board.columns.map(({ name, count, cards }) => (
        <section
          key={name}
          data-column={name}
          aria-label={columnName(name, t)}
          className={clsx(
            "flex flex-col gap-1.5 rounded-lg bg-sunken p-1.5",
            count > 0 ? "md:min-w-36 md:max-w-72 md:flex-1 md:overflow-y-auto" : "shrink-0 max-md:hidden",
          )}
        >
          <h3 className={clsx("px-1 py-1 font-medium text-xs", count === 0 && "text-faint [writing-mode:vertical-rl]")}>
            {columnName(name, t)} <span className="text-faint">{count}</span>
          </h3>
          {cards.map((card) => (
            <button
              key={card.key}
              type="button"
              data-card={card.key}
              aria-pressed={card.key === selected}
              onClick={() => onSelect(card.key)}
              className="rounded-md border bg-raised px-2.5 py-2 text-left shadow-card hover:border-line-strong aria-pressed:border-accent aria-pressed:ring-1 aria-pressed:ring-accent"
            >
              <span className="block text-faint text-xs">{card.key}</span>
              <span className="wrap-anywhere line-clamp-3 font-medium">{card.title}</span>
              <Marks card={card} />
            </button>
          ))}
          {count > cards.length && (
            <p className="px-1 text-faint text-xs">{t("and {count} more", { count: count - cards.length })}</p>
          )}
        </section>
      ))}
    </div>
  );
}
