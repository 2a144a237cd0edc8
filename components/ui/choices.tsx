import clsx from "clsx";
import type { ReactNode } from "react";
import { Field } from "./field";

interface ChoicesProps {
  name: string;
  label: string;
  hint: string;
  options: Record<string, string>;
  /** Its labels are short, so two fit on a line. */
  paired?: boolean;
}

/** Its value is the list of what is ticked. One that is no longer among the options stays, under its own name. */
export function Choices({ options, paired, ...field }: ChoicesProps): ReactNode {
  return (
    <Field {...field} list="commas">
      {({ value, onChange }) => {
        const chosen: string[] = value || [];
        const toggle = (id: string): void =>
          onChange(chosen.includes(id) ? chosen.filter((other) => other !== id) : [...chosen, id]);
        return (
          <fieldset
            aria-label={field.label}
            className={clsx(
              "grid max-h-44 min-w-0 gap-x-3 overflow-y-auto rounded-md border px-2.5 py-1.5",
              paired ? "grid-cols-2" : "grid-cols-1",
            )}
          >
            {[...new Set([...Object.keys(options), ...chosen])].map((id) => (
              <label key={id} title={options[id]} className="flex items-center gap-2 py-1 max-sm:py-2">
                <input
                  type="checkbox"
                  className="accent-accent"
                  checked={chosen.includes(id)}
                  onChange={() => toggle(id)}
                />
                <span className="truncate">{options[id] ?? id}</span>
              </label>
            ))}
          </fieldset>
        );
      }}
    </Field>
  );
}
