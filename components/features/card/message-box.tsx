import type { KeyboardEvent, ReactNode } from "react";
import { toast } from "sonner";
import { Form } from "@/components/data/form";
import { act } from "@/components/data/hooks";
import { type FormHandle, useOperation } from "@/components/data/use-form";
import { forgetFiles, uploadWaiting, useFileTarget, useWaitingFiles } from "@/components/features/attachments/files";
import { FilePicker, WaitingList } from "@/components/features/attachments/waiting";
import { t } from "@/components/language";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import type { CardView } from "@/lib/operations/replies";

interface ComposerProps {
  form: Omit<FormHandle, "write">;
  draft: string;
  label: string;
  placeholder: string;
  submit: string;
  /** Files alone are not enough to send. */
  needsText?: boolean;
}

/** One line at the foot of the panel, with the files that go with it. Enter sends it. */
function Composer({ form, draft, label, placeholder, submit, needsText }: ComposerProps): ReactNode {
  const waiting = useWaitingFiles(draft);
  const isFilled = Boolean(form.values.text) || (!needsText && waiting.files.length > 0);
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== "Enter" || event.shiftKey || !(event.target instanceof HTMLTextAreaElement)) return;
    event.preventDefault();
    if (isFilled) form.submit();
  }
  return (
    <Form
      form={form}
      className="flex shrink-0 flex-col gap-2 border-t p-3"
      onKeyDown={onKeyDown}
      {...useFileTarget(form.busy ? null : waiting.add)}
    >
      <WaitingList {...waiting} />
      <div className="flex items-end gap-2">
        <Field
          name="text"
          hideLabel
          rows={1}
          label={label}
          placeholder={placeholder}
          readOnly={form.busy}
          className="flex-1 [&_textarea]:max-h-40 [&_textarea]:resize-none [&_textarea]:py-1.25 touch:[&_textarea]:py-2.25"
        />
        <FilePicker
          iconOnly
          label={t("Add a file")}
          disabled={form.busy}
          className="-mx-1 mb-0.5 touch:mb-0"
          onFiles={waiting.add}
        />
        <Button type="submit" disabled={!isFilled} busy={form.busy}>
          {submit}
        </Button>
      </div>
    </Form>
  );
}

function effectOf({ lease, column, race }: CardView): string {
  if (race?.ending === null) return t("Message every entry. Their turns restart with it.");
  if (lease?.dispatched) return t("Message {name}. Its turn restarts with it.", { name: lease.holder });
  return column === "verifying"
    ? t("Send it back to its agent with a message")
    : t("Leave a message for its next turn");
}

export const messageDraft = ({ key }: CardView): string => `message:${key}`;

export function MessageBox({ card }: { card: CardView }): ReactNode {
  const draft = messageDraft(card);
  const form = useOperation("comment", {
    base: { card: card.key },
    draft,
    title: t("A message on {card}", { card: card.key }),
    send: async (input) => act("comment", { ...input, ...(await uploadWaiting(draft, card.key)) }),
    onSuccess(): void {
      form.fields.setValue("text", "");
      forgetFiles(draft);
      toast(t("Your message is on {card}.", { card: card.key }), { duration: 2500 });
    },
  });
  return (
    <Composer {...{ form, draft }} label={t("Message the agent")} placeholder={effectOf(card)} submit={t("Send")} />
  );
}

export function AskBox({ card, onAsked }: { card: CardView; onAsked(): void }): ReactNode {
  const draft = `ask:${card.key}`;
  const form = useOperation("askAbout", {
    base: { card: card.key },
    draft,
    title: t("A question about {card}", { card: card.key }),
    async send(input) {
      await uploadWaiting(draft, card.key);
      return act("askAbout", input);
    },
    onSuccess(): void {
      form.fields.setValue("text", "");
      forgetFiles(draft);
      onAsked();
    },
  });
  return (
    <Composer
      {...{ form, draft }}
      needsText
      label={t("Ask about this work")}
      placeholder={t("Ask about it, without reopening it")}
      submit={t("Ask")}
    />
  );
}
