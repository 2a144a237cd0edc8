import { Check, CircleQuestionMark, X } from "lucide-react";
import type { ReactNode } from "react";
import { msg, useT } from "@/components/language";
import { lensName } from "@/components/loop/names";
import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/page";
import type { Critique as Votes } from "@/lib/model/card";

const verdicts = {
  pass: { label: msg("Pass"), tone: "good", icon: Check },
  reject: { label: msg("Reject"), tone: "bad", icon: X },
  unsure: { label: msg("Unsure"), tone: "warn", icon: CircleQuestionMark },
} as const;

const repros = {
  pending: msg("Its reproduction is still to be run."),
  confirmed: msg("The server confirmed its reproduction, which overrides the vote."),
  unconfirmed: msg("The server could not confirm its reproduction."),
};

export function Critique({ critique: { critics, votes, outcome } }: { critique: Votes }): ReactNode {
  const t = useT();
  const standing = outcome
    ? t("They {outcome, select, passed {passed} other {rejected}} it.", { outcome })
    : t("{voted} of {total} have voted.", { voted: votes.length, total: critics.length });
  return (
    <Section
      title={t("Critics")}
      description={t("{standing} Two of three must pass, and unsure rejects.", { standing })}
    >
      {votes.map(({ lens, verdict, reasons, repro }) => (
        <div key={lens} className="flex flex-col gap-1 rounded-md border border-line-strong border-dashed px-3 py-2">
          <p className="flex items-center gap-2 font-medium capitalize">
            {lensName(lens, t)}{" "}
            <Badge tone={verdicts[verdict].tone} icon={verdicts[verdict].icon}>
              {t(verdicts[verdict].label)}
            </Badge>
          </p>
          <p className="wrap-anywhere whitespace-pre-wrap">{reasons}</p>
          {repro && <p className="text-muted text-xs">{t(repros[repro])}</p>}
        </div>
      ))}
    </Section>
  );
}
