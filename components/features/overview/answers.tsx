import { Bot, History, MessageSquareDashed, Server, ShieldCheck, TriangleAlert, User, UserCheck } from "lucide-react";
import type { PropsWithChildren, ReactNode } from "react";
import { CardLink } from "@/components/features/common/cards";
import { format, msg, t } from "@/components/language";
import { toneText } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Disclosure } from "@/components/ui/disclosure";
import { Section } from "@/components/ui/page";
import { RelativeTime } from "@/components/ui/time";
import { limits } from "@/lib/core/limits";
import type { Overview } from "@/lib/operations/replies";
import { Grounds, Mark } from "./criteria";

/** One of the overview's questions: its answer in a line, then the grounds. */
function Answer({ question, answer, children }: PropsWithChildren<{ question: string; answer: string }>): ReactNode {
  return (
    <Section title={question}>
      <div className="flex-1 divide-y rounded-lg border *:px-4 *:py-3">
        <p className="wrap-anywhere font-medium text-base">{answer}</p>
        {children}
      </div>
    </Section>
  );
}

export function CardList({ count, cards, notes }: Overview["proof"]["fresh"] & { notes?: boolean }): ReactNode {
  return (
    <ul className="flex max-h-52 flex-col gap-1.5 overflow-y-auto">
      {cards.map(({ key, title, note }) => (
        <li key={key}>
          <CardLink card={key} title={title} />
          {notes && <p className="wrap-anywhere line-clamp-2 text-faint text-xs">{note}</p>}
        </li>
      ))}
      {count > cards.length && <li className="text-faint">{t("and {count} more", { count: count - cards.length })}</li>}
    </ul>
  );
}

type SameGoalProps = Overview["sameGoal"];

function Criterion({ cards, solved, ...criterion }: SameGoalProps["criteria"][number]): ReactNode {
  return (
    <li className="flex gap-2">
      <Mark ticked={criterion.holds} />
      <div className="flex min-w-0 flex-col gap-1">
        <p className="wrap-anywhere">{criterion.text}</p>
        <Grounds criterion={criterion} />
        <p className={`text-xs ${cards === 0 && !criterion.holds ? "text-warn" : "text-faint"}`}>
          {cards === 0
            ? t("No card serves it")
            : t("{solved} of {total, plural, one {# card} other {# cards}} solved", { solved, total: cards })}
        </p>
      </div>
    </li>
  );
}

export function SameGoal({
  revisions,
  criteria,
  servingNoCriterion,
  objective,
}: SameGoalProps & { objective: string }): ReactNode {
  const amendments = revisions.filter(({ revision }) => revision > 1).length;
  return (
    <Answer
      question={t("Is the goal still the same?")}
      answer={
        amendments === 0
          ? t("Yes, it has not been amended.")
          : t("It has been amended {count, plural, one {once} other {# times}}.", { count: amendments })
      }
    >
      <div className="flex flex-col gap-2">
        <p className="wrap-anywhere max-h-40 overflow-y-auto whitespace-pre-wrap">{objective}</p>
        {amendments > 0 && (
          <Disclosure summary={t("Revisions")} defaultOpen={amendments < 3}>
            <ol className="flex flex-col gap-2 text-xs">
              {revisions.toReversed().map(({ revision, at, by, changed, objective: then }) => (
                <li key={revision} className="wrap-anywhere text-muted">
                  {t.rich(
                    "<b>Revision {revision}:</b> {name} {revision, plural, =1 {created it} other {changed the {terms}}}, {when}",
                    {
                      revision,
                      name: by,
                      terms: format.list(changed.map((term) => t(term))),
                      when: <RelativeTime at={at} />,
                      b: (text) => <b className="font-medium text-ink">{text}</b>,
                    },
                  )}
                  {then !== objective && <p className="mt-0.5 line-clamp-3 border-l-2 pl-2">{then}</p>}
                </li>
              ))}
            </ol>
          </Disclosure>
        )}
      </div>
      {criteria.length === 0 ? (
        <p className="text-muted">
          {t("It has no success criteria. Add some in Settings to see which cards serve them.")}
        </p>
      ) : (
        <ul aria-label={t("Criteria")} className="flex flex-col gap-2">
          {criteria.map((criterion) => (
            <Criterion key={criterion.id} {...criterion} />
          ))}
        </ul>
      )}
      {servingNoCriterion.count > 0 && (
        <div>
          <h3 className="mb-2 flex items-center gap-2 font-medium text-warn">
            <TriangleAlert aria-hidden className="size-3.5" />
            {t("{count, plural, one {# card} other {# cards}} serving no criterion", {
              count: servingNoCriterion.count,
            })}
          </h3>
          <CardList {...servingNoCriterion} />
        </div>
      )}
    </Answer>
  );
}

