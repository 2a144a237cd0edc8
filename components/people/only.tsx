"use client";

import { Eye } from "lucide-react";
import type { ReactNode } from "react";
import { useT } from "@/components/language";
import { useMyRole } from "./roles";

export function OwnersOnly({ children }: { children: ReactNode }): ReactNode {
  return useMyRole() === "owner" ? children : null;
}

/** Shown while the role is still unknown, so that most people's page does not shift. */
export function UnlessViewer({ children }: { children: ReactNode }): ReactNode {
  return useMyRole() === "viewer" ? null : children;
}

/** A viewer can read what is in these controls, and use none. */
export function LockedForViewer({ children }: { children: ReactNode }): ReactNode {
  return (
    <fieldset role="none" disabled={useMyRole() === "viewer"} className="contents">
      {children}
    </fieldset>
  );
}

export function ViewerNote(): ReactNode {
  const t = useT();
  if (useMyRole() !== "viewer") return null;
  return (
    <p className="flex items-center gap-1.5">
      <Eye aria-hidden className="size-3.5 shrink-0" />
      {t("You are a viewer, so you cannot move or change cards. An owner can make you a member.")}
    </p>
  );
}
