import type { ReactNode } from "react";
import { useRead } from "@/components/data/hooks";
import { UnlessViewer } from "@/components/data/me";
import { CardLink } from "@/components/features/common/cards";
import { OpenQuestions } from "@/components/features/questions/question";
import { t } from "@/components/language";
import { StateBadge, type StateLook, toneText } from "@/components/ui/badge";
import { OutsideLink } from "@/components/ui/button";
import { Disclosure } from "@/components/ui/disclosure";
import { Loaded, Notice } from "@/components/ui/states";
import type { OutputOf } from "@/lib/operations";
import type { CardView } from "@/lib/operations/replies";
import { PushButton } from "./deliver";
import { checkLooks, reviewLooks, stateLooks } from "./pull-badge";

type Pull = OutputOf<"listPullRequests">["items"][number];

function Line({
  look: { icon: Icon, tone, label },
  children,
}: {
  look: Required<StateLook>;
  children: ReactNode;
}): ReactNode {
  return (
    <li className="flex items-start gap-2">
      <Icon aria-hidden className={`mt-0.5 size-4 shrink-0 ${toneText[tone]}`} />
      <span className="wrap-anywhere min-w-0 flex-1">{children}</span>
      <span className="shrink-0 text-muted text-xs leading-5">{t(label)}</span>
    </li>
  );
}

const checkLines = (checks: Pull["checks"]): ReactNode =>
  checks.map(({ name, status, url }) => (
    <Line key={`${name} ${url}`} look={checkLooks[status]}>
      {url ? <OutsideLink href={url}>{name}</OutsideLink> : name}
    </Line>
  ));

/** What stands in its way is in view. What has passed is one press away. */
function Standing({ pull }: { pull: Pull }): ReactNode {
  const { checks, reviews, conflicts, head, commit } = pull;
  const passed = checks.filter(({ status }) => status === "passed");
  return (
    <>
      {conflicts && <Notice tone="warn">{t("It conflicts with the branch that it is for.")}</Notice>}
      {head !== commit && (
        <p className="text-muted">{t("Someone else has pushed to it, so its failed checks go to no agent.")}</p>
      )}
      {checks.length + reviews.length === 0 && <p className="text-faint">{t("No check or review yet.")}</p>}
      <ul className="flex flex-col gap-1 empty:hidden">
        {checkLines(checks.filter(({ status }) => status !== "passed"))}
        {reviews.map(({ by, verdict }) => (
          <Line key={by} look={reviewLooks[verdict]}>
            {by}
          </Line>
        ))}
      </ul>
      {passed.length > 0 && (
        <Disclosure summary={t("{count, plural, one {# check} other {# checks}} passed", { count: passed.length })}>
          <ul className="flex flex-col gap-1">{checkLines(passed)}</ul>
        </Disclosure>
      )}
    </>
  );
}

export function PullRequest({ pull, withCards }: { pull: Pull; withCards?: boolean }): ReactNode {
  const { url, repo, number, state, card, cards, next, held, gate } = pull;
  return (
    <section
      aria-label={t("Pull request #{number}", { number: `${number}` })}
      className="flex flex-col gap-2 rounded-lg border p-3"
    >
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <OutsideLink href={url} className="font-medium">{`${repo}#${number}`}</OutsideLink>
        <StateBadge {...stateLooks[state]} />
        <span className="text-muted text-xs">
          {card
            ? withCards && <CardLink card={card} />
            : t("The goal's, with {count, plural, one {# card} other {# cards}}", { count: cards.length })}
        </span>
      </div>
      {state === "open" && <Standing pull={pull} />}
      {next && <p className="text-muted">{next}</p>}
      {held && (
        <Notice tone="warn">
          <p className="font-medium">{t("The mended work has not been pushed.")}</p>
          <p className="whitespace-pre-wrap">{held}</p>
        </Notice>
      )}
      <UnlessViewer>
        <PushButton card={card ?? undefined} isOffered={held !== null && !gate} />
      </UnlessViewer>
      {gate && <OpenQuestions gates={[gate]} />}
    </section>
  );
}

export function CardPullRequests({ card: { goal, key, pullRequest } }: { card: CardView }): ReactNode {
  const read = useRead("listPullRequests", { goal, card: key }, { enabled: pullRequest !== null });
  if (!pullRequest) return null;
  return (
    <Loaded read={read}>
      {({ items }) => (
        <div className="flex flex-col gap-2">
          {items.map((pull) => (
            <PullRequest key={pull.url} pull={pull} />
          ))}
        </div>
      )}
    </Loaded>
  );
}
