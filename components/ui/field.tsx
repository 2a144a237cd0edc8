import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import { Switch as Radix } from "radix-ui";
import {
  type AriaAttributes,
  type ComponentProps,
  type CSSProperties,
  createContext,
  type KeyboardEvent as ReactKeyboardEvent,
  type ReactNode,
  useContext,
  useId,
  useImperativeHandle,
  useState,
} from "react";
import { type ControllerRenderProps, useController, useFormContext } from "react-hook-form";

const ControlContext = createContext<AriaAttributes & { id?: string }>({});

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

export function FieldError({ id, error }: { id?: string; error: string }): ReactNode {
  return (
    <p id={id} role="alert" className="text-bad text-xs">
      {error.charAt(0).toUpperCase() + error.slice(1)}
    </p>
  );
}

type Passed = Pick<ComponentProps<"input">, "placeholder" | "autoFocus" | "accept" | "readOnly">;

export interface FieldProps extends Passed {
  /** Its path in the form's values, such as "checks.test". */
  name: string;
  label: string;
  hideLabel?: boolean;
  hint?: ReactNode;
  /** A fault that was found outside the form. */
  error?: string;
  /** For a field that the schema lets be empty, and this form does not. */
  required?: boolean;
  type?: "number" | "password" | "datetime-local" | "file" | "switch";
  /** Its text is never written to the browser's storage. */
  secret?: boolean;
  /** The number is stored as this many times what is typed. */
  scale?: number;
  /** Its value is a list, with this between the items. */
  list?: "lines" | "commas";
  /** Labels by value. It starts on the first. */
  options?: Record<string, string>;
  /** It takes several lines, and grows from this many. */
  rows?: number;
  mono?: boolean;
  className?: string;
  onChange?: (value: unknown) => void;
  onBlur?: () => void;
  onKeyDown?: (event: ReactKeyboardEvent) => void;
  /** A control of its own. */
  children?: (field: ControllerRenderProps) => ReactNode;
}

/** An empty field holds "", since react-hook-form takes undefined to mean the default value. */
function parsed(text: string, { type, list, scale }: FieldProps): unknown {
  if (list) return text.split(list === "lines" ? "\n" : /[,，]/).flatMap((item) => item.trim() || []);
  if (type !== "number" || !text) return text;
  return scale ? Math.round(Number(text) * scale) : Number(text);
}

function printed(value: unknown, { list, scale }: FieldProps): string {
  if (Array.isArray(value)) return value.join(list === "lines" ? "\n" : ", ");
  return String(scale && typeof value === "number" ? Number((value / scale).toFixed(3)) : (value ?? ""));
}

function Control({ field, ...props }: FieldProps & { field: ControllerRenderProps }): ReactNode {
  const { name, type, rows, mono, options, accept, placeholder, autoFocus, readOnly, onBlur, onKeyDown } = props;
  const labelled = useContext(ControlContext);
  // What was typed stays on show, with its trailing comma or zero, for as long as it stands for the value.
  const [typed, setTyped] = useState("");
  const isCurrent = JSON.stringify(parsed(typed, props)) === JSON.stringify(field.value);
  function change(value: unknown): void {
    field.onChange(value);
    props.onChange?.(value);
  }
  const common = {
    ...{ name, autoFocus, onBlur, onKeyDown },
    value: isCurrent ? typed : printed(field.value, props),
    onChange({ target }: { target: { value: string } }) {
      setTyped(target.value);
      change(parsed(target.value, props));
    },
  };

  if (type === "file") {
    const look = "py-1 touch:py-2 file:mr-3 file:font-medium file:text-accent";
    return (
      <Input type="file" accept={accept} className={look} onChange={({ target }) => change(target.files?.[0] ?? "")} />
    );
  }
  if (options) {
    return (
      <span className="relative block">
        <select {...labelled} {...common} className={clsx(control, "h-8 appearance-none pr-7")}>
          {Object.entries(options).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
        <ChevronDown
          aria-hidden
          className="pointer-events-none absolute top-1/2 right-2 -translate-y-1/2 size-3.5 text-faint"
        />
      </span>
    );
  }
  const text = { ...common, mono, placeholder, readOnly };
  if (!rows) return <Input type={type} step={type === "number" ? "any" : undefined} {...text} />;
  return (
    <Textarea
      rows={rows}
      className="field-sizing-content max-h-80 min-h-[calc(var(--rows)*1lh+12px)] touch:min-h-[max(2.75rem,var(--rows)*1lh+12px)]"
      style={{ "--rows": rows } as CSSProperties}
      {...text}
    />
  );
}

interface Traits {
  label: string;
  isChoice?: boolean;
  isSecret?: boolean;
  /** A value as the field would show it. */
  print?: (value: unknown) => string;
}

const traits = new WeakMap<object, Record<string, Traits>>();

/** What a form's draft needs to know of one of its fields. */
export const traitsOf = (control: object, name: string): Traits | undefined => traits.get(control)?.[name];

/** For a control that is no `Field`. */
export function useTraits(name: string, own: Traits): void {
  const { control: form } = useFormContext();
  traits.set(form, { ...traits.get(form), [name]: own });
}

/** One value of the form around it, with its label, its hint and its fault. */
export function Field(props: FieldProps): ReactNode {
  const { name, label, hideLabel, hint, required, type, options, className, children } = props;
  const id = useId();
  const defaultValue = parsed(Object.keys(options ?? {})[0] ?? "", props);
  const { field, fieldState } = useController({ name, defaultValue, rules: { required } });
  useTraits(name, {
    label,
    isChoice: !!options || type === "switch",
    isSecret: props.secret || type === "password",
    print: (value) => options?.[String(value)] ?? printed(value, props),
  });
  const error = fieldState.error?.message ?? props.error;
  useImperativeHandle(field.ref, () => ({
    focus() {
      const element = document.getElementById(id);
      element?.closest("details")?.setAttribute("open", "");
      element?.focus();
    },
  }));

  if (type === "switch") return <Switch label={label} hint={hint} checked={!!field.value} onChange={field.onChange} />;
  const note = `${id}-note`;
  return (
    <div className={clsx("relative flex min-w-0 flex-col gap-1.5", className)}>
      <label htmlFor={id} className={hideLabel ? "sr-only" : "font-medium text-xs"}>
        {label}
      </label>
      <ControlContext
        value={{
          id,
          "aria-describedby": error || hint ? note : undefined,
          "aria-invalid": !!error,
          "aria-required": required,
        }}
      >
        {children ? children(field) : <Control {...props} field={field} />}
      </ControlContext>
      {error && <FieldError id={note} error={error} />}
      {!error && hint && (
        <p id={note} className="text-faint text-xs">
          {hint}
        </p>
      )}
    </div>
  );
}
