import type { ReactNode } from "react";
import { useGoal, useRead } from "@/components/data/hooks";
import { useMyName } from "@/components/data/me";
import { Attachments, NoteAttachments } from "@/components/features/attachments/attachments";
import { LabelLinks } from "@/components/features/common/card-labels";
import { CardLinks } from "@/components/features/common/cards";
import { priorityName } from "@/components/features/common/labels";
import { OpenQuestions } from "@/components/features/questions/question";
import { inWords, msg, t } from "@/components/language";
import { OutsideLink } from "@/components/ui/button";
import { Code, CodeBlock, Commit } from "@/components/ui/code";
import { Facts, Section } from "@/components/ui/page";
import { Loaded, Notice } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import type { Continuation } from "@/lib/model/inputs";
import type { CardView } from "@/lib/operations/replies";
import { Asked } from "./asked";
import { Attempts, Claimed, EvidenceItems } from "./evidence";
import { HeldBack } from "./held-back";
import { BodyInPlace } from "./in-place";
import { Kind } from "./kind";
import { ApprovedPlan } from "./plan";

const fieldNames: Record<string, string> = {
  objective: msg("Objective"),
  constraints: msg("Constraints"),
  criteria: msg("Criteria"),
  checks: msg("Checks"),
  check: msg("Check"),
  cards: msg("Cards"),
  title: msg("Title"),
  body: msg("Description"),
  kind: msg("Kind"),
  dependsOn: msg("Depends on"),
  criterion: msg("Serves"),
  verdict: msg("Verdict"),
  reasons: msg("Reason"),
  repro: msg("Reproduction"),
  writeUp: msg("Write-up"),
  lessons: msg("Lesson"),
  report: msg("The monitor's report"),
  experience: msg("What it was like to use"),
  findings: msg("Findings"),
  practices: msg("Research"),
  source: msg("Source"),
  text: msg("Text"),
  answer: msg("Answer"),
};

