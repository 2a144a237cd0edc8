import { Bot, Server, User } from "lucide-react";
import type { ReactNode } from "react";
import { CardLink } from "@/components/goal/card-link";
import { useFormat, useT } from "@/components/language";
import { ButtonLink } from "@/components/ui/button";
import type { Overview } from "@/lib/views/overview";
import { Answer } from "./answer";

const NAMED = 3;
const icons = { person: User, agent: Bot, server: Server };

export function NextActs({ acts, reason, questions }: Overview["next"] & { questions: number }): ReactNode {
  const t = useT();
  const format = useFormat();
  const actors = [...new Set(acts.map(({ who }) => who))];
  const more = actors.length - NAMED;
  const named = more > 0 ? [...actors.slice(0, NAMED), t("{count} more", { count: more })] : actors;
  return (
    <Answer
      question={t("Who acts next, and why?")}
      answer={actors.length > 0 ? t("{phrase}.", { phrase: format.list(named) }) : t("Nobody, for now.")}
    >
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
      {!acts.some(({ why }) => why.startsWith(reason)) && questions === 0 && <p className="text-muted">{reason}</p>}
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
