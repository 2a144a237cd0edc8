"use client";

import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { kindLooks, priorityName } from "@/components/card/labels";
import { fieldError, Refused } from "@/components/data/api";
import { useConnection } from "@/components/data/connection";
import { useT } from "@/components/language";
import type { T } from "@/components/language/translator";
import { useGoal } from "@/components/shell/goal-frame";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { Field, Input, Select } from "@/components/ui/field";
import { Section } from "@/components/ui/page";
import { Loading } from "@/components/ui/states";
import type { OutputOf } from "@/lib/operations";
import { columnName } from "./column-icon";

const SHOWN = 100;
const list = "max-h-48 divide-y overflow-y-auto rounded-lg border [&>li]:px-3 [&>li]:py-1.5";

function Preview({ cards, skipped }: OutputOf<"previewImport">): ReactNode {
  const t = useT();
  return (
    <>
      <Section title={t("{count, plural, one {# card} other {# cards}} to add", { count: cards.length })}>
        <ul className={list}>
          {[...cards.slice(0, SHOWN).entries()].map(([place, { title, kind = "task", priority = 2 }]) => (
            <li key={place} className="flex items-baseline justify-between gap-3">
              <span className="truncate">{title}</span>
              <span className="shrink-0 text-faint text-xs">
                {t(kindLooks[kind].label)} · {priorityName(priority, t)}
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

async function textOf(file: File, t: T): Promise<string> {
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    const detail = t("It is not UTF-8 text. Save it as UTF-8, or from a spreadsheet as CSV UTF-8.");
    throw new Refused({ code: "invalid", detail, field: "file" });
  }
}

interface Issues {
  repo?: string;
  label?: string;
}

function IssueFields({ onChange, onRead }: { onChange: () => void; onRead: (issues: Issues) => void }): ReactNode {
  const t = useT();
  const { workspace } = useGoal();
  const [typed, setTyped] = useState({ repo: "", label: "" });
  const read = (): void => onRead({ repo: typed.repo.trim() || undefined, label: typed.label.trim() || undefined });
  const input = (name: keyof Issues, placeholder: string): ReactNode => (
    <Input
      placeholder={placeholder}
      value={typed[name]}
      onChange={({ target }) => {
        setTyped({ ...typed, [name]: target.value });
        onChange();
      }}
      onKeyDown={(event) => {
        if (event.key !== "Enter" || event.ctrlKey || event.metaKey) return;
        event.preventDefault();
        read();
      }}
    />
  );
  return (
    <div className="grid items-end gap-2 sm:grid-cols-[3fr_2fr_auto]">
      <Field label={t("Repository")}>{input("repo", workspace?.baseBranch ? t("The goal's own") : "owner/name")}</Field>
      <Field label={t("Label")}>{input("label", t("Any"))}</Field>
      <Button onClick={read}>{t("Read issues")}</Button>
    </div>
  );
}

export function ImportDialog({ onClose }: { onClose: () => void }): ReactNode {
  const t = useT();
  const { api } = useConnection();
  const { key: goal } = useGoal();
  const [source, setSource] = useState("file");
  const preview = useMutation({
    onMutate: (): void => run.reset(),
    async mutationFn(chosen: File | Issues) {
      const read =
        chosen instanceof File
          ? { filename: chosen.name, content: await textOf(chosen, t) }
          : await api("fetchIssues", { goal, ...chosen });
      const file = { goal, ...read };
      return { file, plan: await api("previewImport", file) };
    },
  });
  // A file can be larger than a server action may carry.
  const run = useMutation({
    async mutationFn(column: "ready" | "backlog") {
      if (!preview.data) throw new Error(source === "file" ? t("Choose a file first.") : t("Read the issues first."));
      return api("importCards", { ...preview.data.file, column });
    },
    onSuccess({ created }) {
      toast(t("Added {count, plural, one {# card} other {# cards}}.", { count: created.length }));
      onClose();
    },
  });
  const fileError = source === "file" ? fieldError(preview.error, "file") : undefined;
  return (
    <FormDialog
      title={t("Import cards")}
      submit={t("Import")}
      busy={run.isPending || preview.isPending}
      error={fileError ? null : (preview.error ?? run.error)}
      onSubmit={(form) => run.mutate(form.get("column") === "backlog" ? "backlog" : "ready")}
      onClose={onClose}
    >
      <Field label={t("Source")}>
        <Select
          value={source}
          onChange={({ target }) => {
            setSource(target.value);
            preview.reset();
            run.reset();
          }}
        >
          <option value="file">{t("CSV, JSON or Markdown")}</option>
          <option value="github">{t("Open GitHub issues, through gh")}</option>
        </Select>
      </Field>
      {source === "github" ? (
        <IssueFields onChange={preview.reset} onRead={preview.mutate} />
      ) : (
        <Field
          label={t("File")}
          error={fileError}
          hint={t("CSV with a title column, GitHub issues as JSON, or a Markdown task list.")}
        >
          <Input
            type="file"
            accept=".csv,.tsv,.json,.md,.markdown"
            className="py-1 file:mr-3 file:font-medium file:text-accent"
            onChange={({ target }) => {
              if (target.files?.[0]) preview.mutate(target.files[0]);
            }}
          />
        </Field>
      )}
      {preview.isPending && <Loading label={t("Reading")} />}
      {preview.data && <Preview {...preview.data.plan} />}
      <Field label={t("Put them in")}>
        <Select name="column">
          <option value="ready">{columnName("ready", t)}</option>
          <option value="backlog">{columnName("backlog", t)}</option>
        </Select>
      </Field>
    </FormDialog>
  );
}
