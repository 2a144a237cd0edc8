import { useDraggable, useDroppable } from "@dnd-kit/core";
import clsx from "clsx";
import {
  ChevronDown,
  ChevronsDown,
  ChevronsUp,
  ChevronUp,
  Circle,
  CircleCheck,
  FileLock2,
  Flag,
  RotateCcw,
} from "lucide-react";
import { Fragment, memo, type ReactNode, useEffect } from "react";
import { useMyRole } from "@/components/data/me";
import { LabelChips } from "@/components/features/common/card-labels";
import { Holder, openCard, useOpenCard } from "@/components/features/common/cards";
import { ColumnIcon, GradeBadge, kindLooks, ProofMarks, priorityName } from "@/components/features/common/labels";
import { PullBadge } from "@/components/features/delivery/pull-badge";
import { slotId, type Target } from "@/components/features/moves/moves";
import { t } from "@/components/language";
import { Disclosure } from "@/components/ui/disclosure";
import { type Column, isSuperseded } from "@/lib/core/columns";
import type { CardView } from "@/lib/operations/replies";
import type { Selection } from "./selection";

interface FaceProps {
  card: CardView;
  /** It is open in the panel. */
  selected?: boolean;
  /** Given while cards are being selected. */
  ticked?: boolean;
}

export const CardFace = memo(function CardFace({ card, selected, ticked }: FaceProps): ReactNode {
  const verdict = isSuperseded(card) ? null : card.verdict;
  const kind = kindLooks[card.kind];
  const Urgency = [ChevronsUp, ChevronUp, null, ChevronDown, ChevronsDown][card.priority];
  return (
    <div
      className={clsx(
        "flex flex-col gap-1.5 rounded-lg border p-2.5 shadow-card",
        ticked ? "bg-accent-soft" : "bg-raised",
        selected || ticked ? "border-accent" : "hover:border-line-strong",
      )}
    >
      <div className="flex items-center gap-1 whitespace-nowrap text-faint text-xs">
        <kind.icon role="img" aria-label={t(kind.label)} className="size-3 shrink-0" />
        <span className="flex-1 tabular-nums">{card.key}</span>
        {card.failures > 0 && card.column !== "done" && (
          <span
            title={t("{count, plural, one {# failed attempt} other {# failed attempts}}", { count: card.failures })}
            className="flex items-center gap-0.5 text-bad"
          >
            <RotateCcw role="img" aria-label={t("Failed attempts")} className="size-3" />
            {card.failures}
          </span>
        )}
        {Urgency && (
          <Urgency
            role="img"
            aria-label={t("{priority} priority", { priority: priorityName(card.priority) })}
            className="size-3.5"
          />
        )}
        {ticked && <CircleCheck role="img" aria-label={t("Selected")} className="size-3.5 text-accent" />}
        {ticked === false && <Circle aria-hidden className="size-3.5" />}
      </div>
      <p
        className={clsx(
          "wrap-anywhere line-clamp-3 font-medium leading-4.5",
          card.column === "dropped" && "text-muted",
        )}
      >
        {card.title}
      </p>
      {card.entrant && (
        <p className="flex gap-1 text-muted text-xs">
          <Flag aria-hidden className="mt-0.5 size-3 shrink-0" />
          <span className="wrap-anywhere">
            {t("{agent} for {card}", { agent: card.entrant, card: card.parent ?? "" })}
          </span>
        </p>
      )}
      <LabelChips labels={card.labels} />
      <PullBadge card={card} />
      {card.lease && <Holder card={card} />}
      {(verdict || card.grade) && (
        <div className="flex flex-wrap items-center justify-between gap-1.5">
          {verdict && <ProofMarks rows={verdict.rows} />}
          <GradeBadge card={card} />
        </div>
      )}
      <p className={clsx("wrap-anywhere line-clamp-2 text-xs", card.column === "gated" ? "text-warn" : "text-muted")}>
        {card.next}
      </p>
      {card.heldBack.length > 0 && (
        <p className="flex items-center gap-1 text-muted text-xs">
          <FileLock2 aria-hidden className="size-3.5 shrink-0" />
          {t("{count} held back", { count: card.heldBack.length })}
        </p>
      )}
    </div>
  );
});

interface DraggableCardProps extends FaceProps {
  refused: boolean;
  /** It is shown where the server has yet to put it. */
  moving: boolean;
  readOnly: boolean;
  onTick: (key: string, range?: boolean) => void;
  children: ReactNode;
}

