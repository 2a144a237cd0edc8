"use client";

import { Brain, Check, Pencil, Plus, StickyNote, Trash2, X } from "lucide-react";
import { type ReactNode, useDeferredValue, useState } from "react";
import { useConnection } from "@/components/data/connection";
import { useRead, useWrite } from "@/components/data/hooks";
import { CardLink } from "@/components/goal/card-link";
import { msg, useT } from "@/components/language";
import { LockedForViewer } from "@/components/people/only";
import { Badge } from "@/components/ui/badge";
import { Button, IconButton } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { Field, Input, Select, Textarea } from "@/components/ui/field";
import { valuesOf } from "@/components/ui/form-values";
import { Page, PageHeader } from "@/components/ui/page";
import { EmptyState, Loaded } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import type { Memory } from "@/lib/model/documents";

const kinds = {
  worked: { label: msg("Worked"), tone: "good", icon: Check },
  failed: { label: msg("Failed"), tone: "bad", icon: X },
  note: { label: msg("Note"), tone: "neutral", icon: StickyNote },
} as const;

function useSaved(onClose: () => void): { inline: true; onSuccess(): void } {
  const { refresh } = useConnection();
  return {
    inline: true,
    onSuccess() {
      refresh("listMemories");
      onClose();
    },
  };
}

function LessonDialog({ lesson, onClose }: { lesson?: Memory; onClose: () => void }): ReactNode {
  const t = useT();
  const saved = useSaved(onClose);
  const [add, edit] = [useWrite("addMemory", saved), useWrite("editMemory", saved)];
  function submit(form: FormData): void {
    const { text } = valuesOf(form);
    const fields = { text: text("text"), kind: text("kind") as Memory["kind"] };
    if (lesson) edit.mutate({ memory: lesson.id, ...fields });
    else add.mutate(fields);
  }
  return (
    <FormDialog
      title={lesson ? t("Edit the lesson") : t("Add a lesson")}
      submit={t("Save")}
      busy={add.isPending || edit.isPending}
      error={add.error ?? edit.error}
      onSubmit={submit}
      onClose={onClose}
    >
      <Field label={t("Lesson")} hint={t("A sentence or two that make sense in any goal.")}>
        <Textarea name="text" required defaultValue={lesson?.text} />
      </Field>
      <Field label={t("Kind")}>
        <Select name="kind" defaultValue={lesson?.kind ?? "note"}>
          {Object.entries(kinds).map(([kind, { label }]) => (
            <option key={kind} value={kind}>
              {t(label)}
            </option>
          ))}
        </Select>
      </Field>
    </FormDialog>
  );
}

function Lesson({ lesson }: { lesson: Memory }): ReactNode {
  const t = useT();
  const [dialog, setDialog] = useState<"edit" | "delete" | null>(null);
  const close = (): void => setDialog(null);
  const { label, ...look } = kinds[lesson.kind];
  const remove = useWrite("removeMemory", useSaved(close));
  return (
    <li className="flex items-start gap-1.5 px-4 py-3">
      <div className="flex min-w-0 flex-1 flex-col gap-1.5">
        <p className="wrap-anywhere whitespace-pre-wrap">{lesson.text}</p>
        <p className="flex flex-wrap items-center gap-x-2 text-faint text-xs">
          <Badge {...look}>{t(label)}</Badge>
          <span>{t.rich("By {name}, {when}", { name: lesson.by, when: <RelativeTime at={lesson.at} /> })}</span>
          {lesson.card && <CardLink card={lesson.card} />}
        </p>
      </div>
      <LockedForViewer>
        <IconButton label={t("Edit")} icon={Pencil} onClick={() => setDialog("edit")} />
        <IconButton label={t("Delete")} icon={Trash2} onClick={() => setDialog("delete")} />
      </LockedForViewer>
      {dialog === "edit" && <LessonDialog lesson={lesson} onClose={close} />}
      {dialog === "delete" && (
        <FormDialog
          danger
          title={t("Delete this lesson?")}
          submit={t("Delete")}
          busy={remove.isPending}
          error={remove.error}
          onSubmit={() => remove.mutate({ memory: lesson.id })}
          onClose={close}
        >
          <p className="wrap-anywhere text-muted">{lesson.text}</p>
        </FormDialog>
      )}
    </li>
  );
}

export function MemoryPage(): ReactNode {
  const t = useT();
  const [typed, setTyped] = useState("");
  const [adding, setAdding] = useState(false);
  const search = useDeferredValue(typed.trim());
  const read = useRead(
    "listMemories",
    { search: search || undefined, limit: 1000 },
    { keepPrevious: true, staleTime: 0 },
  );
  return (
    <Page>
      <PageHeader
        title={t("Memory")}
        description={t("Lessons kept across goals. Each turn is given those that match its work.")}
        actions={
          <LockedForViewer>
            <Button icon={Plus} onClick={() => setAdding(true)}>
              {t("Add a lesson")}
            </Button>
          </LockedForViewer>
        }
      />
      <Input
        type="search"
        aria-label={t("Search the lessons")}
        placeholder={t("Search")}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      <Loaded read={read}>
        {({ items }) =>
          items.length === 0 ? (
            <EmptyState icon={Brain} title={search ? t("No lesson matches") : t("No lessons yet")}>
              {search
                ? t("Try other words.")
                : t("The Build loop keeps what worked and what failed after each round. You can add your own.")}
            </EmptyState>
          ) : (
            <ul className="divide-y rounded-lg border">
              {items.map((lesson) => (
                <Lesson key={lesson.id} lesson={lesson} />
              ))}
            </ul>
          )
        }
      </Loaded>
      {adding && <LessonDialog onClose={() => setAdding(false)} />}
    </Page>
  );
}
