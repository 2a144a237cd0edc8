import type { ReactNode } from "react";
import { type FieldValues, useFormContext, useWatch } from "react-hook-form";
import { toast } from "sonner";
import { FormDialog, OperationDialog } from "@/components/data/form";
import { act, useGoal } from "@/components/data/hooks";
import { useOperation } from "@/components/data/use-form";
import { forgetFiles, upload, useFileTarget, useWaitingFiles } from "@/components/features/attachments/files";
import { FilePicker, WaitingList } from "@/components/features/attachments/waiting";
import { LabelButtons, useLabels } from "@/components/features/common/card-labels";
import { CardPicker } from "@/components/features/common/cards";
import { columnOptions, kindLooks, priorityOptions } from "@/components/features/common/labels";
import { t } from "@/components/language";
import { More } from "@/components/ui/disclosure";
import { Field } from "@/components/ui/field";
import { Notice } from "@/components/ui/states";
import { cardKinds } from "@/lib/core/columns";
import { labelId, labelsIn } from "@/lib/core/labels";
import { messageOf } from "@/lib/core/text";
import type { InputOf } from "@/lib/operations";
import type { CardView } from "@/lib/operations/replies";

/** What an emptied field stands for. */
const blank = {
  body: "",
  check: null,
  criterion: null,
  link: null,
  dependsOn: [],
  needs: [],
  writeScope: [],
  labels: [],
};

const LABELS_OFFERED = 12;

/** The goal's other labels are offered, so that one label is not spelled in several ways. */
function LabelsField(): ReactNode {
  const { setValue } = useFormContext();
  const own = labelsIn(useWatch({ name: "labels" }) || []);
  const offered = useLabels().filter((label) => !own.map(labelId).includes(labelId(label)));
  return (
    <div className="flex flex-col gap-1.5">
      <Field name="labels" list="commas" label={t("Labels")} placeholder={t("With commas between them")} />
      {offered.length > 0 && (
        <LabelButtons
          labels={offered.slice(0, LABELS_OFFERED)}
          titleOf={(label) => t("Add the label {label}", { label })}
          onChoose={(label) => setValue("labels", [...own, label], { shouldDirty: true })}
        />
      )}
    </div>
  );
}

function CardFields({ card, children }: { card?: CardView; children?: ReactNode }): ReactNode {
  const { criteria } = useGoal();
  const kinds = Object.fromEntries(cardKinds.map((kind) => [kind, t(kindLooks[kind].label)]));
  const served = { "": t("None"), ...Object.fromEntries(criteria.map(({ id, text }) => [id, text])) };
  return (
    <>
      <Field name="title" label={t("Title")} />
      <Field
        name="body"
        rows={3}
        label={t("Description")}
        placeholder={t("What an agent that has never seen this needs to know")}
      />
      {children}
      <div className="flex gap-3 *:flex-1">
        <Field name="kind" label={t("Kind")} options={kinds} />
        <Field name="priority" type="number" label={t("Priority")} options={priorityOptions()} />
        {!card && <Field name="column" label={t("Column")} options={columnOptions(["ready", "backlog"])} />}
      </div>
      <Field
        name="check"
        mono
        rows={1}
        label={t("Check")}
        hint={t("A command that fails now and must pass afterwards.")}
      />
      {lacksCheck(useWatch()) && (
        <Notice tone="warn">
          {t(
            "Which command shows this bug? Without a check, the card proves only that a test its agent chose went from red to green.",
          )}
        </Notice>
      )}
      <Field
        name="planFirst"
        type="switch"
        label={t("Plan first")}
        hint={t("You approve its agent's plan before any edit.")}
      />
      <Field name="dependsOn" label={t("Depends on")}>
        {({ value, onChange }) => <CardPicker value={value || []} onChange={onChange} except={card?.key} />}
      </Field>
      <LabelsField />
      {criteria.length > 0 && <Field name="criterion" label={t("Criterion it serves")} options={served} />}
      <More
        summary={t("Write scope, needs and link")}
        open={!!(card?.writeScope.length || card?.needs.length || card?.link)}
      >
        <div className="grid gap-3 sm:grid-cols-2">
          <Field
            name="writeScope"
            list="lines"
            mono
            rows={1}
            label={t("Write scope")}
            hint={t("Globs it may change, one on each line.")}
            placeholder={t("Anywhere in the goal's scope")}
          />
          <Field
            name="needs"
            list="commas"
            label={t("Needs")}
            hint={t("Its agent's capabilities, with commas.")}
            placeholder={t("Any agent")}
          />
        </div>
        <Field name="link" label={t("Link to its issue")} placeholder="https://" />
      </More>
    </>
  );
}

const lacksCheck = ({ kind, check }: FieldValues): boolean => kind === "fix" && !check?.trim();

/** It waits in Backlog until it has its files, or autopilot would start its turn without them. */
async function createWithFiles(input: InputOf<"createCard">, files: File[]): Promise<CardView> {
  if (files.length === 0) return act("createCard", input);
  const card = await act("createCard", { ...input, column: "backlog" });
  try {
    await upload(card.key, files);
    return input.column === "backlog" ? card : await act("move", { card: card.key, column: "ready" });
  } catch (error) {
    const cause = messageOf(error);
    toast.error(t("{card} was left in Backlog, and may lack its files. {cause}", { card: card.key, cause }), {
      duration: Infinity,
      closeButton: true,
    });
    return card;
  }
}

export function NewCard({ onClose }: { onClose: () => void }): ReactNode {
  const { key: goal, planFirst } = useGoal();
  const draft = `new-card:${goal}`;
  const waiting = useWaitingFiles(draft);
  const form = useOperation("createCard", {
    base: { goal },
    title: t("New card"),
    values: { priority: 2, planFirst },
    // A card that says nothing goes on following the goal's default.
    input: (typed) => ({ ...typed, planFirst: typed.planFirst === planFirst ? undefined : typed.planFirst }),
    send: (input) => createWithFiles(input, waiting.files),
    onSuccess() {
      forgetFiles(draft);
      onClose();
    },
  });
  function forget(): void {
    form.forget();
    forgetFiles(draft);
  }
  const submit = lacksCheck(form.values) ? t("Create without a check") : t("Create card");
  return (
    <FormDialog form={{ ...form, forget }} title={t("New card")} submit={submit} onClose={onClose}>
      <div className="flex flex-col gap-4 rounded-md" {...useFileTarget(waiting.add)}>
        <CardFields>
          <div className="-mt-2.5 flex flex-col items-start gap-1">
            <FilePicker
              label={t("Attach a file")}
              title={t("Or paste or drop it here")}
              className="-ml-2"
              onFiles={waiting.add}
            />
            <WaitingList {...waiting} />
          </div>
        </CardFields>
      </div>
    </FormDialog>
  );
}

/** It saves over the version on show, so the server refuses to overwrite what this person has not seen. */
export function EditCard({ card }: { card: CardView }): ReactNode {
  const { title, body, kind, priority, check, dependsOn, criterion, writeScope, needs, link, labels, planFirst } = card;
  return (
    <OperationDialog
      operation="editCard"
      title={t("Edit {name}", { name: card.key })}
      submit={t("Save")}
      base={{ card: card.key, ...blank }}
      values={{ title, body, kind, priority, check, dependsOn, criterion, writeScope, needs, link, labels, planFirst }}
      input={(typed) => ({ ...typed, version: card.version })}
    >
      <CardFields card={card} />
    </OperationDialog>
  );
}
