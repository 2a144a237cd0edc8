import { clsx } from "clsx";
import { KeyRound, X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type ComponentProps, createContext, type ReactNode, useContext, useState } from "react";
import { t } from "@/components/language";
import { Button, IconButton } from "./button";
import { Notice } from "./states";

const CloseContext = createContext<() => void>(() => {});

/** Closes the dialog that the caller is in, or that its `DialogButton` opened. */
export const useClose = (): (() => void) => useContext(CloseContext);

export interface DialogProps {
  title: string;
  description?: ReactNode;
  /** Not needed inside a `DialogButton`. */
  onClose?: () => void;
  wide?: boolean;
  /** It fills the window, and its content scrolls. */
  full?: boolean;
  /** It has no heading or padding, and holds nothing that a click outside could lose. */
  bare?: boolean;
  children?: ReactNode;
}

/** Outside a form the first button may be an answer, which a stray Enter must not give. */
function focusSafely(event: Event): void {
  const dialog = event.target as HTMLElement;
  if (dialog.querySelector("form, [role=combobox]")) return;
  event.preventDefault();
  dialog.focus();
}

/** It is open for as long as it is rendered. */
export function Dialog({ title, description, onClose, wide, full, bare, children }: DialogProps): ReactNode {
  const closeOuter = useClose();
  const close = onClose ?? closeOuter;
  const [opener] = useState(() => globalThis.document?.activeElement as HTMLElement | null);
  return (
    <Radix.Root open onOpenChange={() => close()}>
      <Radix.Portal>
        <Radix.Overlay
          className={clsx(
            "fixed inset-0 z-40 flex animate-appear items-start justify-center overflow-y-auto bg-scrim",
            full ? "sm:p-3" : "p-3 sm:py-[8vh]",
          )}
        >
          <Radix.Content
            {...(description ? {} : { "aria-describedby": undefined })}
            onInteractOutside={(event) => bare || event.preventDefault()}
            onOpenAutoFocus={focusSafely}
            onCloseAutoFocus={() => document.activeElement === document.body && opener?.focus()}
            className={clsx(
              "relative w-full min-w-0 rounded-xl border bg-surface shadow-float outline-none",
              full && "flex h-full flex-col p-2 pt-5 max-sm:rounded-none sm:p-5",
              !full && (bare ? "max-w-xl sm:mt-[6vh]" : wide ? "max-w-4xl p-5" : "max-w-lg p-5"),
            )}
          >
            <Radix.Title className={bare ? "sr-only" : "wrap-anywhere pr-8 font-semibold text-base"}>
              {title}
            </Radix.Title>
            {description && (
              <Radix.Description className="wrap-anywhere mt-1 text-muted">{description}</Radix.Description>
            )}
            <div className={clsx(!bare && "mt-4", full && "flex min-h-0 flex-1 flex-col")}>
              <CloseContext value={close}>{children}</CloseContext>
            </div>
            {!bare && (
              <IconButton
                label={t("Close")}
                icon={X}
                onClick={close}
                className="absolute top-4 right-4 touch:top-2 touch:right-2"
              />
            )}
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}

type DialogButtonProps = ComponentProps<typeof Button> & { label: string; iconOnly?: boolean };

/** A button whose children, a dialog, are rendered only once it is pressed. */
export function DialogButton({ label, iconOnly, children, ...button }: DialogButtonProps): ReactNode {
  const [open, setOpen] = useState(false);
  const look = iconOnly ? ({ variant: "ghost", size: "icon", "aria-label": label, title: label } as const) : {};
  return (
    <>
      <Button {...look} {...button} onClick={() => setOpen(true)}>
        {!iconOnly && label}
      </Button>
      {open && <CloseContext value={() => setOpen(false)}>{children}</CloseContext>}
    </>
  );
}

interface SecretProps extends DialogProps {
  advice: string;
  /** The words on its button. */
  done: string;
}

/** For a token or a link that is shown only once. */
export function SecretDialog({ advice, done, children, ...dialog }: SecretProps): ReactNode {
  const close = useClose();
  return (
    <Dialog {...dialog}>
      <div className="flex flex-col gap-4">
        <Notice tone="warn" icon={KeyRound}>
          {advice}
        </Notice>
        {children}
        <Button variant="primary" className="self-end" onClick={dialog.onClose ?? close}>
          {done}
        </Button>
      </div>
    </Dialog>
  );
}
