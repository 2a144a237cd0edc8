"use client";

import { type ReactNode, useState } from "react";
import { columnName } from "@/components/board/column-icon";
import { fieldError } from "@/components/data/api";
import { useWrite } from "@/components/data/hooks";
import { useT } from "@/components/language";
import { useGoal } from "@/components/shell/goal-frame";
import { FormDialog } from "@/components/ui/dialog";
import { Field, Input, Select, Textarea } from "@/components/ui/field";
import { valuesOf } from "@/components/ui/form-values";
import { More } from "@/components/ui/more";
import { Notice } from "@/components/ui/states";
import type { CardView } from "@/lib/model/card";
import { limits } from "@/lib/model/fields";
import { type CardKind, cardKinds } from "@/lib/model/inputs";
import { CardPicker } from "./card-picker";
import { kindLooks, priorityOptions } from "./labels";

const rareFields = ["writeScope", "needs", "link"] as const;
const fieldsWithErrors = ["title", "body", "check", "dependsOn", "criterion", ...rareFields];

/** Creates a card, or edits the one given. */
export function CardForm({ card: given, onClose }: { card?: CardView; onClose: () => void }): ReactNode {
  const t = useT();
  const goal = useGoal();
  // The card as it was opened: its version is what lets the server refuse an edit over someone else's.
  const [card] = useState(given);
  const [kind, setKind] = useState<CardKind>(card && card.kind !== "role" ? card.kind : "task");
  const [check, setCheck] = useState(card?.check ?? "");
  const [dependsOn, setDependsOn] = useState(card?.dependsOn ?? []);
  const create = useWrite("createCard", { inline: true, onSuccess: onClose });
  const edit = useWrite("editCard", { inline: true, onSuccess: onClose });
  const { error, isPending } = card ? edit : create;
  const lacksCheck = kind === "fix" && !check.trim();
  const hasMore = rareFields.some((field) => card?.[field]?.length || fieldError(error, field));

  function save(form: FormData): void {
    const { text, optional, lines } = valuesOf(form);
    const fields = {
      title: text("title"),
      body: text("body"),
      kind,
      priority: Number(text("priority")),
      check: check.trim() || null,
      dependsOn,
      needs: lines("needs", /[,，]/),
      writeScope: lines("writeScope"),
      criterion: optional("criterion") ?? null,
      link: optional("link") ?? null,
    };
    if (card) edit.mutate({ card: card.key, version: card.version, ...fields });
    else create.mutate({ goal: goal.key, column: text("column") as "ready" | "backlog", ...fields });
  }

  return (
    <FormDialog
      title={card ? t("Edit {name}", { name: card.key }) : t("New card")}
      submit={card ? t("Save") : lacksCheck ? t("Create without a check") : t("Create card")}
      busy={isPending}
      error={fieldsWithErrors.some((field) => fieldError(error, field)) ? null : error}
      onSubmit={save}
      onClose={onClose}
    >
      <Field label={t("Title")} error={fieldError(error, "title")}>
        <Input name="title" required maxLength={limits.line} defaultValue={card?.title} />
      </Field>
      <Field label={t("Description")} error={fieldError(error, "body")}>
        <Textarea
          name="body"
          defaultValue={card?.body}
          placeholder={t("What an agent that has never seen this needs to know")}
        />
      </Field>
      <div className="flex gap-3 *:flex-1">
        <Field label={t("Kind")}>
          <Select value={kind} onChange={(event) => setKind(event.target.value as CardKind)}>
            {cardKinds.map((option) => (
              <option key={option} value={option}>
                {t(kindLooks[option].label)}
              </option>
            ))}
          </Select>
        </Field>
        <Field label={t("Priority")}>
          <Select name="priority" defaultValue={card?.priority ?? 2}>
            {priorityOptions(t).map(({ value, label }) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </Select>
        </Field>
        {!card && (
          <Field label={t("Column")}>
            <Select name="column">
              <option value="ready">{columnName("ready", t)}</option>
              <option value="backlog">{columnName("backlog", t)}</option>
            </Select>
          </Field>
        )}
      </div>
      <Field
        label={t("Check")}
        hint={t("A command that fails now and must pass afterwards.")}
        error={fieldError(error, "check")}
      >
        <Textarea
          mono
          rows={1}
          className="field-sizing-content"
          value={check}
          onChange={(event) => setCheck(event.target.value)}
        />
      </Field>
      {lacksCheck && (
        <Notice tone="warn">
          {t(
            "Which command shows this bug? Without a check, the card proves only that a test its agent chose went from red to green.",
          )}
        </Notice>
      )}
      <Field label={t("Depends on")} error={fieldError(error, "dependsOn")}>
        <CardPicker value={dependsOn} onChange={setDependsOn} except={card?.key} />
      </Field>
      {goal.criteria.length > 0 && (
        <Field label={t("Criterion it serves")} error={fieldError(error, "criterion")}>
          <Select name="criterion" defaultValue={card?.criterion ?? ""}>
            <option value="">{t("None")}</option>
            {goal.criteria.map(({ id, text }) => (
              <option key={id} value={id}>
                {text}
              </option>
            ))}
          </Select>
        </Field>
      )}
      <More summary={t("Write scope, needs and link")} open={hasMore}>
        <div className="grid gap-3 sm:grid-cols-2">
          <Field
            label={t("Write scope")}
            hint={t("Globs it may change, one on each line.")}
            error={fieldError(error, "writeScope")}
          >
            <Textarea
              name="writeScope"
              mono
              rows={1}
              className="field-sizing-content"
              defaultValue={card?.writeScope.join("\n")}
              placeholder={t("Anywhere in the goal's scope")}
            />
          </Field>
          <Field
            label={t("Needs")}
            hint={t("Its agent's capabilities, with commas.")}
            error={fieldError(error, "needs")}
          >
            <Input name="needs" defaultValue={card?.needs.join(", ")} placeholder={t("Any agent")} />
          </Field>
        </div>
        <Field label={t("Link to its issue")} error={fieldError(error, "link")}>
          <Input name="link" type="url" defaultValue={card?.link ?? ""} placeholder="https://" />
        </Field>
      </More>
    </FormDialog>
  );
}
