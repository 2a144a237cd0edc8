"use client";

import type { ReactNode } from "react";
import { t } from "@/components/language";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/states";

export default function NotFound(): ReactNode {
  return (
    <EmptyState title={t("There is no such page")} actions={<ButtonLink href="/">{t("Go to the board")}</ButtonLink>}>
      {t("Check the address, or choose a goal in the side bar.")}
    </EmptyState>
  );
}
