import { IntlMessageFormat } from "intl-messageformat";
import { en } from "@/locales/en";
import type { Message, MessageId, Parameter, Phrase, Rendered } from "./message";

export type Render = (phrase: Phrase) => string;

/** Limits are named as a program would type them, with no separators. */
const formatters = {
  getNumberFormat: () => ({ format: String }) as unknown as Intl.NumberFormat,
  getDateTimeFormat: () => new Intl.DateTimeFormat(),
  getPluralRules: () => englishPlurals,
};
const englishPlurals = new Intl.PluralRules("en");

const compiled = new Map<string, IntlMessageFormat>();

function fill(template: string, values: Record<string, string | number>): string {
  const format = compiled.get(template) ?? new IntlMessageFormat(template, "en", {}, { ignoreTag: true, formatters });
  compiled.set(template, format);
  return String(format.format(values));
}

export function renderer(catalog: Record<MessageId, string>, showTime: (at: string) => string = String): Render {
  const show = (value: Parameter): string | number => (typeof value === "number" ? value : render(value as Phrase));
  const render: Render = (phrase) => {
    if (typeof phrase === "string") return phrase;
    const { id, params } = phrase;
    if (!params) return catalog[id];
    if (Array.isArray(params.parts)) return params.parts.map(render).join(catalog[id]);
    if (id === "text.time") return showTime(String(params.at));
    if (id === "text.name") return catalog[`word.${params.name}` as MessageId] ?? String(params.name);
    return fill(catalog[id], Object.fromEntries(Object.entries(params).map(([name, value]) => [name, show(value)])));
  };
  return render;
}

/** For agents, git, the terminal and the log. */
export const english: Render = renderer(en);

export function isMessage(value: object): value is Message {
  return (
    "id" in value &&
    typeof value.id === "string" &&
    Object.hasOwn(en, value.id) &&
    Object.keys(value).length === ("params" in value ? 2 : 1)
  );
}

/** Gives each message in a reply its words. A `result` is an agent's own JSON, whatever it looks like. */
export function rendered<Value>(value: Value, render: Render = english): Rendered<Value> {
  if (typeof value !== "object" || value === null) return value as Rendered<Value>;
  if (Array.isArray(value)) return value.map((item) => rendered(item, render)) as Rendered<Value>;
  if (isMessage(value)) return render(value) as Rendered<Value>;
  const copy: Record<string, unknown> = { ...(value as object) };
  for (const key in copy)
    if (typeof copy[key] === "object" && key !== "result") copy[key] = rendered(copy[key], render);
  return copy as Rendered<Value>;
}

export const isSamePhrase = (a: Phrase | null, b: Phrase | null): boolean => JSON.stringify(a) === JSON.stringify(b);
