"use client";

import { Plus, X } from "lucide-react";
import { type ReactNode, useContext } from "react";
import { useT } from "@/components/language";
import { Button, IconButton } from "@/components/ui/button";
import { FieldError, Input } from "@/components/ui/field";
import { DraftContext, errorAt, TextField } from "./form";
import { type CriterionRow, isBlank } from "./goal-values";

export function ObjectiveField({ autoFocus }: { autoFocus?: boolean }): ReactNode {
  const t = useT();
  const placeholder = t("What should be true when this goal is finished?");
  return <TextField name="objective" label={t("Objective")} rows={2} placeholder={placeholder} autoFocus={autoFocus} />;
}

export function ConstraintsField(): ReactNode {
  const t = useT();
  return (
    <TextField name="constraints" label={t("Constraints")} rows={2} hint={t("One a line. Every agent is told them.")} />
  );
}

interface CriteriaProps {
  rows: CriterionRow[];
  onChange: (rows: CriterionRow[]) => void;
}

export function CriteriaFields({ rows, onChange }: CriteriaProps): ReactNode {
  const t = useT();
  const { error } = useContext(DraftContext);
  const sent = rows.filter((row) => !isBlank(row));
  const edit = (row: CriterionRow, changes: Partial<CriterionRow>): void =>
    onChange(rows.map((other) => (other === row ? { ...row, ...changes } : other)));
  const add = (): void => onChange([...rows, { row: (rows.at(-1)?.row ?? 0) + 1, text: "" }]);
  return (
    <fieldset className="flex min-w-0 flex-col gap-4 sm:gap-2">
      <legend className="mb-1.5 font-medium text-xs">{t("Success criteria")}</legend>
      {rows.map((row, index) => {
        const [textError, checkError] = ["text", "check"].map((part) =>
          errorAt(error, `criteria.${sent.indexOf(row)}.${part}`),
        );
        const problem = textError ?? checkError;
        return (
          <div key={row.row} className="flex items-start gap-1">
            <div className="grid min-w-0 flex-1 gap-x-2 gap-y-1 sm:grid-cols-[3fr_2fr]">
              <Input
                aria-label={t("Criterion {number}", { number: index + 1 })}
                aria-invalid={!!textError}
                placeholder={t("Something that must hold")}
                value={row.text}
                onChange={(event) => edit(row, { text: event.target.value })}
              />
              <Input
                mono
                aria-label={t("Check for criterion {number}", { number: index + 1 })}
                aria-invalid={!!checkError}
                placeholder={t("A command to check it (optional)")}
                value={row.check ?? ""}
                onChange={(event) => edit(row, { check: event.target.value })}
              />
              {problem && <FieldError error={problem} />}
            </div>
            <IconButton
              label={t("Remove criterion {number}", { number: index + 1 })}
              icon={X}
              className="mt-0.5"
              onClick={() => onChange(rows.filter((other) => other !== row))}
            />
          </div>
        );
      })}
      <Button size="sm" variant="ghost" icon={Plus} className="self-start" onClick={add}>
        {t("Add a criterion")}
      </Button>
    </fieldset>
  );
}

export function ScopeFields(): ReactNode {
  const t = useT();
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <TextField
        name="scope.allow"
        label={t("Files that agents may change")}
        mono
        rows={2}
        hint={t("Globs, one a line. Empty means any file.")}
      />
      <TextField
        name="scope.protect"
        label={t("Protected files")}
        mono
        rows={2}
        hint={t("A change to one asks you. The checks' own settings always do.")}
      />
    </div>
  );
}
