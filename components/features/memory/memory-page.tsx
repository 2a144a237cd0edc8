"use client";

import { Brain, Check, Pencil, Plus, StickyNote, Trash2, X } from "lucide-react";
import { type ReactNode, useDeferredValue, useState } from "react";
import { OperationDialog } from "@/components/data/form";
import { useRead } from "@/components/data/hooks";
import { LockedForViewer } from "@/components/data/me";
import { CardLink } from "@/components/features/common/cards";
import { msg, optionsOf, t } from "@/components/language";
import { StateBadge } from "@/components/ui/badge";
import { DialogButton } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/field";
import { Page, PageHeader } from "@/components/ui/page";
import { EmptyState, LoadedList } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import type { Memory } from "@/lib/model/documents";

const kinds = {
  worked: { label: msg("Worked"), tone: "good", icon: Check },
  failed: { label: msg("Failed"), tone: "bad", icon: X },
  note: { label: msg("Note"), tone: "neutral", icon: StickyNote },
} as const;

function LessonFields(): ReactNode {
  return (
    <>
      <Field
        name="text"
        required
        rows={3}
        label={t("Lesson")}
        hint={t("A sentence or two that make sense in any goal.")}
      />
      <Field name="kind" label={t("Kind")} options={optionsOf(kinds)} />
    </>
  );
}

function Lesson({ lesson }: { lesson: Memory }): ReactNode {
  const base = { memory: lesson.id };
  return (
    <li className="flex items-start gap-1.5 px-4 py-3">
      <div className="flex min-w-0 flex-1 flex-col gap-1.5">
        <p className="wrap-anywhere whitespace-pre-wrap">{lesson.text}</p>
        <p className="flex flex-wrap items-center gap-x-2 text-faint text-xs">
          <StateBadge {...kinds[lesson.kind]} />
          <span>{t.rich("By {name}, {when}", { name: lesson.by, when: <RelativeTime at={lesson.at} /> })}</span>
          {lesson.card && <CardLink card={lesson.card} />}
        </p>
      </div>
      <LockedForViewer>
        <DialogButton iconOnly label={t("Edit")} icon={Pencil}>
          <OperationDialog
            operation="editMemory"
            base={base}
            values={lesson}
            title={t("Edit the lesson")}
            submit={t("Save")}
          >
            <LessonFields />
          </OperationDialog>
        </DialogButton>
        <DialogButton iconOnly label={t("Delete")} icon={Trash2}>
          <OperationDialog
            danger
            operation="removeMemory"
            base={base}
            title={t("Delete this lesson?")}
            effect={lesson.text}
            submit={t("Delete")}
          />
        </DialogButton>
      </LockedForViewer>
    </li>
  );
}

export function MemoryPage(): ReactNode {
  const [typed, setTyped] = useState("");

  const search = useDeferredValue(typed.trim());
  const read = useRead(
    "listMemories",
    { search: search || undefined, limit: 1000 },
    { keepPrevious: true, staleTime: 0 },
  );
  const empty = (
    <EmptyState icon={Brain} title={search ? t("No lesson matches") : t("No lessons yet")}>
      {search
        ? t("Try other words.")
        : t("The Build loop keeps what worked and what failed after each round. You can add your own.")}
    </EmptyState>
  );
  return (
    <Page>
      <PageHeader
        title={t("Memory")}
        description={t("Lessons kept across goals. Each turn is given those that match its work.")}
        actions={
          <LockedForViewer>
            <DialogButton icon={Plus} label={t("Add a lesson")}>
              <OperationDialog
                operation="addMemory"
                values={{ kind: "note" }}
                title={t("Add a lesson")}
                submit={t("Save")}
              >
                <LessonFields />
              </OperationDialog>
            </DialogButton>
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
      <LoadedList read={read} empty={empty}>
        {(lesson) => <Lesson key={lesson.id} lesson={lesson} />}
      </LoadedList>
    </Page>
  );
}
