import { Check, CircleDashed, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { termNames } from "@/components/goal/term-names";
import { useFormat, useT } from "@/components/language";
import { Disclosure } from "@/components/ui/disclosure";
import { RelativeTime } from "@/components/ui/time";
import type { Overview } from "@/lib/views/overview";
import { Answer } from "./answer";
import { CardList } from "./card-list";

type Props = Overview["sameGoal"];

function Criterion({ text, cards, solved }: Props["criteria"][number]): ReactNode {
  const t = useT();
  let [Icon, tone] = [CircleDashed, "text-faint"];
  if (cards === 0) [Icon, tone] = [TriangleAlert, "text-warn"];
  else if (solved === cards) [Icon, tone] = [Check, "text-good"];
  return (
    <li className="flex gap-2">
      <Icon aria-hidden className={`mt-0.75 size-3.5 shrink-0 ${tone}`} />
      <div className="min-w-0">
        <p className="wrap-anywhere">{text}</p>
        <p className={`text-xs ${tone}`}>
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
}: Props & { objective: string }): ReactNode {
  const t = useT();
  const format = useFormat();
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
                      terms: format.list(termNames(changed, t)),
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
