import type { ReactNode } from "react";
import type { FieldValues } from "react-hook-form";
import { Form, OperationDialog } from "@/components/data/form";
import { saysTheSame } from "@/components/data/form-values";
import { useMyRole } from "@/components/data/me";
import { useOperation } from "@/components/data/use-form";
import { columnName } from "@/components/features/common/labels";
import { format, t } from "@/components/language";
import { Button } from "@/components/ui/button";
import { More } from "@/components/ui/disclosure";
import { Field } from "@/components/ui/field";
import type { InputOf, OutputOf } from "@/lib/operations";
import type { GoalView } from "@/lib/operations/replies";
import { announceAmendment } from "./amended";
import { CheckFields, ConstraintsField, CriteriaFields, checksOf, ObjectiveField, ScopeFields } from "./fields";
import { Trial } from "./trial";

interface Props {
  amendment: InputOf<"amendGoal">;
  preview: OutputOf<"previewAmendment">;
  onAmended: () => void;
  onClose: () => void;
}

function AmendDialog({ amendment, preview: { changed, affected }, onAmended, onClose }: Props): ReactNode {
  return (
    <OperationDialog
      operation="amendGoal"
      base={amendment}
      draft={`amend:${amendment.goal}:${affected.map(({ key }) => key)}`}
      wide={affected.length > 0}
      title={t("Amend the goal")}
      description={t(
        "This changes its {terms}, and affects {count, plural, =0 {no card} one {# card} other {# cards}}.",
        { terms: format.list(changed.map((term) => t(term))), count: affected.length },
      )}
      submit={t("Amend goal")}
      onSuccess={(amended) => {
        onAmended();
        announceAmendment(amended);
      }}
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
                  <p className="text-faint text-xs">{t("In {column}. {why}", { column: columnName(column), why })}</p>
                </div>
                <Field
                  name={`cards.${key}`}
                  hideLabel
                  label={t("What to do with {card}", { card: key })}
                  className="w-56"
                  options={{
                    keep: column === "done" ? t("Keep: its proof goes stale") : t("Keep as it is"),
                    redo: t("Redo"),
                    cancel: t("Cancel as obsolete"),
                  }}
                />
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
    </OperationDialog>
  );
}

/** A term that was not edited stays out, so that the form's way of writing it cannot count as a change. */
function changesOf(values: FieldValues, stored: FieldValues): Omit<InputOf<"amendGoal">, "goal"> {
  const { objective = "", constraints = [], scope = {} } = values;
  const criteria = values.criteria?.filter(({ text, check }: FieldValues) => text || check) ?? [];
  const terms = Object.entries({ objective, constraints, criteria, checks: checksOf(values), scope });
  return Object.fromEntries(terms.filter(([name, term]) => !saysTheSame(term, stored[name])));
}

export function AmendForm({ goal }: { goal: GoalView }): ReactNode {
  const isOwner = useMyRole() === "owner";
  const { key, objective, constraints, criteria, checks, scope, workspace } = goal;
  const stored = { objective, constraints, criteria, checks, scope };
  const form = useOperation("previewAmendment", {
    base: { goal: key },
    title: t("Amend the goal"),
    values: stored,
    keepsDraft: true,
    input: (): InputOf<"previewAmendment"> => ({ goal: key, ...changes }),
  });
  const changes = changesOf(form.values, stored);
  const { data: preview, variables, reset } = form.write;
  const footer = (
    <Button
      type="submit"
      variant="primary"
      className="self-end"
      busy={form.busy}
      disabled={Object.keys(changes).length === 0}
    >
      {t("Preview amendment")}
    </Button>
  );
  return (
    <>
      <Form form={form} footer={footer} className="flex flex-col gap-4 rounded-lg border p-4">
        <ObjectiveField />
        <ConstraintsField />
        <CriteriaFields />
        {workspace && (
          <More summary={t("Checks and scope")}>
            <CheckFields />
            <ScopeFields />
            <Trial
              workspace={{ ...workspace, baseBranch: workspace.baseBranch ?? undefined }}
              checks={checksOf(form.values)}
              {...(isOwner && goal.sandbox && { sandbox: goal.sandbox })}
            />
          </More>
        )}
      </Form>
      {preview && <AmendDialog amendment={variables} preview={preview} onAmended={form.forget} onClose={reset} />}
    </>
  );
}
