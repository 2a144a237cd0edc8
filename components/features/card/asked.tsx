import { LoaderCircle } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { CardLink } from "@/components/features/common/cards";
import { t } from "@/components/language";
import { Markdown } from "@/components/ui/markdown";
import { Section } from "@/components/ui/page";
import { RelativeTime } from "@/components/ui/time";
import type { CardView } from "@/lib/operations/replies";

function Reply({ card, status, agent, answer, why }: CardView["asked"][number]): ReactNode {
  const turn = <CardLink card={card} />;
  if (answer) {
    return (
      <div className="rounded-md border border-line-strong border-dashed px-3 py-2">
        <p className="mb-0.5 text-faint text-xs">{t.rich("{name} answered, in {turn}", { name: agent ?? "", turn })}</p>
        <Markdown text={answer} />
      </div>
    );
  }
  return (
    <p role="status" className="wrap-anywhere flex gap-1.5 px-3 text-muted text-xs">
      {status === "waiting" && <LoaderCircle aria-hidden className="mt-0.5 size-3 shrink-0 animate-spin" />}
      <span>
        {status === "waiting" ? why : t("No answer came, so ask again. {why}", { why: why ?? "" })} · {turn}
      </span>
    </p>
  );
}

/** What people asked about the card once it was closed. A question that is being answered is brought into view. */
export function Asked({ card: { asked } }: { card: CardView }): ReactNode {
  const list = useRef<HTMLDivElement>(null);
  const awaited = asked.findLast(({ status }) => status === "waiting")?.card;
  useEffect(() => {
    if (awaited) list.current?.lastElementChild?.scrollIntoView({ block: "start" });
  }, [awaited]);
  if (asked.length === 0) return null;
  return (
    <Section title={t("Questions about it")} description={t("An answer is an agent's word. No check backs it.")}>
      <div ref={list} className="flex flex-col gap-4">
        {asked.map((one) => (
          <div key={one.card} className="flex scroll-mt-16 flex-col gap-1.5">
            <div className="wrap-anywhere whitespace-pre-wrap rounded-md bg-accent-soft px-3 py-2">
              <p className="text-muted text-xs">
                {t.rich("{name}, {when}", { name: one.by, when: <RelativeTime at={one.at} /> })}
              </p>
              {one.question}
            </div>
            <Reply {...one} />
          </div>
        ))}
      </div>
    </Section>
  );
}
