import { ChevronRight, History, Undo2 } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { useRead } from "@/components/data/hooks";
import { CardLink } from "@/components/features/common/cards";
import { GradeBadge, Mark, rowTitle, statusLooks } from "@/components/features/common/labels";
import { DiffFile } from "@/components/features/diff/diff";
import { splitDiff } from "@/components/features/diff/diff-files";
import { Pictures } from "@/components/features/preview/pictures";
import { t } from "@/components/language";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { useClose } from "@/components/ui/dialog";
import { Disclosure } from "@/components/ui/disclosure";
import { Bullets } from "@/components/ui/page";
import { Loaded, Notice } from "@/components/ui/states";
import { hasChanged } from "@/lib/model/preview";
import type { OutputOf } from "@/lib/operations";
import type { GateView } from "@/lib/operations/replies";

type Review = NonNullable<GateView["review"]>;
type Delivered = Review["cards"][number];
type Change = OutputOf<"getDiff">;

const CARDS_STEP = 10;
const FILES_STEP = 50;
/** A change up to this size is laid open. A larger one is a list of files, so that the answer stays within reach. */
const OPEN = { files: 8, lines: 300 };

function Standing({ card }: { card: Delivered }): ReactNode {
  if (card.reverted) return <Badge icon={Undo2}>{t("Reverted")}</Badge>;
  if (card.grade) return <GradeBadge card={card} />;
  return (
    <Badge tone="warn" icon={History}>
      {card.column === "dropped" ? t("Dropped since") : t("Reopened since")}
    </Badge>
  );
}

function Finding({ row: { name, status, detail } }: { row: Delivered["rows"][number] }): ReactNode {
  return (
    <p className="flex gap-1.5 text-muted text-xs">
      <Mark status={status} className="mt-px size-3.5 shrink-0" />
      <span className="wrap-anywhere min-w-0">
        <b className="block font-medium text-ink">{rowTitle(name)}</b>
        <span className="sr-only"> {t(statusLooks[status].label)}</span> {detail}
      </span>
    </p>
  );
}

/** What did not pass is in view. What did is one press away. */
function CardRow({ card }: { card: Delivered }): ReactNode {
  const close = useClose();
  const passed = card.rows.filter(({ status }) => status === "passed");
  const unpassed = card.rows.filter(({ status }) => status !== "passed" && status !== "skipped");
  return (
    <li data-delivered={card.key} className="flex flex-col gap-1 px-3 py-2">
      <div className="flex items-start justify-between gap-3">
        {/* The card's panel would open behind the Deliver dialog. */}
        <span className="min-w-0" onClickCapture={({ target, currentTarget }) => target !== currentTarget && close()}>
          <CardLink card={card.key} title={card.title} />
        </span>
        <Standing card={card} />
      </div>
      {card.stale && <p className="wrap-anywhere text-muted text-xs">{card.stale}</p>}
      {unpassed.map((row) => (
        <Finding key={row.name} row={row} />
      ))}
      {card.pictures?.some(hasChanged) && <Pictures pictures={card.pictures} />}
      {passed.length > 0 && (
        <Disclosure summary={t("{count, plural, one {# check} other {# checks}} passed", { count: passed.length })}>
          <div className="flex flex-col gap-1 pl-4.5">
            {passed.map((row) => (
              <Finding key={row.name} row={row} />
            ))}
            {card.limits.length > 0 && (
              <>
                <p className="mt-1 font-medium text-xs">{t("What this proof does not cover")}</p>
                <Bullets lines={card.limits} className="text-muted text-xs" />
              </>
            )}
          </div>
        </Disclosure>
      )}
    </li>
  );
}

