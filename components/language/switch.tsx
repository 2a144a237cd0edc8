"use client";

import { Languages } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { keepCookie } from "@/components/ui/cookie";
import { useLanguage } from "./context";
import { LANGUAGE_COOKIE, type Language, languageNames } from "./languages";

/** The page's title and its catalog come from the server, so the page is loaded again. */
export function chooseLanguage(language: Language): void {
  keepCookie(LANGUAGE_COOKIE, language);
  location.reload();
}

export function useOtherLanguage(): Language {
  return useLanguage() === "en" ? "zh-CN" : "en";
}

/** It is named in the language that it leads to, for a reader who cannot read this one. */
export function LanguageSwitch({ iconOnly }: { iconOnly?: boolean }): ReactNode {
  const other = useOtherLanguage();
  const name = languageNames[other];
  return (
    <Button
      lang={other}
      variant="ghost"
      size={iconOnly ? "icon" : "sm"}
      icon={Languages}
      title={name}
      onClick={() => chooseLanguage(other)}
    >
      <span className={iconOnly ? "sr-only" : undefined}>{name}</span>
    </Button>
  );
}
