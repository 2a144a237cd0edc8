import { useMutation } from "@tanstack/react-query";
import type { KeyboardEvent, ReactNode } from "react";
import type { FieldValues } from "react-hook-form";
import { toast } from "sonner";
import { problemOf, Refused } from "@/components/data/api";
import { useConnection } from "@/components/data/connection";
import { FormDialog } from "@/components/data/form";
import { useGoal } from "@/components/data/hooks";
import { faultIn, useSubmit } from "@/components/data/use-form";
import { columnOptions, kindLooks, priorityName } from "@/components/features/common/labels";
import { t } from "@/components/language";
import { Button } from "@/components/ui/button";
import { useClose } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Section } from "@/components/ui/page";
import { FormError, Loading } from "@/components/ui/states";
import type { OutputOf } from "@/lib/operations";

const SHOWN = 100;
const list = "max-h-48 divide-y overflow-y-auto rounded-lg border [&>li]:px-3 [&>li]:py-1.5";

function Preview({ cards, skipped }: OutputOf<"previewImport">): ReactNode {
  return (
    <>
      <Section title={t("{count, plural, one {# card} other {# cards}} to add", { count: cards.length })}>
        <ul className={list}>
          {[...cards.slice(0, SHOWN).entries()].map(([place, { title, kind = "task", priority = 2 }]) => (
            <li key={place} className="flex items-baseline justify-between gap-3">
              <span className="truncate">{title}</span>
              <span className="shrink-0 text-faint text-xs">
                {t(kindLooks[kind].label)} · {priorityName(priority)}
              </span>
            </li>
          ))}
        </ul>
      </Section>
      {skipped.length > 0 && (
        <Section title={t("{count} left out", { count: skipped.length })}>
          <ul className={list}>
            {skipped.slice(0, SHOWN).map(({ place, title, reason }) => (
              <li key={place} className="wrap-anywhere">
                {title}{" "}
                <span className="text-muted text-xs">
                  ({place}) {reason}
                </span>
              </li>
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}

async function textOf(file: File): Promise<string> {
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    const detail = t("It is not UTF-8 text. Save it as UTF-8, or from a spreadsheet as CSV UTF-8.");
    throw new Refused({ code: "invalid", detail, field: "file" });
  }
}

export function ImportDialog(): ReactNode {
  const close = useClose();
  const { api } = useConnection();
  const { key: goal, workspace } = useGoal();
  const preview = useMutation({
    onMutate: (): void => form.write.reset(),
    async mutationFn(chosen: File | { repo?: string; label?: string }) {
      const read =
        chosen instanceof File
          ? { filename: chosen.name, content: await textOf(chosen) }
          : await api("fetchIssues", { goal, ...chosen });
      const file = { goal, ...read };
      return { file, plan: await api("previewImport", file) };
    },
  });
  const form = useSubmit({
    draft: `import:${goal}`,
    values: { source: "file" },
    // An upload and not an action, which carries a megabyte at most.
    async send({ source, column }: FieldValues): Promise<OutputOf<"importCards">> {
      if (!preview.data) throw new Error(source === "file" ? t("Choose a file first.") : t("Read the issues first."));
      return api("importCards", { ...preview.data.file, column });
    },
    onSuccess({ created }) {
      toast(t("Added {count, plural, one {# card} other {# cards}}.", { count: created.length }));
      close();
    },
  });

  const { source, repo, label } = form.values;
  const readIssues = (): void => preview.mutate({ repo, label });
  const issueField = {
    onChange: preview.reset,
    onKeyDown(event: KeyboardEvent) {
      if (event.key !== "Enter" || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      readIssues();
    },
  };
  const sources = { file: t("CSV, JSON or Markdown"), github: t("Open GitHub issues, through gh") };
  return (
    <FormDialog form={{ ...form, busy: form.busy || preview.isPending }} title={t("Import cards")} submit={t("Import")}>
      <Field name="source" label={t("Source")} options={sources} onChange={preview.reset} />
      {source === "github" ? (
        <div className="grid items-end gap-2 sm:grid-cols-[3fr_2fr_auto]">
          <Field
            name="repo"
            label={t("Repository")}
            placeholder={workspace?.baseBranch ? t("The goal's own") : "owner/name"}
            {...issueField}
          />
          <Field name="label" label={t("Label")} placeholder={t("Any")} {...issueField} />
          <Button onClick={readIssues}>{t("Read issues")}</Button>
        </div>
      ) : (
        <Field
          name="file"
          type="file"
          accept=".csv,.tsv,.json,.md,.markdown"
          label={t("File")}
          hint={t("CSV with a title column, GitHub issues as JSON, or a Markdown task list.")}
          error={preview.error ? faultIn(problemOf(preview.error)) : undefined}
          onChange={(file) => (file instanceof File ? preview.mutate(file) : preview.reset())}
        />
      )}
      {source === "github" && <FormError error={preview.error} />}
      {preview.isPending && <Loading label={t("Reading")} />}
      {preview.data && <Preview {...preview.data.plan} />}
      <Field name="column" label={t("Put them in")} options={columnOptions(["ready", "backlog"])} />
    </FormDialog>
  );
}
