import type { ReactNode } from "react";
import { rowTitle } from "@/components/features/common/labels";
import { t } from "@/components/language";
import { Notice } from "@/components/ui/states";
import type { CardView } from "@/lib/operations/replies";

/** All that an override lets through. */
export function Overridden({ card: { verdict, critique } }: { card: CardView }): ReactNode {
  const rows = verdict?.rows.filter(({ status }) => status !== "passed" && status !== "skipped") ?? [];
  const votes = critique?.outcome === "rejected" ? critique.votes : [];
  const found = [
    ...rows.map(({ name, detail }) => [rowTitle(name), detail]),
    ...votes
      .filter((vote) => vote.verdict !== "pass" || vote.repro === "confirmed")
      .map(({ lens, reasons }) => [t(lens), reasons]),
  ];
  return (
    <>
      <Notice tone="bad">
        <ul className="wrap-anywhere flex max-h-60 flex-col gap-1.5 overflow-y-auto whitespace-pre-wrap">
          {found.length === 0 && <li>{verdict?.summary}</li>}
          {found.map(([name = "", detail]) => (
            <li key={name}>
              <b className="block font-medium">{name}</b>
              {detail}
            </li>
          ))}
        </ul>
      </Notice>
      <p className="text-muted">
        {t("The override covers only this. If the remaining checks find more, you are asked again.")}
      </p>
    </>
  );
}
