import type { UseQueryResult } from "@tanstack/react-query";
import { FileDiff, RefreshCw, Server } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useRead } from "@/components/data/hooks";
import { t } from "@/components/language";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { EmptyState, Loaded, Notice } from "@/components/ui/states";
import type { OutputOf } from "@/lib/operations";
import type { CardView } from "@/lib/operations/replies";
import { useComments } from "./comments";
import { Files } from "./diff";

type Change = OutputOf<"getCardDiff">;

const POLL_MS = 1500;

/** Once it has landed, its proof has the diff. A turn that plans leaves none. */
export function hasChanges({ role, column, lease, work, lastAgent, planFirst, plan, parent }: CardView): boolean {
  if (role || column === "done") return false;
  if (work) return true;
  // A child may work under its parent's plan.
  const mayEdit = !planFirst || (plan ? plan.approvedBy !== null : parent !== null);
  if (lease) return mayEdit || lease.holderKind !== "agent";
  return lastAgent !== null && plan === null;
}

function Changes({ card, latest }: { card: CardView; latest: Change }): ReactNode {
  // Lines must not move under a comment that is being written.
  const isCommenting = Object.keys(useComments(card.key).drafts).length > 0;
  const [shown, setShown] = useState(latest);
  if (!isCommenting && shown !== latest) setShown(latest);
  const total = (side: "added" | "removed"): number => shown.files.reduce((sum, file) => sum + file[side], 0);
  const elsewhere = latest.worker && !latest.live && (
    <Notice icon={Server}>
      {t("Its turn runs on {worker}. This is its work as last saved.", { worker: latest.worker })}
    </Notice>
  );
  if (shown.files.length === 0 && !isCommenting) {
    return (
      <>
        {elsewhere}
        <EmptyState icon={FileDiff} title={t("No file has changed yet")}>
          {card.lease && !elsewhere && t("Each edit appears here as it is made.")}
        </EmptyState>
      </>
    );
  }
  return (
    <>
      <div className="flex min-h-7 flex-wrap items-center gap-2">
        <p className="font-medium">
          {t("{count, plural, one {# file} other {# files}}", { count: shown.files.length })}
        </p>
        <p className="flex-1 font-mono text-xs">
          <span className="text-good">+{total("added")}</span> <span className="text-bad">−{total("removed")}</span>
        </p>
        {shown.text !== latest.text ? (
          <Button size="sm" icon={RefreshCw} onClick={() => setShown(latest)}>
            {t("Show newer edits")}
          </Button>
        ) : (
          latest.live && <Badge tone="accent">{t("Following its edits")}</Badge>
        )}
      </div>
      {elsewhere}
      {shown.cut && <Notice tone="warn">{t("This is only the first megabyte. Read the rest in git.")}</Notice>}
      <Files card={card} text={shown.text} />
    </>
  );
}

/** No event tells of an edit, so it asks again while someone holds the card. */
export const useCardDiff = (card: string, isHeld: boolean): UseQueryResult<Change> =>
  useRead("getCardDiff", { card }, { refetchInterval: isHeld ? POLL_MS : undefined });

/** What the card has changed so far. */
export function LiveDiff({ card }: { card: CardView }): ReactNode {
  const read = useCardDiff(card.key, card.lease !== null);
  return (
    <div className="flex flex-1 flex-col gap-2 p-4">
      <Loaded read={read}>{(latest) => <Changes card={card} latest={latest} />}</Loaded>
    </div>
  );
}
