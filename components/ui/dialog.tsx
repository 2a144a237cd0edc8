"use client";

import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type ReactNode, useState } from "react";
import { useT } from "@/components/language";
import { Button, IconButton } from "./button";
import { FormError } from "./states";

interface DialogProps {
  title: string;
  description?: ReactNode;
  onClose: () => void;
  wide?: boolean;
  children: ReactNode;
}

/** Outside a form the first button may be an answer, which a stray Enter must not give. */
function focusSafely(event: Event): void {
  const dialog = event.target as HTMLElement;
  if (dialog.querySelector("form")) return;
  event.preventDefault();
  dialog.focus();
}

/** It is open for as long as it is rendered. A click outside leaves it open, so that nothing typed is lost. */
export function Dialog({ title, description, onClose, wide, children }: DialogProps): ReactNode {
  const t = useT();
  const [opener] = useState(() => globalThis.document?.activeElement as HTMLElement | null);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 flex animate-appear items-start justify-center overflow-y-auto bg-scrim p-3 sm:py-[8vh]">
          <Radix.Content
            {...(description ? {} : { "aria-describedby": undefined })}
            onInteractOutside={(event) => event.preventDefault()}
            onOpenAutoFocus={focusSafely}
            onCloseAutoFocus={() => opener?.focus()}
            className={clsx(
              "relative w-full min-w-0 rounded-xl border bg-surface p-5 shadow-float outline-none",
              wide ? "max-w-4xl" : "max-w-lg",
            )}
          >
            <Radix.Title className="wrap-anywhere pr-8 font-semibold text-base">{title}</Radix.Title>
            {description && (
              <Radix.Description className="wrap-anywhere mt-1 text-muted">{description}</Radix.Description>
            )}
            <div className="mt-4">{children}</div>
            <IconButton label={t("Close")} icon={X} onClick={onClose} className="absolute top-4 right-4" />
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface FormDialogProps extends DialogProps {
  submit: string;
  onSubmit: (form: FormData) => void;
  busy?: boolean;
  danger?: boolean;
  error?: Error | null;
}

/** A dialog that holds one form. Ctrl+Enter submits it from any field. */
export function FormDialog({ submit, onSubmit, busy, danger, error, children, ...dialog }: FormDialogProps): ReactNode {
  const t = useT();
  return (
    <Dialog {...dialog}>
      <form
        className="flex flex-col gap-4"
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          if (!busy) onSubmit(new FormData(event.currentTarget));
        }}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || !(event.metaKey || event.ctrlKey)) return;
          event.preventDefault();
          event.currentTarget.requestSubmit();
        }}
      >
        {children}
        <FormError error={error} />
        <div className="sticky -bottom-3 -mx-5 -mb-5 flex justify-end gap-2 rounded-b-xl border-t bg-surface px-5 py-3 sm:-bottom-[8vh]">
          <Button variant="ghost" onClick={dialog.onClose}>
            {t("Cancel")}
          </Button>
          <Button type="submit" variant={danger ? "danger" : "primary"} busy={busy}>
            {submit}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
