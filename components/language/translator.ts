import { IntlMessageFormat } from "intl-messageformat";
import { Children, type ReactNode } from "react";
import { type Formats, formatsOf } from "./formats";
import type { Language } from "./languages";

export type Catalog = Record<string, string>;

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
