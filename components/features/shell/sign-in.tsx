"use client";

import { usePathname, useSearchParams } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";
import { FormProvider, useForm } from "react-hook-form";
import { storedToken, storeToken, useHasToken } from "@/components/data/api";
import { roleHints, roleLabels } from "@/components/data/me";
import { t } from "@/components/language";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Notice } from "@/components/ui/states";
import type { InvitationView } from "@/lib/model/people";
import { Logo } from "./sidebar";
import { LanguageSwitch } from "./switches";

function Entrance({ children }: { children: ReactNode }): ReactNode {
  return (
    <main className="flex min-h-dvh items-center justify-center p-4">
      <div className="wrap-anywhere flex w-full max-w-sm flex-col gap-4 rounded-xl border bg-surface p-6">
        <div className="flex items-center justify-between">
          <Logo size={32} />
          <LanguageSwitch />
        </div>
        {children}
      </div>
    </main>
  );
}

function SignIn(): ReactNode {
  const fields = useForm();
  const query = useSearchParams();
  const here = usePathname() + (query.size > 0 ? `?${query}` : "");
  const failed = query.get("signIn") === "failed";
  return (
    <Entrance>
      <form action="/sign-in" className="contents">
        <div>
          <h1 className="font-semibold text-lg">{t("Sign in to Loopboard")}</h1>
          <p className="mt-1 text-muted">
            {t("Paste the link that the server printed when it started, an invitation's link, or a token.")}
          </p>
        </div>
        <FormProvider {...fields}>
          <Field
            name="token"
            type="password"
            mono
            label={t("Token or link")}
            error={failed ? t("That token is not this server's. Copy it again, whole.") : undefined}
          />
        </FormProvider>
        <input type="hidden" name="next" value={here} />
        <Button type="submit" variant="primary">
          {t("Sign in")}
        </Button>
      </form>
    </Entrance>
  );
}

/** Marks the page before it is painted, since the server cannot know whether this browser is signed in. */
const MARK_SIGNED_OUT =
  "{const page=document.documentElement;page.toggleAttribute('data-signed-out',!localStorage.getItem(page.dataset.tokenKey))}";

async function tradeOldCookie(): Promise<void> {
  const response = await fetch("/sign-in", { method: "POST" });
  if (!response.ok) return;
  const { token }: { token: string } = await response.json();
  if (!storedToken()) storeToken(token);
}

/** Shows its children to a browser that has a token, and the sign-in form to any other. */
export function NeedsSignIn({ hasOldCookie, children }: { hasOldCookie: boolean; children: ReactNode }): ReactNode {
  const hasToken = useHasToken();
  const [trading, setTrading] = useState(hasOldCookie);
  useEffect(() => {
    const done = (): void => setTrading(false);
    // After a failure the cookie is still there, and the next load tries again.
    if (trading) tradeOldCookie().then(done, done);
  }, [trading]);
  if (hasToken === false) return trading ? null : <SignIn />;
  // The frame holds no data, so the server draws it for everyone, and it is there at the first paint.
  return (
    <>
      {!hasToken && <script>{MARK_SIGNED_OUT}</script>}
      <div className={hasToken ? "contents" : "contents in-data-signed-out:hidden"}>{children}</div>
    </>
  );
}

interface LandingProps {
  token: string;
  /** Tells the server that a second click comes from the same page. */
  visit: string;
  invitation: InvitationView | null;
  hasOldCookie: boolean;
}

/** Where an invitation's link leads. Only its button uses the invitation up. */
export function Landing({ token, visit, invitation, hasOldCookie }: LandingProps): ReactNode {
  const signedIn = useHasToken() || hasOldCookie;
  return (
    <Entrance>
      {invitation ? (
        <form method="post" action={`/join?token=${encodeURIComponent(token)}`} className="flex flex-col gap-4">
          <h1 className="font-semibold text-lg">
            {invitation.signIn
              ? t("{name} has sent you a sign-in link", { name: invitation.invitedBy })
              : t("{name} invites you to Loopboard", { name: invitation.invitedBy })}
          </h1>
          <input type="hidden" name="visit" value={visit} />
          <p className="text-muted">
            <b className="block font-medium text-ink">{t(roleLabels[invitation.role])}</b>
            {t(roleHints[invitation.role])}
          </p>
          {signedIn && (
            <Notice tone="warn">{t("This browser is signed in already. Joining replaces that sign-in.")}</Notice>
          )}
          <Button type="submit" variant="primary">
            <span className="truncate">
              {invitation.signIn
                ? t("Sign in as {name}", { name: invitation.name })
                : t("Join as {name}", { name: invitation.name })}
            </span>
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
    </Entrance>
  );
}
