import type { ReactNode } from "react";
import { useT } from "@/components/language";
import { defaultQuota } from "@/lib/model/settings";
import { ChoiceField, TextField } from "./form";

function Limit({ name, label, unset }: { name: string; label: string; unset?: string | number }): ReactNode {
  const t = useT();
  return <TextField name={`quota.${name}`} label={label} type="number" placeholder={String(unset ?? t("No limit"))} />;
}

function Group({ legend, children }: { legend: string; children: ReactNode }): ReactNode {
  return (
    <fieldset className="min-w-0">
      <legend className="mb-2 text-muted">{legend}</legend>
      <div className="grid grid-cols-2 gap-3 sm:grid-cols-5">{children}</div>
    </fieldset>
  );
}

export function QuotaFields(): ReactNode {
  const t = useT();
  return (
    <>
      <Group legend={t("In total. When one is spent, the goal asks you before it goes on.")}>
        <Limit name="turns" label={t("Turns")} unset={defaultQuota.turns} />
        <Limit name="tokens" label={t("Tokens")} />
        <Limit name="costUsd" label={t("Dollars")} />
        <Limit name="minutes" label={t("Minutes")} />
        <Limit name="rounds" label={t("Rounds")} />
      </Group>
      <Group legend={t("In a rolling window. When it is full, work waits for room.")}>
        <Limit name="window.hours" label={t("Window in hours")} unset={t("No window")} />
        <Limit name="window.turns" label={t("Turns in it")} />
        <Limit name="window.tokens" label={t("Tokens in it")} />
        <Limit name="window.costUsd" label={t("Dollars in it")} />
      </Group>
      <Group legend={t("At any moment.")}>
        <Limit name="concurrency" label={t("Turns at once")} unset={defaultQuota.concurrency} />
        <Limit name="turnSeconds" label={t("Minutes a turn")} unset={defaultQuota.turnSeconds / 60} />
      </Group>
    </>
  );
}

export function ReviewFields(): ReactNode {
  const t = useT();
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <ChoiceField
        name="review"
        label={t("Review")}
        options={{ auto: t("Proven work lands by itself"), always: t("I see every card before it lands") }}
      />
      <ChoiceField
        name="agentCommands"
        label={t("Commands that agents write")}
        options={{ ask: t("Ask me before one runs"), allow: t("Run them unasked") }}
        hint={t("Such as a proposed check or probe. They run as you.")}
      />
    </div>
  );
}
