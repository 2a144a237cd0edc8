import { IntlMessageFormat } from "intl-messageformat";
import { createContext, createElement, Fragment, type ReactNode, use } from "react";
import type { Language } from "./languages";

/**
 * Text in the browser. The English is the key, in ICU syntax:
 *
 *   t("New goal")
 *   t("{count, plural, one {# card} other {# cards}}", { count })
 *   t.rich("Run <code>{command}</code>", { command, code: (text) => <Code>{text}</Code> })
 *   const labels = { done: msg("Done") };   // a table outside any function, shown with t(labels.done)
 *   export const generateMetadata = titled("People");   // a page's title, from "./title"
 *
 * The Chinese goes in `locales/zh/pages/`, and `catalogs.test.ts` names what is missing or unused.
 * What the server sends is in the reader's language already. Numbers, dates and durations go through `format`.
 */

export interface Catalog {
  language: Language;
  texts: Map<string, string>;
}

const english: Catalog = { language: "en", texts: new Map() };
export const CatalogContext = createContext(english);

// A browser keeps one language until it loads the page again. The server draws pages in several at once, and asks
// for a text only while it renders, so there the catalog comes from the context.
let ofBrowser = typeof window === "undefined" ? undefined : english;
const catalog = (): Catalog => ofBrowser ?? use(CatalogContext);

export function setBrowserCatalog(chosen: Catalog): void {
  ofBrowser = chosen;
}

export const pageLanguage = (): Language => catalog().language;

/** Marks a text that `t()` will be given later, so that the catalogs' test finds it. */
export const msg = (text: string): string => text;

const parsed = new Map<string, IntlMessageFormat>();

function parse(text: string): IntlMessageFormat {
  const key = `${pageLanguage()} ${text}`;
  const message = parsed.get(key) ?? new IntlMessageFormat(t(text), pageLanguage());
  parsed.set(key, message);
  return message;
}

export function t(text: string, values?: Record<string, string | number | Date | undefined>): string {
  return values ? String(parse(text).format(values)) : (catalog().texts.get(text) ?? text);
}

/** Given one by one, the parts need no keys. */
const together = (parts: ReactNode): ReactNode => createElement(Fragment, null, ...[parts].flat());

/** For a text with elements among its values, or with `<tags>`. */
t.rich = (text: string, values: Record<string, ReactNode | ((text: ReactNode) => ReactNode)>): ReactNode => {
  const keyed = Object.entries(values).map(([name, value]) => [
    name,
    typeof value === "function" ? (parts: ReactNode[]) => value(together(parts)) : value,
  ]);
  return together(parse(text).format<ReactNode>(Object.fromEntries(keyed)));
};

/** A table's labels in the reader's language, as a field's options. */
export function optionsOf(table: Record<string, string | { label: string }>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(table).map(([value, look]) => [value, t(typeof look === "string" ? look : look.label)]),
  );
}

/** The label of a field that has none: "maxSteps" is "Max steps". */
export function inWords(name: string): string {
  const words = name.replace(/[._]|(?=[A-Z])/g, " ").toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

const units = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

const { locale: browserLocale } = new Intl.DateTimeFormat().resolvedOptions();

export const format = {
  count: (count: number): string =>
    count.toLocaleString(pageLanguage(), {
      notation: count < 10_000 ? "standard" : "compact",
      maximumFractionDigits: 1,
    }),
  dollars(dollars: number | null): string {
    if (dollars === null) return t("Unknown");
    return dollars > 0 && dollars < 0.01 ? "<$0.01" : `$${dollars.toFixed(2)}`;
  },
  /** A level or an index, which has no value while there is no card to count. */
  figure: (figure: number | null): string =>
    figure?.toLocaleString(pageLanguage(), { maximumFractionDigits: 1 }) ?? "–",
  duration(ms: number): string {
    if (ms < 1000) return t("{n} ms", { n: Math.round(ms) });
    if (ms < 60_000) return t("{n} s", { n: (ms / 1000).toFixed(1) });
    if (ms < 3_600_000) return t("{n} min", { n: Math.round(ms / 60_000) });
    return t("{n} h", { n: (ms / 3_600_000).toFixed(1) });
  },
  dateTime(at: string): string {
    // A reader of English in London keeps the day before the month.
    const locale = browserLocale.startsWith(pageLanguage()) ? browserLocale : pageLanguage();
    return new Date(at).toLocaleString(locale, { dateStyle: "medium", timeStyle: "medium" });
  },
  /** How far a time lies ahead, or behind where it is negative. */
  relative(ms: number): string {
    const [unit, size] = units.find(([, size]) => Math.abs(ms) >= size) ?? [];
    if (!unit || !size) return ms > 20_000 ? t("in a moment") : t("just now");
    return new Intl.RelativeTimeFormat(pageLanguage(), { style: "narrow" }).format(Math.trunc(ms / size), unit);
  },
  list: (items: string[]): string => new Intl.ListFormat(pageLanguage()).format(items),
};
