"use client";

import { User } from "lucide-react";
import type { ReactNode } from "react";
import { useMyName } from "@/components/data/me";
import { useT } from "@/components/language";
import { Badge } from "@/components/ui/badge";
import { owner } from "@/lib/core/actor";
import { roleLabels, useMyRole } from "./roles";

/** Who is signed in. The built-in owner, who is often the only person, is not told. */
export function SignedIn(): ReactNode {
  const t = useT();
  const name = useMyName();
  const role = useMyRole();
  if (!name || !role || name === owner.name) return null;
  return (
    <p title={t("Signed in as {name}", { name })} className="flex h-7.5 shrink-0 items-center gap-2 px-2 text-muted">
      <User aria-hidden className="size-4 shrink-0" />
      <span className="flex-1 truncate">{name}</span>
      <Badge>{t(roleLabels[role])}</Badge>
    </p>
  );
}