/** A role's result, whatever its shape, as labelled text. */
function RoleResult({ value }: { value: unknown }): ReactNode {
  if (value === null || typeof value !== "object")
    return <span className="wrap-anywhere whitespace-pre-wrap">{String(value)}</span>;
  const entries = Object.entries(value).filter(([, item]) => item !== null && String(item) !== "");
  if (Array.isArray(value)) {
    return (
      <ul className="flex flex-col gap-2">
        {entries.map(([index, item]) => (
          <li key={index} className="border-l-2 pl-2">
            <RoleResult value={item} />
          </li>
        ))}
      </ul>
    );
  }
  return (
    <dl className="flex flex-col gap-1">
      {entries.map(([name, item]) => (
        <div key={name}>
          <dt className="text-faint text-xs">{t(fieldNames[name] ?? inWords(name))}</dt>
          <dd>
            <RoleResult value={item} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** Where a person who has taken a card does its work. */
function Worktree({ card }: { card: CardView }): ReactNode {
  const { workspace } = useGoal();
  const read = useRead("worktree", { card: card.key }, { enabled: workspace !== null });
  if (!workspace) return null;
  return (
    <Section
      title={t("Your folder")}
      description={t("Make your change in this folder, then move the card to Verifying.")}
    >
      <Loaded read={read}>
        {({ path, conflicts = [], setupFailure }) => (
          <>
            <CodeBlock text={path} copy />
            {conflicts.length > 0 && (
              <Notice tone="warn">{t("Resolve the conflicts in {files}.", { files: conflicts.join(", ") })}</Notice>
            )}
            {setupFailure !== undefined && (
              <>
                <Notice tone="warn">{t("Set-up failed in this folder. Its output ended with:")}</Notice>
                <CodeBlock text={setupFailure} />
              </>
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}

function describe(continuation: Continuation): string {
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
  const me = useMyName();
  let how = dispatched
    ? t("{holder}, dispatched by the server", { holder })
    : t("{holder}, kept alive by its heartbeats", { holder });
  if (holderKind === "person")
    how = holder === me ? t("Yours, with no expiry") : t("{holder}, with no expiry", { holder });
  return t("{how} · claim {fence} on this card", { how, fence });
}

function Identity({ card }: { card: CardView }): ReactNode {
  const { criteria } = useGoal();
  const watched = card.monitor?.command ?? card.monitor?.run;
  const links = (keys: string[]): ReactNode => keys.length > 0 && <CardLinks keys={keys} />;
  return (
    <Facts
      facts={{
        [t("Why it is here")]: card.reason,
        [t("Lease")]: card.lease && <Lease {...card.lease} />,
        [t("Watches")]: watched && <Code>{watched}</Code>,
        [t("Kind")]: card.role ? t("The {role} role", { role: t(card.role.name) }) : <Kind card={card} />,
        [t("Priority")]: priorityName(card.priority),
        [t("Labels")]: card.labels.length > 0 && <LabelLinks labels={card.labels} />,
        [t("Plan first")]:
          card.planFirst && !card.plan?.approvedBy && t("No edit is kept until a person approves a plan"),
        [t("Check")]: card.role ? null : card.check ? (
          <Code>{card.check}</Code>
        ) : (
          <span className="text-faint">{t("None of its own")}</span>
        ),
        [t("Serves")]: criteria.find(({ id }) => id === card.criterion)?.text,
        [t("Depends on")]: links(card.dependsOn),
        [card.entrant ? t("Races for") : t("Part of")]: links(card.parent ? [card.parent] : []),
        [t("Parts")]: links(card.children),
        [t("About")]: links(card.role?.serves ? [card.role.serves] : []),
        [t("Role cards")]: links(card.roleCards.map(({ key }) => key)),
        [t("Needs")]: card.needs.join(", "),
        [t("Write scope")]: card.writeScope.length > 0 && <Code>{card.writeScope.join("  ")}</Code>,
        [t("Issue")]: card.link && <OutsideLink href={card.link} />,
        [t("Its work")]: card.work && <Commit id={card.work} />,
        [t("Landed as")]: card.landedCommit && <Commit id={card.landedCommit} />,
        [t("Filed")]: t.rich("By {name}, {when}", { name: card.createdBy, when: <RelativeTime at={card.createdAt} /> }),
      }}
    />
  );
}

/** Its last turn's summary is then the plan's start, which is on show already. */
const onlyPlanned = ({ plan, work, continuation }: CardView): boolean =>
  plan !== null && work === null && continuation?.type === "continue";

export function Details({ card }: { card: CardView }): ReactNode {
  return (
    <div className="flex flex-col gap-6 p-4">
      <OpenQuestions gates={card.gates} />
      <HeldBack card={card} />
      <BodyInPlace card={card} />
      <Asked card={card} />
      <Attachments card={card} />
      <ApprovedPlan card={card} />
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
      {card.continuation && !onlyPlanned(card) && (
        <Section title={t("Last turn")}>
          <Claimed by={card.lastAgent}>{card.summary}</Claimed>
          <Facts facts={{ [t("Continuation")]: describe(card.continuation) }} />
        </Section>
      )}
      {card.notes.length > 0 && (
        <Section title={t("Messages and decisions")}>
          {card.notes.map(({ by, at, text, question, attachments }) => (
            <div key={at + text} className="wrap-anywhere whitespace-pre-wrap rounded-md bg-accent-soft px-3 py-2">
              <p className="text-muted text-xs">
                {t.rich("{name}, {when}", { name: by, when: <RelativeTime at={at} /> })}
                {question && t(", on “{question}”", { question })}
              </p>
              {text}
              {attachments && <NoteAttachments card={card} names={attachments} />}
            </div>
          ))}
        </Section>
      )}
      {!card.giveUpReport && <Attempts attempts={card.attempts} />}
      <Section title={t("Evidence")}>
        {card.evidence.length === 0 && (
          <p className="text-faint">{t("None yet. It comes with each turn and each check.")}</p>
        )}
        <EvidenceItems evidence={card.evidence} />
      </Section>
    </div>
  );
}
