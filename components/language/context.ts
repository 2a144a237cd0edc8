"use client";

import { createContext, use } from "react";
import { messageOf } from "@/lib/core/text";
import type { Formats } from "./formats";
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

/** An error's message: the server's refusal, or the page's own word that there was no answer. */
export function useExplain(): (error: unknown) => string {
  const { t, say } = use(TranslatorContext);
  return (error) => say(t(messageOf(error)));
}

export function useFormat(): Formats {
  return use(TranslatorContext).format;
}

/** The locale for `Intl`. */
export function useLanguage(): Language {
  return use(TranslatorContext).language;
}
