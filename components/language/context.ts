"use client";

import { createContext, use } from "react";
import type { Language } from "./languages";
import { english, type Say, type T } from "./translator";

export const TranslatorContext = createContext(english);

export function useT(): T {
  return use(TranslatorContext).t;
}

/** Translates a sentence that the server wrote. Never give it text by a person or an agent. */
export function useSay(): Say {
  return use(TranslatorContext).say;
}

/** The locale for `Intl`. */
export function useLanguage(): Language {
  return use(TranslatorContext).language;
}
