import { History, MessageSquareDashed, ShieldCheck, UserCheck } from "lucide-react";
import type { ReactNode } from "react";
import { msg, useT } from "@/components/language";
import { toneText } from "@/components/ui/badge";
import type { Overview } from "@/lib/views/overview";
import { Answer } from "./answer";
import { CardList } from "./card-list";

const groups = [
  { name: "fresh", label: msg("Proven and fresh"), icon: ShieldCheck, tone: "good", notes: false },
  { name: "accepted", label: msg("Accepted by a person"), icon: UserCheck, tone: "good", notes: false },
  { name: "stale", label: msg("Stale"), icon: History, tone: "warn", notes: true },
  { name: "onlyClaimed", label: msg("Only claimed"), icon: MessageSquareDashed, tone: "warn", notes: true },
] as const;

export function Proven({ proof }: { proof: Overview["proof"] }): ReactNode {
  const t = useT();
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
