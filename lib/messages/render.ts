import { IntlMessageFormat } from "intl-messageformat";
import { en } from "@/locales/en";
import type { Message, MessageId, Parameter, Phrase, Rendered } from "./message";

export type Render = (phrase: Phrase) => string;

let plurals: Intl.PluralRules | undefined;

/** Limits are named as a program would type them, with no separators. */
const formatters = {
  getNumberFormat: () => ({ format: String }) as unknown as Intl.NumberFormat,
  getDateTimeFormat: () => new Intl.DateTimeFormat(),
  // Making it takes longer than a command of the CLI does.
  getPluralRules: () => (plurals ??= new Intl.PluralRules("en")),
};

/** Gives a parameter's words by its name. */
type Fill = (wordsOf: (name: string) => string | number) => string;
const compiled = new Map<string, Fill>();

function compile(template: string): Fill {
  const format = new IntlMessageFormat(template, "en", {}, { ignoreTag: true, formatters });
  // Most entries have only text (0) and parameters (1), and a list of cards has thousands of them.
  const parts = format.getAst() as { type: number; value: string }[];
  const fill: Fill = parts.every(({ type }) => type <= 1)
    ? (wordsOf) => parts.reduce((text, { type, value }) => text + (type ? wordsOf(value) : value), "")
    : (wordsOf) => String(format.format(new Proxy({}, { has: () => true, get: (_, name: string) => wordsOf(name) })));
  compiled.set(template, fill);
  return fill;
}

export function renderer(catalog: Record<MessageId, string>, showTime: (at: string) => string = String): Render {
  const show = (value: Parameter): string | number => {
    if (typeof value === "number") return value;
    return Array.isArray(value) ? value.map(render).join(catalog["join.list"]) : render(value as Phrase);
  };
  const render: Render = (phrase) => {
    if (typeof phrase === "string") return phrase;
    const { id } = phrase;
    const params = phrase.params ?? {};
    if (Array.isArray(params.parts)) return params.parts.map(render).join(catalog[id]);
    if (id === "text.time") return showTime(String(params.at));
    if (id === "text.name") return catalog[`word.${params.name}` as MessageId] ?? String(params.name);
    // A stored message may be older than its entry, and a worker or an archive can send any. Neither may break a view.
    const template = catalog[id] ?? id;
    return (compiled.get(template) ?? compile(template))((name) => show(params[name] ?? "?"));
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

/** Gives each message in a reply its words. A `result` is an agent's own JSON, and a `packet` has its words. */
export function rendered<Value>(value: Value, render: Render = english): Rendered<Value> {
  if (typeof value !== "object" || value === null) return value as Rendered<Value>;
  if (Array.isArray(value)) return value.map((item) => rendered(item, render)) as Rendered<Value>;
  if (isMessage(value)) return render(value) as Rendered<Value>;
  // Most objects hold no message, and are not copied.
  let copy: Record<string, unknown> | undefined;
  for (const key in value) {
    const item: unknown = value[key];
    if (
      typeof item !== "object" ||
      !item ||
      key === "result" ||
      key === "packet" ||
      (Array.isArray(item) && item.length === 0)
    )
      continue;
    const shown = rendered(item, render);
    if (shown === item) continue;
    // A spread that only ever meets cards is several times quicker.
    copy ??= "roleCards" in value ? { ...(value as object) } : Object.assign({}, value as Record<string, unknown>);
    copy[key as string] = shown;
  }
  return (copy ?? value) as Rendered<Value>;
}

export const isSamePhrase = (a: Phrase | null, b: Phrase | null): boolean => JSON.stringify(a) === JSON.stringify(b);
