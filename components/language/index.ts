import { IntlMessageFormat } from "intl-messageformat";
import { Children, createContext, type ReactNode, use } from "react";
import type { Language } from "./languages";

/**
 * Text in the browser. The English is the key, in ICU syntax:
 *
 *   const t = useT();
 *   t("New goal")
 *   t("{count, plural, one {# card} other {# cards}}", { count })
 *   t.rich("Run <code>{command}</code>", { command, code: (text) => <Code>{text}</Code> })
 *   const labels = { done: msg("Done") };   // a table outside a component, shown with t(labels.done)
 *   export const generateMetadata = titled("People");   // a page's title, from "./title"
 *
 * The Chinese goes in `locales/zh/pages/`, and `catalogs.test.ts` names what is missing or unused.
 * What the server sends is in the reader's language already. An error goes through `useExplain()`.
 * Numbers, dates and durations go through `useFormat()`. Text by a person or an agent is shown as it is.
 */

type Catalog = Record<string, string>;

type Values = Record<string, string | number | Date | undefined>;
type RichValues = Record<string, ReactNode | ((text: ReactNode) => ReactNode)>;

export interface T {
  (english: string, values?: Values): string;
  /** For a text with elements among its values, or with `<tags>`. */
  rich: (english: string, values: RichValues) => ReactNode;
}

interface Translator {
  language: Language;
  t: T;

  format: Formats;
}

/** Marks a text that `t()` will be given later, so that the catalogs' test finds it. */
export function msg(english: string): string {
  return english;
}

export function translatorOf(language: Language, catalog: Catalog): Translator {
  const texts = new Map(Object.entries(catalog));
  const parsed = new Map<string, IntlMessageFormat>();
  function messageOf(english: string): IntlMessageFormat {
    const message = parsed.get(english) ?? new IntlMessageFormat(texts.get(english) ?? english, language);
    parsed.set(english, message);
    return message;
  }
  const t = (english: string, values?: Values): string =>
    values ? String(messageOf(english).format(values)) : (texts.get(english) ?? english);
  t.rich = (english: string, values: RichValues): ReactNode => {
    const keyed = Object.entries(values).map(([name, value]) => [
      name,
      typeof value === "function" ? (parts: ReactNode[]) => value(Children.toArray(parts)) : value,
    ]);
    return Children.toArray(messageOf(english).format<ReactNode>(Object.fromEntries(keyed)));
  };
  return { language, t, format: formatsOf(language, t) };
}

export const english: Translator = translatorOf("en", {});

/** A table's labels in the reader's language, as a field's options. */
export function optionsOf(table: Record<string, string | { label: string }>, t: T): Record<string, string> {
  return Object.fromEntries(
    Object.entries(table).map(([value, look]) => [value, t(typeof look === "string" ? look : look.label)]),
  );
}

/** The label of a field that has none: "maxSteps" is "Max steps". */
export function inWords(name: string): string {
  const words = name.replace(/[._]|(?=[A-Z])/g, " ").toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

interface Formats {
  count: (count: number) => string;
  dollars: (dollars: number | null) => string;
  /** A level or an index, which has no value while there is no card to count. */
  figure: (figure: number | null) => string;
  duration: (ms: number) => string;
  dateTime: (at: string) => string;
  /** How far a time lies ahead, or behind where it is negative. */
  relative: (ms: number) => string;
  list: (items: string[]) => string;
}

const units = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

function formatsOf(language: Language, t: T): Formats {
  const compact = new Intl.NumberFormat(language, { notation: "compact", maximumFractionDigits: 1 });
  const whole = new Intl.NumberFormat(language, { maximumFractionDigits: 1 });
  const relative = new Intl.RelativeTimeFormat(language, { style: "narrow" });
  // A reader of English in London keeps the day before the month.
  const { locale } = new Intl.DateTimeFormat().resolvedOptions();
  const dates = new Intl.DateTimeFormat(locale.startsWith(language) ? locale : language, {
    dateStyle: "medium",
    timeStyle: "medium",
  });
  return {
    count: (count) => (count < 10_000 ? whole : compact).format(count),
    dollars(dollars) {
      if (dollars === null) return t("Unknown");
      return dollars > 0 && dollars < 0.01 ? "<$0.01" : `$${dollars.toFixed(2)}`;
    },
    figure: (figure) => (figure === null ? "–" : whole.format(figure)),
    duration(ms) {
      if (ms < 1000) return t("{n} ms", { n: Math.round(ms) });
      if (ms < 60_000) return t("{n} s", { n: (ms / 1000).toFixed(1) });
      if (ms < 3_600_000) return t("{n} min", { n: Math.round(ms / 60_000) });
      return t("{n} h", { n: (ms / 3_600_000).toFixed(1) });
    },
    dateTime: (at) => (Number.isNaN(Date.parse(at)) ? at : dates.format(Date.parse(at))),
    relative(ms) {
      const [unit, size] = units.find(([, size]) => Math.abs(ms) >= size) ?? [];
      if (unit && size) return relative.format(Math.trunc(ms / size), unit);
      return ms > 20_000 ? t("in a moment") : t("just now");
    },
    list: (items) => new Intl.ListFormat(language).format(items),
  };
}

export const TranslatorContext = createContext(english);

export function useT(): T {
  return use(TranslatorContext).t;
}

/** An error's message: the server's refusal, or the page's own word that there was no answer. */
export function useExplain(): (error: unknown) => string {
  const t = useT();
  return (error) => t(error instanceof Error ? error.message : String(error));
}

export function useFormat(): Formats {
  return use(TranslatorContext).format;
}

/** The locale for `Intl`. */
export function useLanguage(): Language {
  return use(TranslatorContext).language;
}
