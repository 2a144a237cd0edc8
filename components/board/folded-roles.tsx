import type { ReactNode } from "react";
import { useT } from "@/components/language";
import { Disclosure } from "@/components/ui/disclosure";
import type { CardView } from "@/lib/model/card";
import { ColumnIcon } from "./column-icon";

/** A role card is folded under the card that it serves. One that serves the goal folds once it is closed. */
export function isFolded({ role, column }: CardView): boolean {
  return role !== null && column !== "gated" && (role.serves !== null || column === "done" || column === "dropped");
}

export function FoldedRoles({
  cards,
  onOpen,
  ofColumn,
}: {
  /** All of a column's, which is not to be taken for those of its last card. */
  ofColumn?: boolean;
  cards: CardView["roleCards"];
  onOpen: (key: string) => void;
}): ReactNode {
  const t = useT();
  if (cards.length === 0) return null;
  const open = cards.filter(({ column }) => column !== "done" && column !== "dropped").length;
  return (
    <div className={ofColumn ? "shrink-0 border-t pt-1.5 pl-1.5" : "shrink-0 pl-1.5"}>
      <Disclosure
        summary={
          ofColumn
            ? t("All role cards ({count})", { count: cards.length })
            : t("{count, plural, one {# role card} other {# role cards}}{open, plural, =0 {} other {, # open}}", {
                count: cards.length,
                open,
              })
        }
      >
        {cards.map(({ key, title, column }) => (
          <button
            key={key}
            type="button"
            title={title}
            onClick={() => onOpen(key)}
            className="flex w-full items-center gap-1.5 rounded px-1 py-0.5 text-left text-muted text-xs hover:bg-hover"
          >
            <ColumnIcon column={column} />
            <span className="truncate">{title}</span>
          </button>
        ))}
      </Disclosure>
    </div>
  );
}
