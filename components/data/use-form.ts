import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { type FieldValues, get, type Resolver, set, type UseFormReturn, useForm } from "react-hook-form";
import { t } from "@/components/language";
import type { InputOf, OperationName, OutputOf } from "@/lib/operations";
import type { Problem } from "@/lib/operations/replies";
import { problemOf } from "./api";
import { useConnection, writtenReads } from "./connection";
import { pruned } from "./form-values";
import { act } from "./hooks";
import { type FormDraft, useDraft } from "./use-draft";

// The operations' schemas are large, so they load with the first keystroke and not with the page.
// Without them, as when the server is away, the input is sent unchecked.
const loadChecks = (): Promise<typeof import("./check-input") | null> =>
  typeof window === "undefined" ? Promise.resolve(null) : import("./check-input").catch(() => null);

interface FormOptions<Input, Output> {
  /** The input before the fields are added: what it is about, and what an empty field stands for. */
  base?: Partial<Input>;
  /** What the fields start with. One that was not typed in follows it when it changes. */
  values?: object;
  /** For fields that are not shaped as the input is. It is given `base` and the filled fields that are on show. */
  input?: (typed: Input & FieldValues) => Input;
  /** The name under which typed text is kept. Default: the operation and `base`. */
  draft?: string;
  /** What its draft is listed as. Default: the page's title. */
  title?: string;
  /** The operation only previews, so its text is still needed afterwards. */
  keepsDraft?: boolean;
  send?: (input: Input) => Promise<Output>;
  onSuccess?: (output: Output, input: Input) => void;
}

export interface FormHandle<Input = unknown, Output = unknown> extends FormDraft {
  fields: UseFormReturn;
  /** Every filled field, on show or not. */
  values: FieldValues;
  write: UseMutationResult<Output, Error, Input>;
  busy: boolean;
  /** A refusal that no field shows. */
  error: Error | null;
  submit: (options?: { despiteClashes: boolean }) => void;
}

/** A refusal's detail names each field before its fault. This is the first fault alone. */
export function faultIn({ field = "", detail }: Problem): string {
  const [first = ""] = detail.split(/[;；]\s*(?=[\w.]+[:：])/);
  return first.startsWith(field) ? first.slice(field.length).replace(/^[:：]\s*/, "") : first;
}

/** A form whose `Field`s make one input. With an operation, its schema checks that input before it is sent. */
export function useSubmit<Input, Output>(
  options: FormOptions<Input, Output> & Required<Pick<FormOptions<Input, Output>, "draft" | "send">>,
  operation?: OperationName,
): FormHandle<Input, Output> {
  const { base, draft, input: toInput = (typed) => typed } = options;

  const { refresh } = useConnection();
  const shown = useRef<string[]>([]);

  const resolver: Resolver = async (values, _, form) => {
    const rulesOf = (name: string): { mount?: boolean; required?: boolean } => get(form.fields, name) ?? {};
    // A field that is hidden keeps its text, and is not sent.
    shown.current = (form.names ?? []).filter((name) => rulesOf(name).mount);
    const [typed, errors] = [{}, {}];
    for (const name of shown.current) set(typed, name, get(values, name));
    const input = toInput({ ...base, ...(pruned(typed) as object) } as Input & FieldValues) as FieldValues;
    const checks = operation && shown.current.length > 0 && (await loadChecks());
    const faultAt = checks ? await checks.faultsOf(operation, input) : undefined;
    for (const name of shown.current) {
      const isMissing = rulesOf(name).required && pruned(get(values, name)) === undefined;
      const message = isMissing ? t("Must not be empty") : faultAt?.(name);
      if (message) set(errors, name, { type: "validate", message });
    }
    return { values: input, errors };
  };
  const fields = useForm({ defaultValues: options.values as FieldValues, resolver, reValidateMode: "onSubmit" });

  const { clashes, forget } = useDraft(fields, { name: draft, title: options.title, saved: options.values });
  useEffect(
    () =>
      fields.watch((_, { name, type }) => {
        if (!name || type !== "change") return;
        fields.clearErrors(name);
        void loadChecks();
      }).unsubscribe,
    [fields],
  );

  const fieldOf = (error: Error): string | undefined =>
    shown.current.find((name) => `${problemOf(error).field}.`.startsWith(`${name}.`));
  const write = useMutation({
    mutationFn: (input: Input) => options.send(input),
    onSuccess(output, input) {
      if (!options.keepsDraft) forget();
      refresh(...writtenReads);
      options.onSuccess?.(output, input);
    },
    onError(error) {
      const name = fieldOf(error);
      if (name) fields.setError(name, { message: faultIn(problemOf(error)) }, { shouldFocus: true });
    },
  });

  const busy = write.isPending || fields.formState.isSubmitting;
  return {
    fields,
    values: (pruned(fields.watch()) ?? {}) as FieldValues,
    write,
    busy,
    error: write.error && !fieldOf(write.error) ? write.error : null,
    submit({ despiteClashes } = { despiteClashes: false }) {
      if (busy || (clashes.length > 0 && !despiteClashes)) return;
      void fields.handleSubmit((input) => write.mutate(input as Input), write.reset)();
    },
    // While it is being saved, the change that arrives may be this form's own.
    clashes: write.isPending ? [] : clashes,
    forget,
  };
}

export type OperationOptions<Name extends OperationName> = FormOptions<InputOf<Name>, OutputOf<Name>>;

/** The form of one operation, which is sent through the server action. */
export function useOperation<Name extends OperationName>(
  name: Name,
  { draft, send = (input) => act(name, input), ...options }: OperationOptions<Name>,
): FormHandle<InputOf<Name>, OutputOf<Name>> {
  return useSubmit({ ...options, send, draft: draft ?? JSON.stringify([name, options.base]) }, name);
}
