"use client";

import type { ReactNode } from "react";
import { t } from "@/components/language";
import { ErrorState } from "@/components/ui/states";

export default function ErrorPage({ error }: { error: Error }): ReactNode {
  return <ErrorState title={t("This page stopped working")} error={error} onRetry={() => location.reload()} />;
}
