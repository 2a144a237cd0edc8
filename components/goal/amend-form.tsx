"use client";

import { type FormEvent, type ReactNode, useState } from "react";
import { useWrite } from "@/components/data/hooks";
import { useT } from "@/components/language";
import { useMyRole } from "@/components/people/roles";
import { Button } from "@/components/ui/button";
import { More } from "@/components/ui/more";
import { FormError } from "@/components/ui/states";
import type { InputOf } from "@/lib/operations";
import type { GoalView } from "@/lib/views/goal";
import { AmendDialog } from "./amend-dialog";
import { CheckFields } from "./check-fields";
import { DraftContext, DraftError, useValues } from "./form";
import { type CriterionRow, checksOf, criteriaOf, scopeOf } from "./goal-values";
import { ConstraintsField, CriteriaFields, ObjectiveField, ScopeFields } from "./terms-fields";
import { Trial } from "./trial";
import { defined, itemsOf, type Values, valuesOf } from "./values";

type Terms = Omit<InputOf<"amendGoal">, "goal" | "cards">;

function termsOf(values: Values, rows: CriterionRow[]): Terms {
  return {
    objective: values.objective?.trim() ?? "",
    constraints: itemsOf(values.constraints) ?? [],
    criteria: criteriaOf(rows),
    checks: checksOf(values),
    scope: scopeOf(values),
  };
}

/** A term that was not edited stays out, so that the form's way of writing it cannot count as a change. */
function edited(now: Terms, before: Terms): Terms {
  const names = Object.keys(now) as (keyof Terms)[];
  const differing = names.filter((name) => JSON.stringify(now[name]) !== JSON.stringify(before[name]));
  return Object.fromEntries(differing.map((name) => [name, now[name]]));
}

export function AmendForm({ goal }: { goal: GoalView }): ReactNode {
  const t = useT();
  const isOwner = useMyRole() === "owner";
  const { key, objective, constraints, criteria, checks, scope, workspace } = goal;
  const stored = valuesOf({ objective, constraints, checks, scope });
  const storedRows = criteria.map((criterion, row) => ({ ...criterion, row }));
  const [values, change] = useValues(stored);
  const [rows, setRows] = useState<CriterionRow[]>(storedRows);
  const preview = useWrite("previewAmendment", { inline: true });
  const trial = useWrite("tryChecks", { inline: true });
  const changes = edited(termsOf(values, rows), termsOf(stored, storedRows));
  const untouched = Object.keys(changes).length === 0;

  function submit(event: FormEvent): void {
    event.preventDefault();
    preview.mutate({ goal: key, ...changes });
  }

  return (
    <DraftContext value={{ values, change, error: preview.error }}>
      <form onSubmit={submit} className="flex flex-col gap-4 rounded-lg border p-4">
        <ObjectiveField />
        <ConstraintsField />
        <CriteriaFields rows={rows} onChange={setRows} />
        {workspace && (
          <More summary={t("Checks and scope")}>
            <CheckFields />
            <ScopeFields />
            <Trial
              trial={trial}
              input={{
                workspace: defined({ ...workspace, baseBranch: workspace.baseBranch ?? undefined }),
                checks: checksOf(values),
                ...(isOwner && goal.sandbox && { sandbox: goal.sandbox }),
              }}
            />
            <FormError error={trial.error} />
          </More>
        )}
        <DraftError />
        <Button type="submit" variant="primary" className="self-end" busy={preview.isPending} disabled={untouched}>
          {t("Preview amendment")}
        </Button>
      </form>
      {preview.data && <AmendDialog amendment={preview.variables} preview={preview.data} onClose={preview.reset} />}
    </DraftContext>
  );
}
