import "@fontsource-variable/inter";
import "@fontsource-variable/jetbrains-mono";
import "./globals.css";
import type { Metadata } from "next";
import { cookies, headers } from "next/headers";
import type { ReactNode } from "react";
import type { Routes } from "@/components/data/api";
import { Providers } from "@/components/data/connection";
import { Notifier } from "@/components/features/notifications/notifier";
import { Shell } from "@/components/features/shell/shell";
import { NeedsSignIn } from "@/components/features/shell/sign-in";
import { THEME_COOKIE, themeOf } from "@/components/features/shell/theme";
import { LanguageProvider } from "@/components/language/provider";
import { requestLanguage } from "@/components/language/title";
import { operationNames, operations } from "@/lib/operations";
import { bridge, PATH_HEADER } from "@/server/bridge";

export const metadata: Metadata = {
  title: { default: "Loopboard", template: "%s · Loopboard" },
  icons: { icon: "/icon.svg", apple: "/icon-192.png" },
  manifest: "/manifest.webmanifest",
};

// The browser needs each operation's route, and none of the rules behind it.
const routes = Object.fromEntries(
  operationNames.map((name) => {
    const { route, upload } = operations[name];
    return [name, { route, upload }];
  }),
) as Routes;

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const request = await headers();
  const jar = await cookies();
  const { tokenKey } = bridge();
  const theme = themeOf(jar.get(THEME_COOKIE)?.value);
  const language = await requestLanguage();
  return (
    <html lang={language} data-theme={theme} data-token-key={tokenKey} suppressHydrationWarning>
      <body>
        <LanguageProvider language={language}>
          {request.get(PATH_HEADER) === "/invitation" ? (
            children
          ) : (
            <NeedsSignIn hasOldCookie={jar.has(tokenKey)}>
              <Providers routes={routes}>
                <Shell theme={theme}>{children}</Shell>
                <Notifier />
              </Providers>
            </NeedsSignIn>
          )}
        </LanguageProvider>
      </body>
    </html>
  );
}
