import { Pencil, Plus } from "lucide-react";
import dynamic from "next/dynamic";
import { type KeyboardEvent, type ReactNode, type RefObject, useEffect, useRef, useState } from "react";
import { FormProvider } from "react-hook-form";
import { useHasDraft } from "@/components/data/drafts";
import { saysTheSame } from "@/components/data/form-values";
import { useOperation } from "@/components/data/use-form";
import { AttachToCard } from "@/components/features/attachments/attachments";
import { t } from "@/components/language";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { FormError, Notice } from "@/components/ui/states";
import type { CardView } from "@/lib/operations/replies";

// The parser is large, and a board opens without it.
const Markdown = dynamic(async () => (await import("@/components/ui/markdown")).Markdown, { ssr: false });

interface EditorProps {
  card: CardView;
  field: "title" | "body";
  onClose: () => void;
}

export const inPlaceDraft = ({ key }: CardView, field: EditorProps["field"]): string => `${field}:${key}`;

/** It saves over the version on show, so the server refuses to overwrite any text that this person has not seen. */
function Editor({ card, field, onClose }: EditorProps): ReactNode {
  const form = useOperation("editCard", {
    base: { card: card.key, [field]: "" },
    draft: inPlaceDraft(card, field),
    title: t("Edit {name}", { name: card.key }),
    values: { [field]: card[field] },
    input: (typed) => ({ ...typed, version: card.version }),
    onSuccess: onClose,
  });
  const [clash] = form.clashes;
  const clashes = clash !== undefined;
  function replace(): void {
    clash?.keep("mine");
    form.submit({ despiteClashes: true });
  }

  function cancel(): void {
    form.forget();
    onClose();
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === "Escape" && saysTheSame(form.values[field], card[field])) cancel();
    else if (event.key === "Escape" && field === "title") onClose();
    if (event.key !== "Enter" || !(field === "title" || event.metaKey || event.ctrlKey)) return;
    event.preventDefault();
    form.submit();
  }
  const look =
    field === "title"
      ? { label: t("Title"), className: "font-semibold text-base" }
      : { label: t("Description"), rows: 4 };

  return (
    <div data-editor className="flex flex-col gap-2">
      <FormProvider {...form.fields}>
        <Field name={field} hideLabel autoFocus onKeyDown={onKeyDown} {...look} />
      </FormProvider>
      {clashes ? (
        <Notice tone="warn">
          <p role="alert">{t("Someone changed this while you were writing. It now says:")}</p>
          <p className="mt-1 whitespace-pre-wrap font-medium">{card[field] || t("(nothing)")}</p>
        </Notice>
      ) : (
        <FormError error={form.error} />
      )}
      <div className="flex items-center gap-2">
        {/* A new button, so that a click which was meant for Save cannot replace anything. */}
        <Button
          key={String(clashes)}
          size="sm"
          variant={clashes ? "danger" : "primary"}
          busy={form.busy}
          onClick={clashes ? replace : () => form.submit()}
        >
          {clashes ? t("Replace it with mine") : t("Save")}
        </Button>
        <Button size="sm" variant="ghost" onClick={cancel}>
          {clashes ? t("Keep theirs") : t("Cancel")}
        </Button>
        {field === "body" && !clashes && (
          <p className="ml-auto text-faint text-xs">{t("Markdown. Ctrl+Enter saves.")}</p>
        )}
      </div>
    </div>
  );
}

/** It opens by itself on a draft. The button that opened it gets the focus back. */
function useEditing(draft: string): [boolean, (editing: boolean) => void, RefObject<HTMLButtonElement | null>] {
  const [editing, setEditing] = useState<boolean | null>(null);
  if (useHasDraft(draft) && editing === null) setEditing(true);
  const opener = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (editing === false) opener.current?.focus();
  }, [editing]);
  return [editing === true, setEditing, opener];
}

export function TitleInPlace({ card }: { card: CardView }): ReactNode {
  const [editing, setEditing, opener] = useEditing(inPlaceDraft(card, "title"));
  if (editing) return <Editor card={card} field="title" onClose={() => setEditing(false)} />;
  return (
    <h2 className="wrap-anywhere font-semibold text-lg leading-6 tracking-tight">
      {card.role || card.entrant ? (
        card.title
      ) : (
        <button
          ref={opener}
          type="button"
          title={t("Click to rename")}
          onClick={() => setEditing(true)}
          className="-mx-1 select-text rounded px-1 text-left hover:bg-hover"
        >
          {card.title}
        </button>
      )}
    </h2>
  );
}

export function BodyInPlace({ card }: { card: CardView }): ReactNode {
  const [editing, setEditing, opener] = useEditing(inPlaceDraft(card, "body"));
  if (editing) return <Editor card={card} field="body" onClose={() => setEditing(false)} />;
  if (card.entrant) return card.body && <Markdown text={card.body} />;
  if (card.role) return card.body && <p className="wrap-anywhere whitespace-pre-wrap">{card.body}</p>;
  return (
    <div>
      {card.body && <Markdown text={card.body} />}
      <div className="-ml-2 flex flex-wrap not-first:mt-1.5">
        <Button
          ref={opener}
          size="sm"
          variant="ghost"
          icon={card.body ? Pencil : Plus}
          onClick={() => setEditing(true)}
        >
          {card.body ? t("Change the description") : t("Add a description")}
        </Button>
        <AttachToCard card={card} />
      </div>
    </div>
  );
}
