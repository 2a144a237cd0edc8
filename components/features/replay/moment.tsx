import clsx from "clsx";
import { History, User, X } from "lucide-react";
import type { ReactNode } from "react";
import { EvidenceItems } from "@/components/features/card/evidence";
import { CardLink } from "@/components/features/common/cards";
import { columnName, GradeBadge, goalStatuses } from "@/components/features/common/labels";
import { format, t } from "@/components/language";
import { Badge } from "@/components/ui/badge";
import { Disclosure } from "@/components/ui/disclosure";
import { Bullets, Section } from "@/components/ui/page";
import { EmptyState } from "@/components/ui/states";
import type { OutputOf } from "@/lib/operations";
import type { Board, CardView, Step } from "@/lib/operations/replies";

export function WhatHappened({ step: { at, actor, byPerson, card, why } }: { step: Step }): ReactNode {
  return (
    <Section title={t("What happened")} description={`${format.dateTime(at)} · ${actor}`}>
      {byPerson && (
        <Badge tone="warn" icon={User} className="self-start">
          {t("A person stepped in")}
        </Badge>
      )}
      {card && <p className="font-medium text-muted text-xs">{t("On {card}", { card })}</p>}
      <Bullets lines={why} />
    </Section>
  );
}

export function PastGoal({ goal, figures }: OutputOf<"replayBoard">): ReactNode {
  const solved = t("level {level}, {solved} of {total} solved", {
    level: format.figure(figures.level),
    solved: figures.solved,
    total: figures.total,
  });
  const standing = [
    t("Revision {revision}", { revision: goal.revision }),
    t(goalStatuses[goal.status].label).toLowerCase(),
  ];
  const terms = [...goal.criteria.map(({ text }) => text), ...goal.constraints];
  return (
    <Section
      title={t("The goal then")}
      description={(figures.total > 0 ? [...standing, solved] : standing).join(" · ")}
    >
      <p className="wrap-anywhere max-h-32 overflow-y-auto whitespace-pre-wrap">{goal.objective}</p>
      {terms.length > 0 && (
        <Disclosure summary={t("Criteria and constraints")}>
          <Bullets lines={terms} className="text-muted" />
        </Disclosure>
      )}
    </Section>
  );
}

export function PastEvidence({ card }: { card?: CardView }): ReactNode {
  if (!card) {
    return (
      <Section title={t("Evidence then")}>
        <p className="text-muted">{t("Choose a card to see the evidence that it had.")}</p>
      </Section>
    );
  }
  return (
    <Section title={t("Evidence then")}>
      <div>
        <CardLink card={card.key} title={card.title} />
        <p className="wrap-anywhere text-muted text-xs">
          {t("In {column}. {why}", { column: columnName(card.column), why: card.stale ?? card.reason })}
        </p>
      </div>
      {card.evidence.length === 0 && <p className="text-faint">{t("It had none yet.")}</p>}
      <EvidenceItems past evidence={card.evidence} />
    </Section>
  );
}

function Marks({ card }: { card: CardView }): ReactNode {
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

interface PastBoardProps {
  board: Board;
  selected: string | null;
  onSelect: (card: string) => void;
}

/** The board of one moment. Nothing on it can be moved. */
export function PastBoard({ board, selected, onSelect }: PastBoardProps): ReactNode {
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
          aria-label={columnName(name)}
          className={clsx(
            "flex flex-col gap-1.5 rounded-lg bg-sunken p-1.5",
            count > 0 ? "md:min-w-36 md:max-w-72 md:flex-1 md:overflow-y-auto" : "shrink-0 max-md:hidden",
          )}
        >
          <h3 className={clsx("px-1 py-1 font-medium text-xs", count === 0 && "text-faint [writing-mode:vertical-rl]")}>
            {columnName(name)} <span className="text-faint">{count}</span>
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
