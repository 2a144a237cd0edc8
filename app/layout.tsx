import "@fontsource-variable/inter";
import "@fontsource-variable/jetbrains-mono";
import "./globals.css";
import type { Metadata } from "next";
import { cookies, headers } from "next/headers";
import type { ReactNode } from "react";
import type { Routes } from "@/components/data/api";
import { Providers } from "@/components/data/providers";
import { LanguageProvider } from "@/components/language/provider";
import { requestLanguage } from "@/components/language/title";
import { Notifier } from "@/components/notifications/notifier";
import { Shell } from "@/components/shell/shell";
import { SignIn } from "@/components/shell/sign-in";
import { THEME_COOKIE, themeOf } from "@/components/shell/theme";
import { operationNames, operations } from "@/lib/operations";
import { bridge, PATH_HEADER } from "@/server/bridge";

export const metadata: Metadata = { title: { default: "Loopboard", template: "%s · Loopboard" } };

// The browser needs each operation's route, and none of the rules behind it.
const routes = Object.fromEntries(
  operationNames.map((name) => {
    const { route, upload } = operations[name];
    return [name, { route, upload }];
  }),
) as Routes;

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const request = await headers();
  const theme = themeOf((await cookies()).get(THEME_COOKIE)?.value);
  const language = await requestLanguage();
  return (
    <html lang={language} data-theme={theme}>
      <body>
        <LanguageProvider language={language}>
          {request.get(PATH_HEADER) === "/invitation" ? (
            children
          ) : bridge().isSignedIn(request.get("cookie")) ? (
            <Providers routes={routes}>
              <Shell theme={theme}>{children}</Shell>
              <Notifier />
            </Providers>
          ) : (
            <SignIn />
          )}
        </LanguageProvider>
      </body>
    </html>
  );
}
