import { parseAccept } from "hono/utils/accept";

export const LANGUAGE_COOKIE = "loopboard-language";

/** Each language under its own name, so that a reader can find theirs. */
export const languageNames = { en: "English", "zh-CN": "简体中文" };
export type Language = keyof typeof languageNames;
export const languages = Object.keys(languageNames) as Language[];

/** The reader's choice, else the best that their browser asks for, else English. */
export function languageOf(cookie: string | undefined, acceptLanguage: string | null): Language {
  const primary = (tag: string): string | undefined => tag.split("-")[0];
  const accepted = parseAccept(acceptLanguage?.toLowerCase() ?? "").filter(({ q }) => q > 0);
  const wanted = [cookie ?? "", ...accepted.map(({ type }) => type)];
  return wanted.flatMap((tag) => languages.filter((language) => primary(language) === primary(tag)))[0] ?? "en";
}
