"use client";

import { Inbox, Menu } from "lucide-react";
import type { ReactNode } from "react";
import { useRead } from "@/components/data/hooks";
import { useT } from "@/components/language";
import { Badge } from "@/components/ui/badge";
import { ButtonLink, IconButton } from "@/components/ui/button";
import { Logo } from "./logo";

/** It stands in for the side bar on a narrow screen, and keeps open questions one tap away. */
export function PhoneBar({ menuOpen, onMenu }: { menuOpen: boolean; onMenu: () => void }): ReactNode {
  const t = useT();
  const goals = useRead("listGoals", { limit: 1000 }).data?.items ?? [];
  const questions = goals.reduce((total, goal) => total + goal.openGates, 0);
  return (
    <div className="flex h-11 shrink-0 items-center gap-2 border-b px-2 font-semibold lg:hidden">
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