function DraggableCard(props: DraggableCardProps): ReactNode {
  const { card, selected, ticked, refused, moving, readOnly, onTick, children } = props;
  const { setNodeRef, node, attributes, listeners, isDragging, active } = useDraggable({
    id: card.key,
    data: card,
    disabled: moving || readOnly,
    attributes: { roleDescription: t("draggable") },
  });
  useEffect(() => {
    if (selected) node.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [selected, node]);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: `attributes` gives it a button's role and a tab stop
    <div
      ref={setNodeRef}
      data-card={card.key}
      {...(readOnly ? { role: "button", tabIndex: 0 } : attributes)}
      {...listeners}
      onClick={({ shiftKey, ctrlKey, metaKey }) =>
        ticked !== undefined || shiftKey || ctrlKey || metaKey ? onTick(card.key, shiftKey) : openCard(card.key)
      }
      onKeyDown={(event) => {
        if (event.key === "Enter" && !active) openCard(card.key);
        else if (event.key === "x" && !active) onTick(card.key);
        else listeners?.onKeyDown?.(event);
      }}
      className={clsx(
        "relative shrink-0 cursor-pointer touch-manipulation select-none rounded-lg -outline-offset-1",
        isDragging && "opacity-40",
        refused && "animate-spring",
        // Painting cards that are out of sight is a third of a move's time. Slots need their true heights, though.
        !children && "*:[content-visibility:auto]",
        "*:[contain-intrinsic-block-size:auto_5rem]",
      )}
    >
      <CardFace card={card} selected={selected} ticked={ticked} />
      {children}
    </div>
  );
}

/** It lies over a card while one of its column is dragged, and shows where that one would go. */
function Slot({ card, side }: { card: CardView; side: "before" | "after" | null }): ReactNode {
  const target: Target = { column: card.column, beside: side ? { card, side } : undefined };
  const { setNodeRef, isOver } = useDroppable({ id: slotId(card), data: target });
  return (
    <div ref={setNodeRef} data-slot={card.key} data-over={isOver} className="absolute inset-x-0 -inset-y-0.75">
      {isOver && side && (
        <div className={clsx("absolute inset-x-0 h-0.5 rounded bg-accent", side === "before" ? "top-0" : "bottom-0")} />
      )}
    </div>
  );
}

/** A role card is folded under the card that it serves. One that serves the goal folds once it is closed, as does a race's entry. */
export function isFolded({ role, column, entrant }: CardView): boolean {
  if (entrant) return column === "dropped";
  return role !== null && column !== "gated" && (role.serves !== null || column === "done" || column === "dropped");
}

/** With `ofColumn` for a heading they are all of a column's, which is not to be taken for those of its last card. */
function Folded({ cards, ofColumn }: { cards: CardView["roleCards"]; ofColumn?: string }): ReactNode {
  if (cards.length === 0) return null;
  const open = cards.filter(({ column }) => column !== "done" && column !== "dropped").length;
  return (
    <div className={ofColumn ? "shrink-0 border-t pt-1.5 pl-1.5" : "shrink-0 pl-1.5"}>
      <Disclosure
        summary={
          ofColumn ??
          t("{count, plural, one {# role card} other {# role cards}}{open, plural, =0 {} other {, # open}}", {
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
            onClick={() => openCard(key)}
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

interface CardListProps {
  column: Column;
  cards: CardView[];
  /** The card that is being dragged, if it may be reordered. */
  reordering?: string;
  refused: string | null;
  selection: Selection;
}

export function CardList({ column, cards, reordering, refused, selection }: CardListProps): ReactNode {
  const openKey = useOpenCard();
  const readOnly = useMyRole() === "viewer";
  const shown = cards.filter((card) => !isFolded(card));
  const roles = cards.filter((card) => card.role && isFolded(card));
  const entries = cards.flatMap((card) =>
    card.entrant && isFolded(card)
      ? { ...card, title: t("{agent} for {card}", { agent: card.entrant, card: card.parent ?? "" }) }
      : [],
  );
  const origin = shown.findIndex(({ key }) => key === reordering);
  const ticked = new Set(selection.keys);
  return (
    <>
      {shown.map((card, index) => (
        <Fragment key={card.key}>
          <DraggableCard
            card={card}
            selected={card.key === openKey}
            ticked={selection.isOn ? ticked.has(card.key) : undefined}
            refused={card.key === refused}
            moving={card.column !== column}
            readOnly={readOnly}
            onTick={selection.toggle}
          >
            {origin >= 0 && !card.role && (
              <Slot card={card} side={index === origin ? null : index < origin ? "before" : "after"} />
            )}
          </DraggableCard>
          <Folded cards={card.roleCards} />
        </Fragment>
      ))}
      <Folded ofColumn={t("Role cards ({count})", { count: roles.length })} cards={roles} />
      <Folded ofColumn={t("Race entries ({count})", { count: entries.length })} cards={entries} />
    </>
  );
}
