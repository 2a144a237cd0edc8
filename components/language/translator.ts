import { IntlMessageFormat } from "intl-messageformat";
import { Children, type ReactNode } from "react";
import { type Formats, formatsOf } from "./formats";
import type { Language } from "./languages";

const ISO_TIME = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z/g;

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
  format: Formats;
}

/** Marks a text that `t()` will be given later, so that the catalogs' test finds it. */
export function msg(english: string): string {
  return english;
}

export function translatorOf(language: Language, catalog: Catalog, translate: Say): Translator {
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
  const format = formatsOf(language, t);
  // The server gives times in ISO form, for agents. A person reads them in their own zone.
  const say: Say = (sentence) => translate(sentence).replace(ISO_TIME, format.dateTime);
  return { language, t, say, format };
}

export const english: Translator = translatorOf("en", {}, (sentence) => sentence);
