import { hashKey } from "@tanstack/react-query";
import type { FieldValues } from "react-hook-form";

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

const draftKey = (draft: string): string => `loopboard:draft:${draft}`;

/** What was typed and not sent, by field. It outlasts a closed dialog, a change of page and a reload. */
export const readDraft = (draft: string): FieldValues => JSON.parse(sessionStorage.getItem(draftKey(draft)) ?? "{}");
export const forgetDraft = (draft: string): void => sessionStorage.removeItem(draftKey(draft));

export function keepDraft(draft: string, fields: FieldValues): void {
  try {
    sessionStorage.setItem(draftKey(draft), JSON.stringify(fields));
  } catch {
    // The storage is full. The text is still in its field.
  }
}
