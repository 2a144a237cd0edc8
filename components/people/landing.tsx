"use client";

import type { ReactNode } from "react";
import { useHasToken } from "@/components/data/token";
import { useT } from "@/components/language";
import { LanguageSwitch } from "@/components/language/switch";
import { Logo } from "@/components/shell/logo";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/states";
import type { InvitationView } from "@/lib/model/people";
import { roleHints, roleLabels } from "./roles";

interface Props {
  token: string;
  invitation: InvitationView | null;
  hasOldCookie: boolean;
}

/** Where an invitation's link leads. Only its button uses the invitation up. */
export function Landing({ token, invitation, hasOldCookie }: Props): ReactNode {
  const t = useT();
  const signedIn = useHasToken() || hasOldCookie;
  return (
    <main className="flex min-h-dvh items-center justify-center p-4">
      <div className="wrap-anywhere flex w-full max-w-sm flex-col gap-4 rounded-xl border bg-surface p-6">
        <div className="flex items-center justify-between">
          <Logo size={32} />
          <LanguageSwitch />
        </div>
        {invitation ? (
          <form method="post" action={`/join?token=${encodeURIComponent(token)}`} className="flex flex-col gap-4">
            <h1 className="font-semibold text-lg">
              {t("{name} invites you to Loopboard", { name: invitation.invitedBy })}
            </h1>
            <p className="text-muted">
              <b className="block font-medium text-ink">{t(roleLabels[invitation.role])}</b>
              {t(roleHints[invitation.role])}
            </p>
            {signedIn && (
              <Notice tone="warn">{t("This browser is signed in already. Joining replaces that sign-in.")}</Notice>
            )}
            <Button type="submit" variant="primary">
              <span className="truncate">{t("Join as {name}", { name: invitation.name })}</span>
            </Button>
          </form>
        ) : (
          <>
            <div>
              <h1 className="font-semibold text-lg">{t("This invitation no longer works")}</h1>
              <p className="mt-1 text-muted">
                {t("It has been used, was withdrawn or has expired. Ask an owner for a new link.")}
              </p>
            </div>
            <a href="/" className="font-medium text-accent underline">
              {t("Go to the board")}
            </a>
          </>
        )}
      </div>
    </main>
  );
}
