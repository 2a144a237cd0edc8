import type { z } from "zod";
import { limits } from "@/lib/core/limits";
import { clip } from "@/lib/core/text";
import { joined, labelled, listed, named, type Phrase, say } from "@/lib/messages/message";
import { type Problem, phraseOf, Refusal, refuse, refuseField } from "@/lib/messages/refusal";
import { english, isMessage } from "@/lib/messages/render";
import { isStorable } from "./fields";

const utf8 = new TextDecoder("utf-8", { fatal: true });

const oneOf = (values: readonly unknown[]): Phrase =>
  say("input.oneOf", { values: values.map((value) => JSON.stringify(value)).join(", ") });

function wordingOf(issue: z.core.$ZodIssue): Phrase {
  const own = { id: issue.message };
  if (isMessage(own)) return own;
  // A rule that only an operator meets, such as a setting's, has its English in place.
  if (/^[a-z]/.test(issue.message)) return issue.message;
  switch (issue.code) {
    case "unrecognized_keys":
      return say("input.unknownField");
    case "invalid_type":
      return issue.input === undefined
        ? say("input.required")
        : say("input.wrongType", { expected: named(issue.expected) });
    case "too_small":
    case "too_big": {
      const unit = issue.origin === "string" ? "characters" : issue.origin === "array" ? "items" : "number";
      const [side, count] =
        issue.code === "too_small" ? (["atLeast", issue.minimum] as const) : (["atMost", issue.maximum] as const);
      return issue.inclusive === false
        ? say("input.above", { count: Number(count) })
        : say(`input.${side}.${unit}`, { count: Number(count) });
    }
    case "invalid_value":
      return oneOf(issue.values);
    case "invalid_format":
      return say("input.wrongFormat", {
        format: issue.pattern && issue.format === "regex" ? issue.pattern : issue.format,
      });
    default:
      return "options" in issue && issue.options ? oneOf(issue.options) : say("input.wrongShape");
  }
}

/** What is wrong with a value, by field. Null where nothing is. */
export function problemWith(schema: z.ZodType, value: unknown): Problem | null {
  const issues = schema.safeParse(value, { reportInput: true }).error?.issues.slice(0, 5) ?? [];
  const fieldsOf = (issue: z.core.$ZodIssue): string[] =>
    issue.code === "unrecognized_keys" ? issue.keys.map((key) => nameOf([...issue.path, key])) : [nameOf(issue.path)];
  const detail = joined(
    "clauses",
    issues.map((issue) => labelled(listed(fieldsOf(issue)), wordingOf(issue))),
  );
  return issues[0] ? { code: "invalid", detail, field: english(listed(fieldsOf(issues[0]))) } : null;
}

/** The parsed value, or an `invalid` refusal that names the field. */
export function parse<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  // Options make a parse several times slower, so only a failure pays for them.
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw new Refusal(problemWith(schema, value) as Problem);
}

const nameOf = (path: readonly PropertyKey[]): string => clip(path.join("."), 100) || "body";

/** What no input may hold, whatever its schema. It also bounds the work of the parse and the walks that follow. */
export function checkShape(input: unknown): void {
  const path: string[] = [];
  let values = 0;
  const visit = (value: unknown): void => {
    if (++values > limits.values) refuse("too_large", say("input.tooManyValues", { values: limits.values }));
    if (typeof value === "string" && !isStorable(value)) refuseField(nameOf(path), say("input.unstorable"));
    if (value === null || typeof value !== "object") return;
    if (path.length >= limits.nesting) refuseField("body", say("input.tooDeep", { nesting: limits.nesting }));
    for (const key of Object.keys(value)) {
      path.push(key);
      if (key === "__proto__" || !isStorable(key)) refuseField(nameOf(path), say("input.unknownField"));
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
    return refuse("invalid", say("input.notJson", { cause: phraseOf(error) }));
  }
}

export function parseJsonObject(bytes: ArrayBuffer | Uint8Array): object {
  const value = parseJson(bytes);
  const isObject = value !== null && typeof value === "object" && !Array.isArray(value);
  return isObject ? (value as object) : refuse("invalid", say("input.notAnObject"));
}
