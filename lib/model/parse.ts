import type { z } from "zod";
import { clip, listed, messageOf } from "@/lib/core/text";
import { Refusal, refuse, refuseField } from "@/lib/messages/refusal";
import { isStorable, limits, UNSTORABLE } from "./fields";

const utf8 = new TextDecoder("utf-8", { fatal: true });

const UNKNOWN = "is not a known field. Check its spelling, or leave it out";

const wording: z.core.ParseContext<z.core.$ZodIssue> = {
  error: (issue) => (issue.code === "invalid_type" && issue.input === undefined ? "is required" : undefined),
};

/** The parsed value, or an `invalid` refusal that names the field. */
export function parse<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  // Options make a parse several times slower, so only a failure pays for them.
  const plain = schema.safeParse(value);
  const result = plain.success ? plain : schema.safeParse(value, wording);
  if (result.success) return result.data;
  const problems = result.error.issues.slice(0, 5).map((issue) => {
    if (issue.code !== "unrecognized_keys") return { field: nameOf(issue.path), message: issue.message };
    const fields = issue.keys.map((key) => nameOf([...issue.path, key]));
    return { field: listed(fields), message: UNKNOWN };
  });
  const detail = problems.map(({ field, message }) => `${field}: ${message}`).join("; ");
  throw new Refusal({ code: "invalid", detail, field: problems[0]?.field });
}

const nameOf = (path: readonly PropertyKey[]): string => clip(path.join("."), 100) || "body";

/** What no input may hold, whatever its schema. It also bounds the work of the parse and the walks that follow. */
export function checkShape(input: unknown): void {
  const path: string[] = [];
  let values = 0;
  const visit = (value: unknown): void => {
    if (++values > limits.values) refuse("too_large", `The body holds over ${limits.values} values. Send less.`);
    if (typeof value === "string" && !isStorable(value)) refuseField(nameOf(path), UNSTORABLE);
    if (value === null || typeof value !== "object") return;
    if (path.length >= limits.nesting)
      refuseField("body", `It is nested over ${limits.nesting} levels deep. Flatten it.`);
    for (const key of Object.keys(value)) {
      path.push(key);
      if (key === "__proto__" || !isStorable(key)) refuseField(nameOf(path), UNKNOWN);
      visit((value as Record<string, unknown>)[key]);
      path.pop();
    }
  };
  visit(input);
}

export function parseJson(bytes: ArrayBuffer | Uint8Array): unknown {
  try {
    const text = utf8.decode(bytes);
    return text.trim() === "" ? {} : JSON.parse(text);
  } catch (error) {
    return refuse("invalid", `body: It is not valid JSON. ${messageOf(error)}`);
  }
}

export function parseJsonObject(bytes: ArrayBuffer | Uint8Array): object {
  const value = parseJson(bytes);
  const isObject = value !== null && typeof value === "object" && !Array.isArray(value);
  return isObject ? (value as object) : refuse("invalid", "body: It must be a JSON object.");
}

export function decodeFile(bytes: ArrayBuffer | Uint8Array): string {
  try {
    return utf8.decode(bytes);
  } catch {
    return refuseField("file", "It is not UTF-8 text. Save it as UTF-8, or from a spreadsheet as CSV UTF-8.");
  }
}
