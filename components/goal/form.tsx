"use client";

import { type ComponentProps, createContext, type ReactNode, useContext, useEffect, useRef, useState } from "react";
import { fieldError } from "@/components/data/api";
import { Field, Input, Select, Switch, Textarea } from "@/components/ui/field";
import { FormError } from "@/components/ui/states";
import type { Values } from "./values";

interface Draft {
  values: Values;
  change: (changes: Values) => void;
  error: Error | null;
}

/** The fields below read and write it by name, and each shows the refusal that names it. */
export const DraftContext = createContext<Draft>({ values: {}, change: () => {}, error: null });

export function useValues(initial: Values): [Values, (changes: Values) => void] {
  const [values, setValues] = useState(initial);
  return [values, (changes) => setValues((before) => ({ ...before, ...changes }))];
}

/** Only the first problem: the others belong to other fields. */
export function errorAt(error: Error | null, name: string): string | undefined {
  return fieldError(error, name)?.split(/; (?=[\w.]+: )/)[0];
}

interface Labelled {
  name: string;
  label: string;
  hint?: ReactNode;
  className?: string;
}

type TextProps = Labelled &
  Pick<ComponentProps<"input">, "placeholder" | "type" | "autoFocus"> & {
    mono?: boolean;
    /** With rows, it takes several lines. */
    rows?: number;
    onBlur?: () => void;
  };

export function TextField({ name, label, hint, className, rows, type, ...rest }: TextProps): ReactNode {
  const { values, change, error } = useContext(DraftContext);
  const control = {
    ...rest,
    value: values[name] ?? "",
    onChange: (event: { target: { value: string } }) => change({ [name]: event.target.value }),
  };
  return (
    <Field label={label} hint={hint} error={errorAt(error, name)} className={className}>
      {rows ? (
        <Textarea
          rows={rows}
          className="field-sizing-content max-h-60"
          style={{ minHeight: `${rows * 20 + 12}px` }}
          {...control}
        />
      ) : (
        <Input type={type} step={type === "number" ? "any" : undefined} {...control} />
      )}
    </Field>
  );
}

export function ChoiceField({ name, options, ...field }: Labelled & { options: Record<string, string> }): ReactNode {
  const { values, change, error } = useContext(DraftContext);
  return (
    <Field {...field} error={errorAt(error, name)}>
      <Select value={values[name] ?? ""} onChange={(event) => change({ [name]: event.target.value })}>
        {Object.entries(options).map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </Select>
    </Field>
  );
}

export function SwitchField({ name, label, hint }: Labelled): ReactNode {
  const { values, change } = useContext(DraftContext);
  const checked = values[name] === "true";
  return <Switch label={label} hint={hint} checked={checked} onChange={(on) => change({ [name]: String(on) })} />;
}

/**
 * Takes the person to the refused field. A refusal that no field shows is shown here.
 * Turn `focus` off for one that can arrive while the person is typing elsewhere.
 */
export function DraftError({ focus = true }: { focus?: boolean }): ReactNode {
  const { error } = useContext(DraftContext);
  const place = useRef<HTMLDivElement>(null);
  const [unplaced, setUnplaced] = useState<Error | null>(null);
  useEffect(() => {
    const field = error && place.current?.closest("form")?.querySelector<HTMLElement>("[aria-invalid=true]");
    field?.closest("details")?.setAttribute("open", "");
    if (focus) field?.focus();
    setUnplaced(field ? null : error);
  }, [error, focus]);
  return (
    <div ref={place} className="empty:hidden">
      <FormError error={unplaced} />
    </div>
  );
}