function Cards({ review: { cards, unvouched, otherCommits, openCards } }: { review: Review }): ReactNode {
  const [shown, setShown] = useState(CARDS_STEP);
  const doubtful = new Set(unvouched);
  const ordered = cards.toSorted((a, b) => Number(doubtful.has(b.key)) - Number(doubtful.has(a.key)));
  return (
    <section className="flex flex-col gap-2">
      <h4 className="font-medium">{t("{count, plural, one {# card} other {# cards}}", { count: cards.length })}</h4>
      {doubtful.size > 0 && (
        <Notice tone="warn">
          {t("{count, plural, one {# card is} other {# cards are}} neither proven nor accepted.", {
            count: doubtful.size,
          })}
        </Notice>
      )}
      {cards.length > 0 && (
        <ul className="divide-y rounded-md border">
          {ordered.slice(0, shown).map((card) => (
            <CardRow key={card.key} card={card} />
          ))}
        </ul>
      )}
      {cards.length > shown && (
        <Button size="sm" onClick={() => setShown(shown * 2)}>
          {t("Show more of the {count} cards", { count: cards.length })}
        </Button>
      )}
      {otherCommits > 0 && (
        <p className="text-muted text-xs">
          {t("The change also has {count, plural, one {# commit} other {# commits}} from no card.", {
            count: otherCommits,
          })}
        </p>
      )}
      {openCards > 0 && (
        <p className="text-muted text-xs">
          {t("{count, plural, one {# open card is} other {# open cards are}} not part of this.", { count: openCards })}
        </p>
      )}
    </section>
  );
}

function Lines({ added, removed }: { added: number; removed: number }): ReactNode {
  return (
    <span className="shrink-0 whitespace-nowrap font-mono font-normal text-xs">
      <span className="text-good">+{added}</span> <span className="text-bad">−{removed}</span>
    </span>
  );
}

function Patch({ change: { text, cut } }: { change: Change }): ReactNode {
  const files = useMemo(() => splitDiff(text), [text]);
  return (
    <>
      {cut && <Notice tone="warn">{t("This is only the first megabyte. Read the rest in git.")}</Notice>}
      {files.map((file) => (
        <DiffFile key={file.path} file={file} />
      ))}
    </>
  );
}

const unchanging = { staleTime: Number.POSITIVE_INFINITY };

function FoldedFile({ gate, file }: { gate: string; file: Change["files"][number] }): ReactNode {
  const [open, setOpen] = useState(false);
  const read = useRead("getDiff", { gate, path: file.path }, { ...unchanging, enabled: open });
  return (
    <li>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="group flex w-full items-center gap-1.5 px-2 py-1.5 text-left -outline-offset-2 hover:bg-sunken"
      >
        <ChevronRight aria-hidden className="size-3.5 shrink-0 text-faint group-aria-expanded:rotate-90" />
        <span className="wrap-anywhere flex-1 font-mono text-xs">{file.path}</span>
        <Lines {...file} />
      </button>
      {open && (
        <div className="flex flex-col gap-2 px-2 pb-2">
          <Loaded read={read}>{(change) => <Patch change={change} />}</Loaded>
        </div>
      )}
    </li>
  );
}

function Files({ gate, change }: { gate: string; change: Change }): ReactNode {
  const [shown, setShown] = useState(FILES_STEP);
  const { files } = change;
  const total = (side: "added" | "removed"): number => files.reduce((sum, file) => sum + file[side], 0);
  const [added, removed] = [total("added"), total("removed")];
  if (files.length === 0) return <p className="text-muted">{t("No file changed.")}</p>;
  return (
    <section className="flex flex-col gap-2">
      <h4 className="flex items-baseline gap-2 font-medium">
        {t("The change, in {count, plural, one {# file} other {# files}}", { count: files.length })}
        <Lines added={added} removed={removed} />
      </h4>
      {files.length <= OPEN.files && added + removed <= OPEN.lines && !change.cut ? (
        <Patch change={change} />
      ) : (
        <ul className="divide-y overflow-hidden rounded-md border">
          {files.slice(0, shown).map((file) => (
            <FoldedFile key={file.path} gate={gate} file={file} />
          ))}
        </ul>
      )}
      {files.length > shown && (
        <Button size="sm" onClick={() => setShown(shown * 2)}>
          {t("Show more of the {count} files", { count: files.length })}
        </Button>
      )}
    </section>
  );
}

/** All that a merge or a pull request would deliver: its cards as they stand now, and the one diff of them all. */
export function DeliveryReview({ gate, review }: { gate: string; review: Review }): ReactNode {
  return (
    <div className="flex flex-col gap-4">
      <Cards review={review} />
      <Loaded read={useRead("getDiff", { gate }, unchanging)}>
        {(change) => <Files gate={gate} change={change} />}
      </Loaded>
    </div>
  );
}
