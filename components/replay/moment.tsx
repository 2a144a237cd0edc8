import clsx from "clsx";
import { Eye, MessageSquareDashed, User } from "lucide-react";
import type { ReactNode } from "react";
import { columnName } from "@/components/board/column-icon";
import { CardLink } from "@/components/goal/card-link";
import { useFormat, useT } from "@/components/language";
import { goalStatuses } from "@/components/shell/goal-frame";
import { Badge } from "@/components/ui/badge";
import { CodeBlock, Commit } from "@/components/ui/code";
import { Disclosure } from "@/components/ui/disclosure";
import { Section } from "@/components/ui/page";
import type { CardView, Evidence } from "@/lib/model/card";
import type { OutputOf } from "@/lib/operations";
import type { Step } from "@/lib/views/history";

export function WhatHappened({ step: { at, actor, byPerson, card, why } }: { step: Step }): ReactNode {
  const t = useT();
  const format = useFormat();
  return (
    <Section title={t("What happened")} description={`${format.dateTime(at)} · ${actor}`}>
      {byPerson && (
        <Badge tone="warn" icon={User} className="self-start">
          {t("A person stepped in")}
        </Badge>
      )}
      {card && <p className="font-medium text-muted text-xs">{t("On {card}", { card })}</p>}
      <ol className="wrap-anywhere flex list-disc flex-col gap-1 pl-4 marker:text-faint">
        {[...new Set(why)].map((reason) => (
          <li key={reason}>{reason}</li>
        ))}
      </ol>
    </Section>
  );
}

export function PastGoal({ goal, figures }: OutputOf<"replayBoard">): ReactNode {
  const t = useT();
  const format = useFormat();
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
          <ul className="wrap-anywhere list-disc pl-4 text-muted marker:text-faint">
            {[...new Set(terms)].map((term) => (
              <li key={term}>{term}</li>
            ))}
          </ul>
        </Disclosure>
      )}
    </Section>
  );
}

function Item({ kind, text, by, commit, revision, stale, command, exitCode, output }: Evidence): ReactNode {
  const t = useT();
  const observed = kind === "observed";
  const Icon = observed ? Eye : MessageSquareDashed;
  return (
    <li
      className={clsx(
        "flex flex-col gap-1 rounded-md border px-2.5 py-2",
        !observed && "border-line-strong border-dashed",
      )}
    >
      <p className="flex flex-wrap items-center gap-x-1.5 text-faint text-xs">
        <Icon aria-hidden className="size-3" />
        {observed ? t("Observed") : t("Claimed by {name}", { name: by })} · {t("revision {revision}", { revision })}
        {commit && <Commit id={commit} />}
        {exitCode !== undefined && (
          <Badge tone={exitCode === 0 ? "good" : "bad"}>
            {exitCode === null ? t("Killed") : t("Exit {code}", { code: exitCode })}
          </Badge>
        )}
        {stale && <Badge tone="warn">{t("Stale")}</Badge>}
      </p>
      <p className={clsx("wrap-anywhere", !observed && "text-muted italic")}>{text}</p>
      {command && (
        <Disclosure summary={t("Command and output")}>
          <CodeBlock text={`$ ${command}\n${output ?? ""}`} />
        </Disclosure>
      )}
    </li>
  );
}

export function PastEvidence({ card }: { card?: CardView }): ReactNode {
  const t = useT();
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
          {t("In {column}. {why}", { column: columnName(card.column, t), why: card.stale ?? card.reason })}
        </p>
      </div>
      {card.evidence.length === 0 && <p className="text-faint">{t("It had none yet.")}</p>}
      <ul className="flex flex-col gap-1.5">
        {card.evidence
          .map((item, place) => ({ item, id: `${card.key}/${place}` }))
          .toReversed()
          .map(({ item, id }) => (
            <Item key={id} {...item} />
          ))}
      </ul>
    </Section>
  );
}