const groups = [
  { name: "fresh", label: msg("Proven and fresh"), icon: ShieldCheck, tone: "good", notes: false },
  { name: "accepted", label: msg("Accepted by a person"), icon: UserCheck, tone: "good", notes: false },
  { name: "stale", label: msg("Stale"), icon: History, tone: "warn", notes: true },
  { name: "onlyClaimed", label: msg("Only claimed"), icon: MessageSquareDashed, tone: "warn", notes: true },
] as const;

export function Proven({ proof }: { proof: Overview["proof"] }): ReactNode {
  const { count } = proof.fresh;
  return (
    <Answer
      question={t("What is proven?")}
      answer={
        count === 0
          ? t("No card has fresh proof.")
          : t("{count, plural, one {# card} other {# cards}}, by the server's own checks.", { count })
      }
    >
      {groups.map(({ name, label, icon: Icon, tone, notes }) => {
        const group = proof[name];
        return (
          <section key={name} aria-label={t(label)} className="flex flex-col gap-2">
            <h3 className={`flex items-center gap-2 font-medium ${group.count > 0 ? toneText[tone] : "text-faint"}`}>
              <Icon aria-hidden className="size-3.5" />
              {t(label)}
              <span className="ml-auto tabular-nums">{group.count}</span>
            </h3>
            {group.count > 0 && <CardList {...group} notes={notes} />}
          </section>
        );
      })}
    </Answer>
  );
}

const NAMED = 3;
const icons = { person: User, agent: Bot, server: Server };

export function NextActs({ acts, decision, reason, questions }: Overview["next"] & { questions: number }): ReactNode {
  const actors = [...new Set(acts.map(({ who }) => who))];
  const more = actors.length - NAMED;
  const named = more > 0 ? [...actors.slice(0, NAMED), t("{count} more", { count: more })] : actors;
  const isOver = acts.length === 0 && decision === "stop";
  const idle = isOver ? reason : t("Nobody, for now.");
  // Each is written as a heading ("Any agent"), so several make no sentence.
  const answer = actors.length === 1 ? t("{phrase}.", { phrase: named.join() }) : named.join(" · ");
  return (
    <Answer question={t("Who acts next, and why?")} answer={answer || idle}>
      {acts.length > 0 && (
        <ul className="flex max-h-96 flex-col gap-3 overflow-y-auto">
          {acts.map(({ who, kind, card, what, why }) => {
            const Icon = icons[kind];
            return (
              <li key={`${who}/${card}/${what}`} className="flex gap-2">
                <Icon aria-hidden className="mt-0.75 size-3.5 shrink-0 text-muted" />
                <div className="wrap-anywhere min-w-0">
                  <p className="font-medium">
                    {who}{" "}
                    {card && (
                      <>
                        · <CardLink card={card} />
                      </>
                    )}
                  </p>
                  <p className="line-clamp-3">{what}</p>
                  <p className="text-faint text-xs">{why}</p>
                </div>
              </li>
            );
          })}
        </ul>
      )}
      {acts.length >= limits.listed && (
        <p className="text-faint text-xs">
          {t("At most {count} of each kind are listed. The board and the inbox have them all.", {
            count: limits.listed,
          })}
        </p>
      )}
      {acts.length === 0 && !isOver && <p className="text-muted">{reason}</p>}
      {questions > 0 && (
        <div>
          <ButtonLink href="/inbox" variant="primary" size="sm">
            {t("Answer in the inbox")}
          </ButtonLink>
        </div>
      )}
    </Answer>
  );
}
