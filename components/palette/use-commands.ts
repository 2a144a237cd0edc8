import { ArrowRight, Keyboard, Languages, type LucideIcon, Plus } from "lucide-react";
import { useRouter } from "next/navigation";
import { useRead } from "@/components/data/hooks";
import { useT } from "@/components/language";
import { languageNames } from "@/components/language/languages";
import { chooseLanguage, useOtherLanguage } from "@/components/language/switch";
import { goalTabs, tabAddress } from "@/components/shell/goal-frame";
import { pages, statusIcons } from "@/components/shell/sidebar";
import { type Theme, themes } from "@/components/shell/theme";
import { themeLooks } from "@/components/shell/theme-switch";

export interface PaletteCommand {
  id: string;
  label: string;
  icon: LucideIcon;
  run: () => void;
}

export interface PaletteActions {
  onTheme: (theme: Theme) => void;
  onShortcuts: () => void;
}

/** What the palette offers besides cards, by heading. */
export function useCommands(goal: string | undefined, actions: PaletteActions): Record<string, PaletteCommand[]> {
  const t = useT();
  const router = useRouter();
  const other = useOtherLanguage();
  const goals = useRead("listGoals", { limit: 1000 }).data?.items.toReversed() ?? [];
  const link = (label: string, icon: LucideIcon, href: string): PaletteCommand => ({
    id: `${href} ${label}`,
    label,
    icon,
    run: () => router.push(href),
  });
  return {
    [t("This goal")]: goal
      ? [
          link(t("New card"), Plus, `/goals/${goal}?new=card`),
          ...goalTabs.map((tab) => link(t(tab), ArrowRight, tabAddress(goal, tab))),
        ]
      : [],
    [t("Go to")]: [
      ...pages.map(({ label, icon, href }) => link(t(label), icon, href)),
      link(t("New goal"), Plus, "/goals/new"),
    ],
    [t("Goals")]: goals.map(({ key, objective, status }) => link(objective, statusIcons[status], `/goals/${key}`)),
    [t("Interface")]: [
      { id: "shortcuts", label: t("Keyboard shortcuts"), icon: Keyboard, run: actions.onShortcuts },
      ...themes.map((theme) => ({
        id: theme,
        icon: themeLooks[theme].icon,
        label: t(themeLooks[theme].label),
        run: () => actions.onTheme(theme),
      })),
      { id: other, label: languageNames[other], icon: Languages, run: () => chooseLanguage(other) },
    ],
  };
}
