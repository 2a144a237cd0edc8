import { hashKey } from "@tanstack/react-query";

/** Without what was left empty, at any depth, so that an untouched field or group gets its default. */
export function pruned(value: unknown): unknown {
  if (typeof value === "string") return value.trim() || undefined;
  if (typeof value !== "object" || value === null || value instanceof Blob) return value ?? undefined;
  const entries = Object.entries(value)
    .map(([name, item]) => [name, pruned(item)])
    .filter(([, item]) => item !== undefined);
  if (entries.length === 0) return undefined;
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

/** Whether two values say the same, whatever the order of their keys and whatever is empty in them. */
export const saysTheSame = (a: unknown, b: unknown): boolean => hashKey([pruned(a)]) === hashKey([pruned(b)]);

/** The values in a group, at any depth, each with its field's name. A list is one value. */
export function byPath(group: object, prefix = ""): [string, unknown][] {
  return Object.entries(group).flatMap(([name, value]): [string, unknown][] => {
    if (value?.constructor === Object) return byPath(value, `${prefix}${name}.`);
    return value === null || value === undefined ? [] : [[prefix + name, value]];
  });
}
