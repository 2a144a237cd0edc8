"use client";

import { usePathname, useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { useT } from "@/components/language";
import { LanguageSwitch } from "@/components/language/switch";
import { Button } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/field";
import { Logo } from "./logo";

export function SignIn(): ReactNode {
  const t = useT();
  const query = useSearchParams();
  const here = usePathname() + (query.size > 0 ? `?${query}` : "");
  const failed = query.get("signIn") === "failed";
  return (
    <main className="flex min-h-dvh items-center justify-center p-4">
      <form action="/sign-in" className="flex w-full max-w-sm flex-col gap-4 rounded-xl border bg-surface p-6">
        <div className="flex items-center justify-between">
          <Logo size={32} />
          <LanguageSwitch />
        </div>
        <div>
          <h1 className="font-semibold text-lg">{t("Sign in to Loopboard")}</h1>
          <p className="mt-1 text-muted">
            {t("Open the link that the server printed when it started, or paste the token from the end of that link.")}
          </p>
        </div>
        <Field
          label={t("Token")}
          error={failed ? t("That token is not this server's. Copy it again, whole.") : undefined}
        >
          <Input name="token" type="password" mono required />
        </Field>
        <input type="hidden" name="next" value={here} />
        <Button type="submit" variant="primary">
          {t("Sign in")}
        </Button>
      </form>
    </main>
  );
}
