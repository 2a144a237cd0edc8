import { Eye } from "lucide-react";
import type { ReactNode } from "react";
import { msg, t } from "@/components/language";
import type { Role } from "@/lib/core/actor";
import type { OutputOf } from "@/lib/operations";
import { useRead } from "./hooks";

const useMe = (): OutputOf<"whoami"> | undefined => useRead("whoami", {}, { staleTime: Infinity }).data;

/** The name of the person who is signed in, once it is known. */
export const useMyName = (): string | undefined => useMe()?.name;

export const roleLabels: Record<Role, string> = { owner: msg("Owner"), member: msg("Member"), viewer: msg("Viewer") };

export const roleHints: Record<Role, string> = {
  owner: msg("Works as a member does, and manages people, agents and webhooks."),
  member: msg("Works on goals and cards, and answers questions. Through checks, a member can run code on the server."),
  viewer: msg("Reads every goal, and changes nothing."),
};

/** The role of the person who is signed in, once it is known. It only tidies the page: the server has the last word. */
export const useMyRole = (): Role | undefined => useMe()?.role;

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
  if (useMyRole() !== "viewer") return null;
  return (
    <p className="flex items-center gap-1.5">
      <Eye aria-hidden className="size-3.5 shrink-0" />
      {t("You are a viewer, so you cannot move or change cards. An owner can make you a member.")}
    </p>
  );
}
