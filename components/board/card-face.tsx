"use client";

import { useDraggable } from "@dnd-kit/core";
import clsx from "clsx";
import {
  ChevronDown,
  ChevronsDown,
  ChevronsUp,
  ChevronUp,
  Circle,
  CircleCheck,
  FileLock2,
  RotateCcw,
} from "lucide-react";
import { memo, type ReactNode, useEffect } from "react";
import { GradeBadge, kindLooks, priorityName } from "@/components/card/labels";
import { Holder } from "@/components/card/lease";
import { ProofMarks } from "@/components/card/marks";
import { Next } from "@/components/card/wording";
import { useT } from "@/components/language";
import { type CardView, isSuperseded } from "@/lib/model/card";

interface FaceProps {
  card: CardView;
  /** It is open in the panel. */
  selected?: boolean;
  /** Given while cards are being selected. */
  ticked?: boolean;
}

export const CardFace = memo(function CardFace({ card, selected, ticked }: FaceProps): ReactNode {
  const t = useT();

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
            aria-label={t("{priority} priority", { priority: priorityName(card.priority, t) })}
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
      {card.lease && <Holder card={card} />}
      {(verdict || card.grade) && (
        <div className="flex flex-wrap items-center justify-between gap-1.5">
          {verdict && <ProofMarks rows={verdict.rows} />}
          <GradeBadge card={card} />
        </div>
      )}
      <p className={clsx("wrap-anywhere line-clamp-2 text-xs", card.column === "gated" ? "text-warn" : "text-muted")}>
        <Next card={card} />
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

interface Props extends FaceProps {
  refused: boolean;
  /** It is shown where the server has yet to put it. */
  moving: boolean;
  readOnly: boolean;
  onOpen: (key: string) => void;
  onTick: (key: string, range?: boolean) => void;
  children: ReactNode;
}

export function DraggableCard({
  card,
  selected,
  ticked,
  refused,
  moving,
  readOnly,
  onOpen,
  onTick,
  children,
}: Props): ReactNode {
  const t = useT();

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
        ticked !== undefined || shiftKey || ctrlKey || metaKey ? onTick(card.key, shiftKey) : onOpen(card.key)
      }
      onKeyDown={(event) => {
        if (event.key === "Enter" && !active) onOpen(card.key);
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
