import type { ComponentProps, ReactNode, SyntheticEvent } from "react";
import { type FieldValues, FormProvider } from "react-hook-form";
import { t } from "@/components/language";
import { Button } from "@/components/ui/button";
import { Dialog, type DialogProps, useClose } from "@/components/ui/dialog";
import { FormError } from "@/components/ui/states";
import type { InputOf, OperationName, OutputOf } from "@/lib/operations";
import { Clashes } from "./unsent";
import { type FormHandle, type OperationOptions, useOperation } from "./use-form";

type Handle = Omit<FormHandle, "write">;

interface FormProps extends ComponentProps<"form"> {
  form: Handle;
  /** Its buttons, which come below a refusal. */
  footer?: ReactNode;
}

/** Ctrl+Enter submits it from any field. */
export function Form({ form, footer, className, children, onKeyDown, ...rest }: FormProps): ReactNode {
  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    // React's events reach a form that lies under this one's dialog.
    event.stopPropagation();
    form.submit();
  }
  return (
    <FormProvider {...form.fields}>
      <form
        {...rest}
        className={className ?? "flex flex-col gap-4"}
        onSubmit={submit}
        onKeyDown={(event) =>
          event.key === "Enter" && (event.metaKey || event.ctrlKey) ? submit(event) : onKeyDown?.(event)
        }
      >
        {children}
        <Clashes clashes={form.clashes} />
        <FormError error={form.error} />
        {footer}
      </form>
    </FormProvider>
  );
}

interface FormDialogProps extends DialogProps {
  /** The words on its button. */
  submit: string;
  danger?: boolean;
}

/** Only Cancel drops what was typed. After Escape or Close, it is there when the dialog opens again. */
export function FormDialog({
  form,
  submit,
  danger,
  children,
  ...dialog
}: FormDialogProps & { form: Handle }): ReactNode {
  const close = useClose();
  function cancel(): void {
    form.forget();
    (dialog.onClose ?? close)();
  }
  const footer = (
    <div className="sticky -bottom-3 -mx-5 -mb-5 flex justify-end gap-2 rounded-b-xl border-t bg-surface px-5 py-3 sm:-bottom-[8vh]">
      <Button variant="ghost" onClick={cancel}>
        {t("Cancel")}
      </Button>
      <Button type="submit" variant={danger ? "danger" : "primary"} busy={form.busy} disabled={form.clashes.length > 0}>
        {submit}
      </Button>
    </div>
  );
  return (
    <Dialog {...dialog}>
      <Form form={form} footer={footer}>
        {children}
      </Form>
    </Dialog>
  );
}

export interface OperationDialogProps<Name extends OperationName>
  extends Omit<FormDialogProps, "children">,
    Omit<OperationOptions<Name>, "title"> {
  operation: Name;
  /** What the operation will do, for a dialog that only asks for a yes. */
  effect?: string;
  /** A dialog that takes this one's place afterwards. */
  result?: (output: OutputOf<Name>, input: InputOf<Name>) => ReactNode;
  children?: ReactNode | ((values: FieldValues) => ReactNode);
}

/** A dialog that makes one call, and then closes. */
export function OperationDialog<Name extends OperationName>(props: OperationDialogProps<Name>): ReactNode {
  const { operation, effect, result, children } = props;
  const closeOuter = useClose();
  const close = props.onClose ?? closeOuter;
  const form = useOperation(operation, {
    ...props,
    onSuccess(output, input) {
      props.onSuccess?.(output, input);
      if (!result?.(output, input)) close();
    },
  });
  const outcome = form.write.isSuccess && result?.(form.write.data, form.write.variables);
  if (outcome) return outcome;
  return (
    <FormDialog {...props} form={form}>
      {effect && <p className="wrap-anywhere text-muted">{effect}</p>}
      {typeof children === "function" ? children(form.values) : children}
    </FormDialog>
  );
}
