"use client";

import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { useConnection } from "@/components/data/connection";
import { useWrite } from "@/components/data/hooks";
import { forgetUnsent, isAboutWork, unsentWith } from "@/components/gate/unsent";
import { useExplain, useT } from "@/components/language";
import { Kbd } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { useKey } from "@/components/ui/use-key";
import type { GateView } from "@/lib/model/gate";

type Option = GateView["options"][number];

/** The options that every one of them offers under the same name, and that need no text. */
function sharedOptions(gates: GateView[]): Option[] {
  const offers = ({ options }: GateView, { id, label }: Option): boolean =>
    options.some((own) => own.id === id && own.label === label && !own.needsText);
  return (gates[0]?.options ?? []).filter((option) => gates.every((gate) => offers(gate, option)));
}

/** Gives every selected question one answer. Those that are refused stay selected. */
export function SelectionBar({ gates, onClear }: { gates: GateView[]; onClear: () => void }): ReactNode {
  const t = useT();
  const explain = useExplain();
  const { api } = useConnection();
  const answer = useWrite("answer", { inline: true });
  const [busy, setBusy] = useState(false);
  const options = sharedOptions(gates);

  async function send({ id, label }: Option): Promise<void> {
    if (busy) return;
    setBusy(true);
    let sent = 0;
    for (const gate of gates) {
      const { key, card } = gate;
      try {
        const diff = card && isAboutWork(gate) ? (await api("getCard", { card })).verdict?.diffArtifact : null;
        await answer.mutateAsync({ gate: key, option: id, text: unsentWith(gate, diff) || undefined });
        forgetUnsent(gate, diff);
        sent += 1;
      } catch (error) {
        toast.error(t("{gate} was not answered. {why}", { gate: key, why: explain(error) }));
      }
    }
    setBusy(false);
    if (sent > 0)
      toast(
        t("Answered {count, plural, one {# question} other {# questions}}: {option}.", {
          count: sent,
          option: label,
        }),
      );
  }

  useKey((key) => {
    const option = options[Number(key) - 1];
    if (option) void send(option);
    if (key === "Escape") onClear();
  });

  return (
    <section
      aria-label={t("Selected questions")}
      className="sticky bottom-4 flex flex-wrap items-center gap-2 rounded-lg border border-line-strong bg-raised px-3 py-2 shadow-float"
    >
      <p role="status" className="mr-auto">
        <b className="font-medium">{t("{count} selected", { count: gates.length })}</b>
        {options.length === 0 && <span className="text-muted">{t(", with no option in common")}</span>}
      </p>
      {options.map((option, index) => (
        <Button key={option.id} size="sm" className="max-w-full" disabled={busy} onClick={() => send(option)}>
          <span className="truncate">{option.label}</span>
          {index < 9 && <Kbd>{index + 1}</Kbd>}
        </Button>
      ))}
      <Button size="sm" variant="ghost" onClick={onClear}>
        {t("Clear")} <Kbd>Esc</Kbd>
      </Button>
    </section>
  );
}
