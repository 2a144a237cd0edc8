import { Languages, Monitor, Moon, Sun } from "lucide-react";
import { type ReactNode, useState } from "react";
import { msg, pageLanguage, t } from "@/components/language";
import { LANGUAGE_COOKIE, type Language, languageNames } from "@/components/language/languages";
import { keepCookie } from "@/components/ui/browser";
import { Button, IconButton } from "@/components/ui/button";
import { THEME_COOKIE, type Theme, themes } from "./theme";

export const themeLooks = {
  system: { icon: Monitor, label: msg("Follow the system's theme") },
  light: { icon: Sun, label: msg("Light theme") },
  dark: { icon: Moon, label: msg("Dark theme") },
};

export function useTheme(initial: Theme): [Theme, (theme: Theme) => void] {
  const [current, setCurrent] = useState(initial);
  async function choose(theme: Theme): Promise<void> {
    await keepCookie(THEME_COOKIE, theme);
    setCurrent(theme);
    document.documentElement.dataset.theme = theme;
  }
  return [current, choose];
}

export function ThemeSwitch({ current, onChoose }: { current: Theme; onChoose: (theme: Theme) => void }): ReactNode {
  return themes.map((theme) => (
    <IconButton
      key={theme}
      icon={themeLooks[theme].icon}
      label={t(themeLooks[theme].label)}
      aria-pressed={theme === current}
      onClick={() => onChoose(theme)}
      className="aria-pressed:bg-hover aria-pressed:text-ink"
    />
  ));
}

/** The page's title and its catalog come from the server, so the page is loaded again. */
export async function chooseLanguage(language: Language): Promise<void> {
  await keepCookie(LANGUAGE_COOKIE, language);
  location.reload();
}

/** It is named in the language that it leads to, for a reader who cannot read this one. */
export function LanguageSwitch({ iconOnly }: { iconOnly?: boolean }): ReactNode {
  const other = otherLanguage();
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

export const otherLanguage = (): Language => (pageLanguage() === "en" ? "zh-CN" : "en");
