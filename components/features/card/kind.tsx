import type { ReactNode } from "react";
import { useWrite } from "@/components/data/hooks";
import { UnlessViewer } from "@/components/data/me";
import { kindLooks } from "@/components/features/common/labels";
import { t } from "@/components/language";
import { Button } from "@/components/ui/button";
import type { CardView } from "@/lib/operations/replies";

/** A work card's kind. A task that has not been judged yet becomes a chore in one click. */
export function Kind({ card }: { card: CardView }): ReactNode {
  const edit = useWrite("editCard");
  const isOpen = card.kind === "task" && ["backlog", "ready", "running"].includes(card.column);
  return (
    <span className="flex flex-wrap items-center gap-x-2">
      {t(kindLooks[card.kind].label)}
      {isOpen && (
        <UnlessViewer>
          <Button
            size="sm"
            variant="ghost"
            className="-my-1 touch:-my-3 text-accent"
            title={t("A chore changes no behaviour, so it needs no failing test.")}
            disabled={edit.isPending}
            onClick={() => edit.mutate({ card: card.key, kind: "chore" })}
          >
            {t("Make it a chore")}
          </Button>
        </UnlessViewer>
      )}
    </span>
  );
}
