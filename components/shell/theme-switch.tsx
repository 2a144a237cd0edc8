"use client";

import { Monitor, Moon, Sun } from "lucide-react";
import { type ReactNode, useState } from "react";
import { msg, useT } from "@/components/language";
import { IconButton } from "@/components/ui/button";
import { keepCookie } from "@/components/ui/cookie";
import { THEME_COOKIE, type Theme, themes } from "./theme";

export const themeLooks = {
  system: { icon: Monitor, label: msg("Follow the system's theme") },
  light: { icon: Sun, label: msg("Light theme") },
  dark: { icon: Moon, label: msg("Dark theme") },
};

export function useTheme(initial: Theme): [Theme, (theme: Theme) => void] {
  const [current, setCurrent] = useState(initial);
  function choose(theme: Theme): void {
    setCurrent(theme);
    document.documentElement.dataset.theme = theme;
    keepCookie(THEME_COOKIE, theme);
  }
  return [current, choose];
}

export function ThemeSwitch({ current, onChoose }: { current: Theme; onChoose: (theme: Theme) => void }): ReactNode {
  const t = useT();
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
