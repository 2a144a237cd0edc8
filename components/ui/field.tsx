"use client";

import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import { Switch as Radix } from "radix-ui";
import { type ComponentProps, createContext, type ReactNode, useContext, useId } from "react";

const ControlContext = createContext<{ id?: string; "aria-describedby"?: string; "aria-invalid"?: boolean }>({});

interface FieldProps {
  label: string;
  hint?: ReactNode;
  error?: string;
  className?: string;
  children: ReactNode;
}

export function FieldError({ id, error }: { id?: string; error: string }): ReactNode {
  return (
    <p id={id} role="alert" className="text-bad text-xs">
      {error.charAt(0).toUpperCase() + error.slice(1)}
    </p>
  );
}

/** Labels the one Input, Textarea or Select inside it. */
export function Field({ label, hint, error, className, children }: FieldProps): ReactNode {
  const id = useId();
  const note = error ?? hint;
  return (
    <div className={clsx("flex min-w-0 flex-col gap-1.5", className)}>
      <label htmlFor={id} className="font-medium text-xs">
        {label}
      </label>
      <ControlContext value={{ id, "aria-describedby": note ? `${id}-note` : undefined, "aria-invalid": !!error }}>
        {children}
      </ControlContext>
      {error ? (
        <FieldError id={`${id}-note`} error={error} />
      ) : (
        hint && (
          <p id={`${id}-note`} className="text-faint text-xs">
            {hint}
          </p>
        )
      )}
    </div>
  );
}

const control =
  "w-full min-w-0 rounded-md border border-line-strong bg-surface px-2.5 placeholder:text-faint focus-visible:-outline-offset-1 disabled:opacity-50 aria-invalid:border-bad";

/** `mono` is for commands, paths and globs, which a phone or a spell checker must leave alone. */
function typing(mono: boolean | undefined): object {
  return mono ? { spellCheck: false, autoCapitalize: "off", autoCorrect: "off" } : {};
}

export function Input({ mono, className, ...rest }: ComponentProps<"input"> & { mono?: boolean }): ReactNode {
  const classes = clsx(control, "h-8", mono && "font-mono text-xs", className);
  return <input autoComplete="off" {...useContext(ControlContext)} {...typing(mono)} className={classes} {...rest} />;
}

export function Textarea({ mono, className, ...rest }: ComponentProps<"textarea"> & { mono?: boolean }): ReactNode {
  const classes = clsx(control, "block py-1.5", mono && "font-mono text-xs leading-5", className);
  return <textarea rows={3} {...useContext(ControlContext)} {...typing(mono)} className={classes} {...rest} />;
}

export function Select({ className, ...rest }: ComponentProps<"select">): ReactNode {
  return (
    <span className={clsx("relative block", className)}>
      <select {...useContext(ControlContext)} className={clsx(control, "h-8 appearance-none pr-7")} {...rest} />
      <ChevronDown aria-hidden className="pointer-events-none absolute top-2.25 right-2 size-3.5 text-faint" />
    </span>
  );
}

interface SwitchProps {
  label: string;
  hint?: ReactNode;
  checked: boolean;
  onChange: (checked: boolean) => void;
  disabled?: boolean;
}

export function Switch({ label, hint, checked, onChange, disabled }: SwitchProps): ReactNode {
  const id = useId();
  return (
    <div className="flex items-start gap-2">
      <Radix.Root
        id={id}
        checked={checked}
        onCheckedChange={onChange}
        disabled={disabled}
        className="mt-0.5 h-4 w-7 shrink-0 rounded-full bg-line-strong p-0.5 transition-colors disabled:opacity-50 data-[state=checked]:bg-accent"
      >
        <Radix.Thumb className="block size-3 rounded-full bg-surface transition-transform data-[state=checked]:translate-x-3" />
      </Radix.Root>
      <div>
        <label htmlFor={id} className="block font-medium">
          {label}
        </label>
        {hint && <p className="text-faint text-xs">{hint}</p>}
      </div>
    </div>
  );
}
