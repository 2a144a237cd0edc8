import { useMutation } from "@tanstack/react-query";
import type { KeyboardEvent, ReactNode } from "react";
import type { FieldValues } from "react-hook-form";
import { toast } from "sonner";
import { problemOf } from "@/components/data/api";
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

// The browser lays out only the rows in view, so all ten thousand may be listed.
const list =
  "max-h-48 divide-y overflow-y-auto rounded-lg border *:px-3 *:py-1.5 *:[contain-intrinsic-size:auto_1.25rem] *:[content-visibility:auto]";

function Preview({ cards, skipped, notes }: OutputOf<"previewImport">): ReactNode {
  return (
    <>
      <Section title={t("{count, plural, one {# card} other {# cards}} to add", { count: cards.length })}>
        <ul className={list}>
          {[...cards.entries()].map(([place, { title, kind = "task", priority = 2 }]) => (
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
        <Section title={t("{count, number} left out", { count: skipped.length })}>
          <ul className={list}>
            {skipped.map(({ place, title, reason }) => (
              <li key={place} className="wrap-anywhere">
                {title}
                <span className="block text-muted text-xs">
                  ({place}) {reason}
                </span>
              </li>
            ))}
          </ul>
        </Section>
      )}
      {notes.length > 0 && (
        <Section title={t("How the file is read")}>
          <ul className="wrap-anywhere list-disc space-y-1 pl-4 text-muted text-xs">
            {notes.map((note) => (
              <li key={note}>{note}</li>
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}

export function ImportDialog(): ReactNode {
  const close = useClose();
  const { api } = useConnection();
  const { key: goal, workspace } = useGoal();
  const preview = useMutation({
    onMutate: (): void => form.write.reset(),
    async mutationFn(chosen: File | { repo?: string; label?: string }) {
      // A copy, so that what is imported is what was previewed, even if the file is saved again meanwhile.
      const read =
        chosen instanceof File
          ? { filename: chosen.name, content: new Blob([await chosen.arrayBuffer()]) }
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
  const sources = { file: t("Excel, CSV, JSON or Markdown"), github: t("Open GitHub issues, through gh") };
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
          accept=".xlsx,.csv,.tsv,.txt,.json,.md,.markdown"
          label={t("File")}
          hint={t("A sheet with a title column, a tracker's export, or a Markdown task list.")}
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
