export interface FormValues {
  text: (name: string) => string;
  /** Undefined where it was left empty. */
  optional: (name: string) => string | undefined;
  lines: (name: string, separator?: RegExp) => string[];
}

export function valuesOf(form: FormData): FormValues {
  const text = (name: string): string => String(form.get(name) ?? "").trim();
  return {
    text,
    optional: (name) => text(name) || undefined,
    lines: (name, separator = /\n/) =>
      text(name)
        .split(separator)
        .map((line) => line.trim())
        .filter(Boolean),
  };
}
