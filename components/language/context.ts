"use client";

import { createContext, use } from "react";
import type { Formats } from "./formats";
import type { Language } from "./languages";
import { english, type T } from "./translator";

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
