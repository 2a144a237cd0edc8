"use client";

import { QueryClientProvider } from "@tanstack/react-query";
import { Tooltip } from "radix-ui";
import { type CSSProperties, type ReactNode, useState } from "react";
import { Toaster } from "sonner";
import { useT } from "@/components/language";
import type { Routes } from "./api";
import { ConnectionContext, connectionOf } from "./connection";
import { useLiveReads } from "./live";
import { useSession } from "./session";

const toastTokens = {
  "--normal-bg": "var(--color-raised)",
  "--normal-text": "var(--color-ink)",
  "--normal-border": "var(--color-line-strong)",
  fontFamily: "var(--font-sans)",
} as CSSProperties;

export function Providers({ routes, children }: { routes: Routes; children: ReactNode }): ReactNode {
  const t = useT();
  const [connection] = useState(() => connectionOf(routes));
  useLiveReads(connection);
  useSession(connection);
  return (
    <ConnectionContext value={connection}>
      <QueryClientProvider client={connection.client}>
        <Tooltip.Provider delayDuration={300}>{children}</Tooltip.Provider>
        <Toaster position="bottom-center" style={toastTokens} duration={6000} containerAriaLabel={t("Notifications")} />
      </QueryClientProvider>
    </ConnectionContext>
  );
}
