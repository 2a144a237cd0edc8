import { IntlMessageFormat } from "intl-messageformat";
import { Children, type ReactNode } from "react";
import type { Language } from "./languages";

export type Catalog = Record<string, string>;
export type Say = (sentence: string) => string;

type Values = Record<string, string | number | Date | undefined>;
type RichValues = Record<string, ReactNode | ((text: ReactNode) => ReactNode)>;

export interface T {
  (english: string, values?: Values): string;
  /** For a text with elements among its values, or with `<tags>`. */
  rich: (english: string, values: RichValues) => ReactNode;
}

export interface Translator {
  language: Language;
  t: T;
  say: Say;
}

/** Marks a text that `t()` will be given later, so that the catalogs' test finds it. */
export function msg(english: string): string {
  return english;
}

export function translatorOf(language: Language, catalog: Catalog, say: Say): Translator {
  const texts = new Map(Object.entries(catalog));
  const formats = new Map<string, IntlMessageFormat>();
  function formatOf(english: string): IntlMessageFormat {
    const format = formats.get(english) ?? new IntlMessageFormat(texts.get(english) ?? english, language);
    formats.set(english, format);
    return format;
  }
  const t = (english: string, values?: Values): string =>
    values ? String(formatOf(english).format(values)) : (texts.get(english) ?? english);
  t.rich = (english: string, values: RichValues): ReactNode => {
    const keyed = Object.entries(values).map(([name, value]) => [
      name,
      typeof value === "function" ? (parts: ReactNode[]) => value(Children.toArray(parts)) : value,
    ]);
    return Children.toArray(formatOf(english).format<ReactNode>(Object.fromEntries(keyed)));
  };
  return { language, t, say };
}

export const english: Translator = translatorOf("en", {}, (sentence) => sentence);
