"use client";

import clsx from "clsx";
import { Inbox, Keyboard, Menu, WifiOff } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useLink } from "@/components/data/connection";
import { useAll } from "@/components/data/hooks";
import { t } from "@/components/language";
import { Badge } from "@/components/ui/badge";
import { useInputMethodGuard, useKey, useKeyDown } from "@/components/ui/browser";
import { Button, ButtonLink, IconButton } from "@/components/ui/button";
import { Palette, Shortcuts } from "./palette";
import { Logo, Sidebar } from "./sidebar";
import { LanguageSwitch, ThemeSwitch, useTheme } from "./switches";
import type { Theme } from "./theme";

/** It stands in for the side bar on a narrow screen, and keeps open questions one tap away. */
function PhoneBar({ menuOpen, onMenu }: { menuOpen: boolean; onMenu: () => void }): ReactNode {
  const goals = useAll("listGoals");
  const questions = goals.reduce((total, goal) => total + goal.openGates, 0);
  return (
    <div className="flex min-h-11 shrink-0 items-center gap-2 border-b px-2 font-semibold lg:hidden">
      <IconButton label={t("Menu")} icon={Menu} aria-expanded={menuOpen} onClick={onMenu} />
      <Logo /> Loopboard
      {questions > 0 && (
        <ButtonLink href="/inbox" size="sm" variant="ghost" icon={Inbox} className="ml-auto">
          {t("Inbox")} <Badge tone="warn">{questions}</Badge>
        </ButtonLink>
      )}
    </div>
  );
}

function LinkBanner(): ReactNode {
  const link = useLink();
  if (link !== "offline" && link !== "refused") return null;
  return (
    <div role="status" className="flex items-center gap-2 border-b bg-warn-soft px-4 py-1.5 text-xs">
      <WifiOff aria-hidden className="size-3.5 shrink-0 text-warn" />
      <p className="flex-1">
        <b className="font-semibold">{t("Offline.")}</b> {t("What you see may be out of date.")}{" "}
        {link === "offline" ? t("Trying to reach the server again…") : t("The server ended this connection.")}
      </p>
      {link === "refused" && (
        <Button size="sm" onClick={() => location.reload()}>
          {t("Reload")}
        </Button>
      )}
    </div>
  );
}

type Sheet = "palette" | "shortcuts" | null;

function useSheet(): [Sheet, (sheet: Sheet) => void] {
  const [sheet, setSheet] = useState<Sheet>(null);
  useKey((key) => key === "?" && setSheet("shortcuts"));
  useKeyDown((event) => {
    if (event.key !== "k" || !(event.metaKey || event.ctrlKey)) return;
    event.preventDefault();
    // Leaving the page from over a form would lose what was typed in it.
    setSheet(document.querySelector("[role=dialog]") ? null : "palette");
  });
  return [sheet, setSheet];
}

export function Shell({ theme: initial, children }: { theme: Theme; children: ReactNode }): ReactNode {
  const [menuOpen, setMenuOpen] = useState(false);
  const [theme, setTheme] = useTheme(initial);
  const [sheet, setSheet] = useSheet();
  useInputMethodGuard();
  const closeMenu = (): void => setMenuOpen(false);
  return (
    <div className="flex h-dvh flex-col lg:flex-row">
      <PhoneBar menuOpen={menuOpen} onMenu={() => setMenuOpen(!menuOpen)} />
      {menuOpen && (
        <button
          type="button"
          aria-label={t("Close the menu")}
          onClick={closeMenu}
          className="fixed inset-0 z-30 bg-scrim"
        />
      )}
      <div
        className={clsx(
          "shrink-0 bg-canvas lg:block lg:w-50",
          menuOpen ? "fixed inset-y-0 left-0 z-30 w-64 shadow-float" : "hidden",
        )}
      >
        <Sidebar
          onNavigate={closeMenu}
          onFind={() => {
            closeMenu();
            setSheet("palette");
          }}
        >
          <ThemeSwitch current={theme} onChoose={setTheme} />
          <LanguageSwitch iconOnly />
          <IconButton
            label={t("Keyboard shortcuts")}
            icon={Keyboard}
            className="ml-auto"
            onClick={() => setSheet("shortcuts")}
          />
        </Sidebar>
      </div>
      <main className="flex min-h-0 min-w-0 flex-1 flex-col overflow-hidden bg-surface lg:border-l">
        <LinkBanner />
        {children}
      </main>
      {sheet === "palette" && (
        <Palette onTheme={setTheme} onShortcuts={() => setSheet("shortcuts")} onClose={() => setSheet(null)} />
      )}
      {sheet === "shortcuts" && <Shortcuts onClose={() => setSheet(null)} />}
    </div>
  );
}
