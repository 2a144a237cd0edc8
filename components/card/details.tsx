"use client";

import type { ReactNode } from "react";
import { useMyName } from "@/components/data/me";
import { type T, useT } from "@/components/language";
import { roleName } from "@/components/loop/names";
import { useGoal } from "@/components/shell/goal-frame";
import { Code, CodeBlock, Commit } from "@/components/ui/code";
import { Section } from "@/components/ui/page";
import { RelativeTime } from "@/components/ui/time";
import type { CardView } from "@/lib/model/card";
import type { Continuation } from "@/lib/model/inputs";
import { Attempts } from "./attempts";
import { Claimed, EvidenceList } from "./evidence";
import { Facts } from "./facts";
import { HeldBack } from "./held-back";
import { BodyInPlace } from "./in-place";
import { kindLooks, priorityName } from "./labels";
import { CardLinks } from "./open-card";
import { OpenQuestions } from "./questions";
import { RoleResult } from "./role-result";
import { Worktree } from "./worktree";

function describe(continuation: Continuation, t: T): string {
  switch (continuation.type) {
    case "done":
      return t("Called it done");
    case "continue":
      return continuation.note ? t("Will continue: {note}", { note: continuation.note }) : t("Will continue");
    case "handoff":
      return t("Handed it to {agent}: {note}", {
        agent: continuation.to ?? t("another agent"),
        note: continuation.note,
      });
    case "ask":
      return t("Asked: {question}", { question: continuation.question });
    case "split":
      return t("Split it into: {titles}", { titles: continuation.cards.map(({ title }) => title).join("; ") });
    case "blocked":
      return t("Is blocked by {cards}", { cards: [continuation.on].flat().join(", ") });
    case "replan":
      return t("Asked for a new plan: {reason}", { reason: continuation.reason });
    case "monitor":
      return t("Set a monitor");
  }
}

function Lease({ holder, holderKind, dispatched, fence }: NonNullable<CardView["lease"]>): ReactNode {
  const t = useT();
  const me = useMyName();
  let how = dispatched
    ? t("{holder}, dispatched by the server", { holder })
    : t("{holder}, kept alive by its heartbeats", { holder });
  if (holderKind === "person")
    how = holder === me ? t("Yours, with no expiry") : t("{holder}, with no expiry", { holder });
  return t("{how} · claim {fence} on this card", { how, fence });
}

function Identity({ card }: { card: CardView }): ReactNode {
  const t = useT();
  const { criteria } = useGoal();
  const watched = card.monitor?.command ?? card.monitor?.run;
  const links = (keys: string[]): ReactNode => keys.length > 0 && <CardLinks keys={keys} />;
  return (
    <Facts
      facts={{
        [t("Why it is here")]: card.reason,
        [t("Lease")]: card.lease && <Lease {...card.lease} />,
        [t("Watches")]: watched && <Code>{watched}</Code>,
        [t("Kind")]: card.role
          ? t("The {role} role", { role: roleName(card.role.name, t) })
          : t(kindLooks[card.kind].label),
        [t("Priority")]: priorityName(card.priority, t),
        [t("Check")]: card.role ? null : card.check ? (
          <Code>{card.check}</Code>
        ) : (
          <span className="text-faint">{t("None of its own")}</span>
        ),
        [t("Serves")]: criteria.find(({ id }) => id === card.criterion)?.text,
        [t("Depends on")]: links(card.dependsOn),
        [t("Part of")]: links(card.parent ? [card.parent] : []),
        [t("Parts")]: links(card.children),
        [t("About")]: links(card.role?.serves ? [card.role.serves] : []),
        [t("Role cards")]: links(card.roleCards.map(({ key }) => key)),
        [t("Needs")]: card.needs.join(", "),
        [t("Write scope")]: card.writeScope.length > 0 && <Code>{card.writeScope.join("  ")}</Code>,
        [t("Issue")]: card.link && (
          <a href={card.link} target="_blank" rel="noreferrer" className="text-accent underline">
            {card.link}
          </a>
        ),
        [t("Its work")]: card.work && <Commit id={card.work} />,
        [t("Landed as")]: card.landedCommit && <Commit id={card.landedCommit} />,
        [t("Filed")]: t.rich("By {name}, {when}", { name: card.createdBy, when: <RelativeTime at={card.createdAt} /> }),
      }}
    />
  );
}

export function Details({ card }: { card: CardView }): ReactNode {
  const t = useT();
  return (
    <div className="flex flex-col gap-6 p-4">
      {card.gates.length > 0 && (
        <div>
          <OpenQuestions gates={card.gates} />
        </div>
      )}
      <HeldBack card={card} />
      <BodyInPlace card={card} />
      {card.lease?.holderKind === "person" && <Worktree card={card} />}
      {card.giveUpReport && (
        <Section title={t("Give-up report")}>
          <CodeBlock text={card.giveUpReport} copy className="max-h-none" />
        </Section>
      )}
      {card.result != null && (
        <Section title={t("Result")} description={t("An agent's words, which passed the role's schema.")}>
          <RoleResult value={card.result} />
        </Section>
      )}
      <Identity card={card} />
      {card.continuation && (
        <Section title={t("Last turn")}>
          <Claimed by={card.lastAgent}>{card.summary}</Claimed>
          <Facts facts={{ [t("Continuation")]: describe(card.continuation, t) }} />
        </Section>
      )}
      {card.notes.length > 0 && (
        <Section title={t("Messages and decisions")}>
          {card.notes.map(({ by, at, text, question }) => (
            <div key={at + text} className="wrap-anywhere whitespace-pre-wrap rounded-md bg-accent-soft px-3 py-2">
              <p className="text-muted text-xs">
                {t.rich("{name}, {when}", { name: by, when: <RelativeTime at={at} /> })}
                {question && t(", on “{question}”", { question: question })}
              </p>
              {text}
            </div>
          ))}
        </Section>
      )}
      {!card.giveUpReport && <Attempts attempts={card.attempts} />}
      <EvidenceList evidence={card.evidence} />
    </div>
  );
}
