"use client";

import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { columnName } from "@/components/board/column-icon";
import { useWrite } from "@/components/data/hooks";
import { useFormat, useT } from "@/components/language";
import { FormDialog } from "@/components/ui/dialog";
import { Select } from "@/components/ui/field";
import type { InputOf, OutputOf } from "@/lib/operations";
import { termNames } from "./term-names";

type Choice = "keep" | "redo" | "cancel";

interface Props {
  amendment: InputOf<"amendGoal">;
  preview: OutputOf<"previewAmendment">;
  onClose: () => void;
}

export function AmendDialog({ amendment, preview: { changed, affected }, onClose }: Props): ReactNode {
  const t = useT();
  const format = useFormat();
  const [cards, setCards] = useState<Record<string, Choice>>({});
  const amend = useWrite("amendGoal", {
    inline: true,
    onSuccess({ revision }) {
      toast(t("The goal is now at revision {revision}.", { revision }));
      onClose();
    },
  });
  return (
    <FormDialog
      wide={affected.length > 0}
      title={t("Amend the goal")}
      description={t(
        "This changes its {terms}, and affects {count, plural, =0 {no card} one {# card} other {# cards}}.",
        { terms: format.list(termNames(changed, t)), count: affected.length },
      )}
      submit={t("Amend goal")}
      busy={amend.isPending}
      error={amend.error}
      onSubmit={() => amend.mutate({ ...amendment, cards })}
      onClose={onClose}
    >
      {affected.length > 0 && (
        <>
          <ul aria-label={t("Affected cards")} className="max-h-[50vh] divide-y overflow-y-auto rounded-lg border">
            {affected.map(({ key, title, column, why }) => (
              <li key={key} className="flex flex-wrap items-center gap-x-4 gap-y-2 px-3 py-2">
                <div className="wrap-anywhere min-w-0 flex-1 basis-60">
                  <p>
                    <span className="font-medium text-muted">{key}</span> {title}
                  </p>
                  <p className="text-faint text-xs">
                    {t("In {column}. {why}", { column: columnName(column, t), why: why })}
                  </p>
                </div>
                <Select
                  aria-label={t("What to do with {card}", { card: key })}
                  className="w-56"
                  value={cards[key] ?? "keep"}
                  onChange={(event) => setCards({ ...cards, [key]: event.target.value as Choice })}
                >
                  <option value="keep">
                    {column === "done" ? t("Keep: its proof goes stale") : t("Keep as it is")}
                  </option>
                  <option value="redo">{t("Redo")}</option>
                  <option value="cancel">{t("Cancel as obsolete")}</option>
                </Select>
              </li>
            ))}
          </ul>
          <p className="text-muted">
            {t(
              "Stale proof stops counting until the checks have run again, or you have confirmed work that you accepted.",
            )}
          </p>
        </>
      )}
    </FormDialog>
  );
}
